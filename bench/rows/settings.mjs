// No library does this job, so the peer is what a host would write by hand. It validates nothing. The data is invented.
import { defineSettings } from "huncho-wasm";

const MODELS = ["small", "medium", "large"];
const SCOPES = ["session", "workspace", "user"];

/** `count` targets under one parent, and layers that set something in most of them. */
function workload(count) {
  const fields = {
    model: { kind: "model" },
    fallbacks: { kind: "model_list" },
    workers: { kind: "int", min: 1, max: 32, default: 6 },
  };
  const targets = { agent: { inheritsPrimaryModel: true, fields } };
  const layers = { session: {}, workspace: {}, user: { agent: { fallbacks: MODELS } }, primary: "large" };
  for (let i = 1; i < count; i++) {
    targets[`agent.${i}`] = { parent: "agent", fields };
    layers[SCOPES[i % 3]][`agent.${i}`] = i % 2 ? { model: MODELS[i % 3] } : { workers: 1 + (i % 32) };
  }
  return { definition: { models: MODELS, targets }, layers, names: Object.keys(targets) };
}

function plainResolver({ targets }, layers) {
  function find(name, field, override) {
    if (override?.[name]?.[field] != null) return { value: override[name][field], source: "override" };
    for (const source of SCOPES) {
      const value = layers[source][name]?.[field];
      if (value != null) return { value: Array.isArray(value) ? [...value] : value, source };
    }
    const { parent, inheritsPrimaryModel, fields } = targets[name];
    const inherited = parent ? find(parent, field, override).value : null;
    if (inherited !== null) return { value: inherited, source: "inherited" };
    if (inheritsPrimaryModel && fields[field].kind === "model") return { value: layers.primary, source: "inherited" };
    return { value: fields[field].default ?? null, source: "default" };
  }
  return {
    resolve(target, options) {
      const values = {};
      for (const field in targets[target].fields) values[field] = find(target, field, options?.override);
      return { target, values };
    },
  };
}

const resolving = (count, n, optionsAt) => () => {
  const { definition, layers, names } = workload(count);
  const side = (resolver) => () => {
    let total = 0;
    for (let i = 0; i < n; i++) {
      const { model, fallbacks, workers } = resolver.resolve(names[i % count], optionsAt(i)).values;
      total += model.value.length + fallbacks.value.length + workers.value + workers.source.length;
    }
    return total;
  };
  return {
    n,
    ours: side(defineSettings(definition).resolver(layers)),
    theirs: side(plainResolver(definition, layers)),
  };
};

const overrides = Array.from({ length: 32 }, (_, i) => ({ override: { agent: { workers: i + 1 } } }));
const textOverride = (i) => ({ override: { agent: { model: MODELS[i % 3], fallbacks: [MODELS[i % 2]] } } });

export default {
  "settings-resolve": resolving(7, 100_000, () => undefined),
  "settings-resolve-1000": resolving(1000, 100_000, () => undefined),
  "settings-new-override": resolving(7, 10_000, (i) => overrides[i % overrides.length]),
  "settings-text-override": resolving(7, 10_000, textOverride),
  "settings-new-resolver": () => {
    const { definition, layers } = workload(7);
    const schema = defineSettings(definition);
    const n = 5000;
    const ours = () => {
      for (let i = 0; i < n; i++) schema.resolver(layers);
    };
    return { n, ours };
  },
};
