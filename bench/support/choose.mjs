import { readdirSync } from "node:fs";
import { fail } from "../../scripts/toolchain.mjs";

const folder = new URL("../rows/", import.meta.url);

/** The rows that `asked` names, by a file in rows/, a row, or a row without its size. With no name, those of `usual`. */
export async function chooseRows(asked, usual = []) {
  const rows = [];
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".mjs"))) {
    const url = new URL(file, folder);
    for (const [name, setUp] of Object.entries((await import(url)).default))
      rows.push({ name, setUp, url, names: [name, name.split(" ")[0], file.replace(".mjs", "")] });
  }
  const known = [...new Set(rows.flatMap(({ names }) => names.slice(1)))];
  const named = (wanted) => {
    const found = [0, 2, 1].map((by) => rows.filter(({ names }) => names[by] === wanted)).find(({ length }) => length);
    return found ?? fail(`There is no row ${wanted}. Give any of: ${known.join(", ")}`);
  };
  const wanted = asked.length > 0 ? asked : usual;
  return wanted.length > 0 ? wanted.flatMap(named) : rows;
}
