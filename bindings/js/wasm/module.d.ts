/** The wasm, as bytes or already compiled: `imports` in package.json picks the form that the host allows. */
declare const module: Uint8Array<ArrayBuffer> | WebAssembly.Module;
export default module;
