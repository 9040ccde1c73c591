// workerd refuses to compile bytes, and gives an imported .wasm file already compiled.
export { default } from "./huncho.wasm";
