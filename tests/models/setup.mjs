// Installs real models and what runs them, outside the checkout. It takes about 3 GB, and each step is done once.
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root, runAside } from "../../scripts/toolchain.mjs";
import { installFromCondaForge } from "../support/conda.mjs";

const CLASSIFIER = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33";
const CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

const home = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "huncho-wasm", "models");

/** Where transformers.js keeps what it downloads. */
export const hubCache = join(home, "hub");

/** The folder `name`, which `fill` is given unless an earlier run finished it. */
function once(name, fill) {
  const folder = join(home, name);
  const stamp = `${folder}.done`;
  if (!existsSync(stamp)) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    fill(folder);
    writeFileSync(stamp, "");
  }
  return folder;
}

function runPython(script, args) {
  const python = (folder) => join(folder, "env/bin/python");
  const installed = once("python", (folder) => {
    installFromCondaForge(join(folder, "env"), ["python=3.12", "pytorch-cpu", "pip"]);
    runAside(python(folder), ["-m", "pip", "install", "-q", "transformers<5", "onnx", "onnxruntime", "gguf"]);
  });
  runAside(python(installed), [join(root, "tests/models", script), ...args]);
}

/** The folder to give `createLocal` as `modelDir`. The model is exported here because not every hub mirror has ONNX. */
export function ensureClassifier() {
  return once("classifier", (folder) => runPython("export_classifier.py", [CLASSIFIER, join(folder, CLASSIFIER)]));
}

/** The paths of llama.cpp's server and of a small chat model for it. */
export function ensureLlama() {
  const program = once("llama.cpp", (folder) => installFromCondaForge(join(folder, "env"), ["llama.cpp=*=cpu*"]));
  const model = once("chat", (folder) => runPython("export_gguf.py", [CHAT_MODEL, join(folder, "model.gguf")]));
  return { server: join(program, "env/bin/llama-server"), model: join(model, "model.gguf") };
}

/** Puts the built package beside its optional peer, as in a user's project, and gives that project's `import`. */
export function projectWithTransformers() {
  const project = once("project", (cwd) => {
    writeFileSync(join(cwd, "package.json"), "{}");
    const env = { ...process.env, ONNXRUNTIME_NODE_INSTALL: "skip" };
    runAside("npm", ["install", "--prefix", cwd, "@huggingface/transformers@4.4.0"], { cwd, env });
  });
  const installed = join(project, "node_modules/huncho-wasm");
  rmSync(installed, { recursive: true, force: true });
  for (const name of ["package.json", "dist"]) cpSync(join(root, name), join(installed, name), { recursive: true });
  const importer = join(project, "import.mjs");
  writeFileSync(importer, "export default (name) => import(name);");
  return async (name) => (await import(pathToFileURL(importer))).default(name);
}
