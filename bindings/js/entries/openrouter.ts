export * from "../providers/hosted/openrouter.js";
