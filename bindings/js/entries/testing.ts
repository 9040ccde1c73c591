export * from "../model/scripted.js";
