export * from "../journal/files.js";
