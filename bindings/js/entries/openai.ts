export * from "../providers/openai.js";
