// The build puts this in place of `Symbol.dispose`. Where a host has none, a method would otherwise be named
// "undefined". The registered symbol is the one that esbuild and Babel look for when they compile `using`.
const dispose: symbol = globalThis.Symbol.dispose ?? Symbol.for("Symbol.dispose");

export { dispose as "Symbol.dispose" };
