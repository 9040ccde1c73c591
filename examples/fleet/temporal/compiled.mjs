// Made once for each worker and shared by its workflows, which is safe because neither keeps any state.
import { loadTable, policy } from "huncho-wasm";
import { DEADLINES, withClauses } from "../policy.mjs";

export const route = withClauses(policy("support.route"));
export const deadlines = loadTable(DEADLINES);
