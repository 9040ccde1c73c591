/** The fenced blocks of a page: what follows the fence, the name given as `file=NAME`, and the code. */
export function blocksOf(page) {
  return [...page.matchAll(/^```(.+)\n([\s\S]*?)^```$/gm)].map(([, info, code]) => ({
    info,
    file: /file=(\S+)/.exec(info)?.[1],
    code,
  }));
}

/** The `js` blocks as one module, in which each line `expression; // => value` is an assertion. */
export function programOf(blocks) {
  const code = blocks
    .filter(({ info }) => info === "js")
    .map((block) => block.code)
    .join("\n");
  const checked = code.replace(/^(.+); \/\/ => (.+)$/gm, "assertShown($1, $2);");
  return `import { deepStrictEqual as assertShown } from "node:assert";\n${checked}`;
}
