export type * from "../providers/local/options.js";
export * from "../providers/local/provider.js";
