// Writes the TypeScript types of a policy.
import type { ColumnType } from "../generated/huncho.js";
import type { Question } from "../model/types.js";
import type { Policy } from "../policy/policy.js";
import type { Loaded } from "../record/load.js";
import type { MetricPolicy } from "../rules/loaded.js";
import type { DmnModel } from "../tables/dmn.js";
import type { Table } from "../tables/table.js";
import { isObject } from "../values.js";
import * as wasm from "../wasm/index.js";

/** The text of a type, or the members of an object type. */
type Shape = string | Map<string, Shape>;

const keyOf = (name: string): string => (/^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name));

const unionOf = (types: readonly string[]): string => [...new Set(types)].join(" | ") || "never";

const literalsOf = (names: readonly string[]): string => unionOf(names.map((name) => JSON.stringify(name)));

function written(shape: Shape, indent = ""): string {
  if (typeof shape === "string") return shape;
  const members = [...shape].map(([key, member]) => `${indent}  ${key}: ${written(member, `${indent}  `)};\n`);
  return `{\n${members.join("")}${indent}}`;
}

const declared = (name: string, shape: Shape): string => `export type ${name} = ${written(shape)};`;

function nested(paths: readonly (readonly string[])[], typeOf: (index: number) => string): Shape {
  const root = new Map<string, Shape>();
  for (const [index, path] of paths.entries()) {
    const keys = path.map(keyOf);
    let holder = root;
    for (const key of keys.slice(0, -1)) {
      if (!(holder.get(key) instanceof Map)) holder.set(key, new Map());
      holder = holder.get(key) as Map<string, Shape>;
    }
    if (!holder.has(keys.at(-1) as string)) holder.set(keys.at(-1) as string, typeOf(index));
  }
  return root;
}

function questionType(question: Question): string {
  if (question.type === "choice") return `huncho.ChoiceQuestion<${literalsOf(Object.keys(question.criteria))}>`;
  return question.type === "noul" ? "huncho.NoulQuestion" : "huncho.ScoreQuestion";
}

function clauseTypes({ questions, outcomes }: Policy<unknown>): string[] {
  const outcome = declared("Outcome", literalsOf(outcomes));
  if (!questions) return ["// loadPolicy<YourAnswers, Outcome>(text)", outcome];
  return [
    '// loadHuncho<Questions, Outcome>(text, options), or loadPolicy<Answers, Outcome>(text)\nimport type * as huncho from "huncho-wasm";',
    declared("Questions", new Map(Object.entries(questions).map(([id, each]) => [keyOf(id), questionType(each)]))),
    declared("Answers", "huncho.Answers<Questions>"),
    outcome,
  ];
}

const FACT_TYPES: Record<ColumnType, string[]> = {
  number: ["number"],
  days: ["number"],
  string: ["string"],
  boolean: ["boolean"],
  date: ["Date", "string"],
};

/** An output's declared type is not enforced, so its type is that of the values that the rules give. */
function valueType(value: unknown): string {
  if (Array.isArray(value)) return `(${unionOf(value.map(valueType))})[]`;
  if (!isObject(value)) return value === null ? "null" : typeof value;
  return `{ ${Object.entries(value)
    .map(([key, member]) => `${keyOf(key)}: ${valueType(member)};`)
    .join(" ")} }`;
}

function tableTypes(table: Table): string[] {
  const allowed: ColumnType[][] = JSON.parse(wasm.factTypes(table.core));
  const factType = (index: number): string => {
    const input = table.inputs.find(({ expression }) => expression.trim() === table.facts[index]?.join("."));
    const isTestedForNull =
      input && table.rules.some(({ cells }) => /\bnull\b/.test(String(cells[input.name]).replace(/".*?"/g, "")));
    const types = (allowed[index] ?? []).flatMap((type) => FACT_TYPES[type]);
    return types.length === 0 ? "unknown" : unionOf(isTestedForNull ? [...types, "null"] : types);
  };
  const rows = [...table.rules.map(({ outputs }) => outputs), ...(table.default ? [table.default] : [])];
  const outputs = table.outputs.map(({ name, values }): [string, string] => {
    const typeOf = (value: unknown): string =>
      values && typeof value === "string" ? JSON.stringify(value) : valueType(value);
    return [keyOf(name), unionOf([...(values ?? []), ...rows.map((row) => row[name])].map(typeOf))];
  });
  return [
    "// loadTable<Facts, Outputs>(text)",
    declared("Facts", nested(table.facts, factType)),
    declared("Outputs", new Map(outputs)),
  ];
}

function dmnTypes(model: DmnModel): string[] {
  const facts = model.decisions.map((name): [string, Shape] => [
    keyOf(name),
    nested(model.facts(name), () => "unknown"),
  ]);
  return [
    '// model.evaluate("Name", facts satisfies Facts["Name"])',
    declared("Decision", literalsOf(model.decisions)),
    declared("Facts", new Map(facts)),
  ];
}

function metricTypes({ metrics, readsLayers, rules, transitions, places }: MetricPolicy): string[] {
  const named = metrics.map((name): [string, string] => [`${keyOf(name)}?`, "number | null | undefined"]);
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the text of a template literal type
  if (readsLayers) named.push(["[layer: `R_${number}`]", "number | null | undefined"]);
  const names = Object.entries({ RuleName: rules, TransitionName: transitions, PlaceName: places });
  return [
    "// Give the metrics of a step this type.",
    declared("Metrics", new Map(named)),
    ...names.filter(([, list]) => list.length > 0).map(([name, list]) => declared(name, literalsOf(list))),
  ];
}

function typesOf({ kind, policy }: Loaded): string[] {
  if (kind === "policy") return clauseTypes(policy);
  if (kind === "table") return tableTypes(policy);
  return kind === "dmn" ? dmnTypes(policy) : metricTypes(policy);
}

export function declarationsOf(loaded: Loaded): string {
  return `// Written by \`huncho types\`. Edit the policy, not this file.\n${typesOf(loaded).join("\n\n")}\n`;
}
