import { absolute, type Path } from "../files.js";
import type { Label } from "../generated/huncho.js";
import { appendJson } from "../journal/append.js";
import { readObjects } from "../journal/objects.js";
import type { ReadOptions } from "../journal/types.js";

export type { Label };

export interface Labels {
  write(label: Label): void | Promise<void>;
  read(): Promise<Label[]>;
}

/** @internal The file behind a store's `read`, so that the core can read it without making an object of each label. */
export const labelFiles = new WeakMap<Labels["read"], ReadOptions & { readonly file: string }>();

/** Labels in memory. They are copied on the way in and out, and `labels` is the live list. */
export function memoryLabels(): Labels & { readonly labels: Label[] } {
  const labels: Label[] = [];
  return {
    labels,
    write: (label) => void labels.push({ ...label }),
    read: async () => labels.map((label) => ({ ...label })),
  };
}

/** Labels in a file, a line for each, with the guarantees of `fileJournal`. */
export function fileLabels(path: Path, options: ReadOptions = {}): Labels {
  const file = absolute(path);
  const read = (): Promise<Label[]> => readObjects(file, options);
  labelFiles.set(read, { ...options, file });
  return { write: (label) => appendJson(file, label), read };
}
