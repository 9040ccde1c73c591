export * from "../providers/hosted/jev.js";
