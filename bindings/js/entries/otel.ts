export * from "../providers/otel.js";
