export * from "../providers/hosted/gateway.js";
