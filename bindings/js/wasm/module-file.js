// Reading the file is many times faster than parsing and decoding it inline. Most bundlers never come here, as they
// set the `module` condition. One that does leaves the file behind, but follows this `require`.
const isBundled = !import.meta.url?.endsWith("/dist/module-file.js");

export default isBundled
  ? require("./module-inline-node.js").default
  : process.getBuiltinModule("node:fs").readFileSync(new URL("./huncho.wasm", import.meta.url));
