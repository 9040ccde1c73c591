// Pairs a supervisor with the rules file that it names. A browser knows a file's name, but not its folder.
import { loadAny } from "huncho-wasm";

export interface PolicyText {
  readonly file: string;
  readonly text: string;
}

export interface Policies {
  policy?: PolicyText | undefined;
  /** The rules that were opened for one path, as a supervisor spells it. They do not stand in for another. */
  named?: { readonly path: string; readonly text: string } | undefined;
}

export const readerOf =
  ({ named }: Policies) =>
  (path: string): string => {
    if (named?.path !== path) throw new Error(`it names ${path}; open that file too`);
    return named.text;
  };

/** Throws what is wrong with the file. */
function tryLoading({ file, text }: PolicyText, readFile: (path: string) => string): void {
  (loadAny(text, { file, supervisor: { readFile } }).policy as Partial<Disposable>)[Symbol.dispose]?.();
}

/** What loading a file by itself comes to: the path that it asks for, or else its fault, or neither. */
function triedAlone(policy: PolicyText): { path?: string; fault?: unknown } {
  let path: string | undefined;
  try {
    tryLoading(policy, (asked) => {
      path = asked;
      throw new Error("only the path is wanted");
    });
    return {};
  } catch (fault) {
    return path === undefined ? { fault } : { path };
  }
}

/** What `opened` replaces in `before`, whose policy now reads `edited`. Throws if a file is bad. */
export function paired(opened: readonly PolicyText[], before: Policies, edited: string): Policies {
  if (opened.length === 0) return {};
  const tried = opened.map((each) => ({ ...each, ...triedAlone(each) }));
  const current = { file: "", text: edited };
  const supervisor = tried.find(({ path }) => path !== undefined);
  const path = (supervisor ?? triedAlone(current)).path ?? before.named?.path;
  const rules = tried.find((each) => each !== supervisor && each.file === path?.split(/[\\/]/).at(-1));
  const [policy, other] = tried.filter((each) => each !== rules);
  if (policy && other) {
    // A supervisor with a fault may not have got as far as naming the other.
    const faulty = supervisor ? undefined : tried.find(({ fault }) => fault);
    throw faulty?.fault ?? new Error(`${policy.file} and ${other.file} are both policies; open one at a time`);
  }
  if (policy?.fault) throw policy.fault;
  const kept = policy?.file === before.policy?.file ? before.named : undefined;
  const named = rules && path !== undefined ? { path, text: rules.text } : kept;
  // A supervisor may come before its rules, and the page then asks for them.
  if (!policy || (supervisor && named?.path === path)) tryLoading(policy ?? current, readerOf({ named }));
  return { ...(policy && { policy: { file: policy.file, text: policy.text } }), named };
}
