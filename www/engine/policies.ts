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

/** Nothing if it names none, or has a fault before that. */
function pathNamedBy(text: string): string | undefined {
  let path: string | undefined;
  try {
    tryLoading({ file: "", text }, (asked) => {
      path = asked;
      throw new Error("only the path is wanted");
    });
  } catch {
    // A fault is reported when the file is loaded in earnest.
  }
  return path;
}

/** What `opened` replaces in `before`, whose policy now reads `edited`. Throws if a file is bad. */
export function paired(opened: readonly PolicyText[], before: Policies, edited: string): Policies {
  if (opened.length === 0) return {};
  const supervisor = opened.find(({ text }) => pathNamedBy(text) !== undefined);
  const path = pathNamedBy(supervisor?.text ?? edited) ?? before.named?.path;
  const rules = opened.find((each) => each !== supervisor && each.file === path?.split(/[\\/]/).at(-1));
  const [policy, other] = opened.filter((each) => each !== rules);
  if (policy && other) {
    // A supervisor with a fault may not have got as far as naming the other.
    if (!supervisor) for (const each of opened) tryLoading(each, readerOf({}));
    throw new Error(`${policy.file} and ${other.file} are both policies; open one at a time`);
  }
  const kept = policy?.file === before.policy?.file ? before.named : undefined;
  const named = rules && path !== undefined ? { path, text: rules.text } : kept;
  // A supervisor may come before its rules, and the page then asks for them.
  if (!supervisor || named?.path === path) tryLoading(policy ?? { file: "", text: edited }, readerOf({ named }));
  return { ...(policy && { policy }), named };
}
