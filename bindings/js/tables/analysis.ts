import { ConfigError } from "../errors.js";
import type { DiffOptions } from "../generated/huncho.js";
import { plainCopy } from "../values.js";

/** The options of `check` or `diff`, as the core may be given them. */
export function analysisOptions<Options extends DiffOptions>(options: Options): Options {
  const settled = plainCopy({ ...options }, 1);
  const { budget } = settled;
  if (budget == null || (Number.isSafeInteger(budget) && budget >= 0)) return settled;
  throw new ConfigError(`budget is ${String(budget)}; give a whole number of steps, 0 or more`);
}
