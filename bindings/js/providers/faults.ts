import { ConfigError, HunchoError, ProviderError, type ProviderErrorOptions } from "../errors.js";
import { isObject } from "../values.js";

/** How a message about one question starts. */
export const aboutQuestion = (provider: string, id: string): string => `${provider}: question ${JSON.stringify(id)}`;

/** Runs a call into the core, whose errors know neither the provider nor what they are `about`. */
export function inCore<T>(about: string, call: () => T, failure?: ProviderErrorOptions): T {
  try {
    return call();
  } catch (error) {
    if (!HunchoError.isInstance(error) || !error.diagnostic) throw error;
    const { diagnostic } = error;
    const message = `${about}: ${error.message}`;
    if (failure && error.name === "ProviderError") throw new ProviderError(message, { ...failure, diagnostic });
    throw new ConfigError(message, { diagnostic });
  }
}

/** The option `name` of `provider`, if it is a whole number no less than `least`. */
export function wholeNumber(provider: string, name: string, value: number, least: number): number {
  if (Number.isInteger(value) && value >= least) return value;
  throw new ConfigError(`${provider}: ${name} must be a whole number, ${least} or more`);
}

/** Were a misplaced address ignored, what was meant for a private server would go to the vendor. */
export function checkOptions(
  provider: string,
  options: unknown,
  known: readonly string[],
  isMeant = (_name: string, _value: unknown): boolean => true,
): void {
  const names = `use one of ${known.join(", ")}`;
  if (!isObject(options) || "href" in options) throw new ConfigError(`${provider}: give options by name; ${names}`);
  const stray = Object.keys(options).find((name) => !known.includes(name) && isMeant(name, options[name]));
  if (stray !== undefined) throw new ConfigError(`${provider}: there is no option ${JSON.stringify(stray)}; ${names}`);
}
