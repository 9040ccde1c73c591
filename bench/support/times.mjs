/** A list of `n` items, each made from its index. */
export const times = (n, make) => Array.from({ length: n }, (_, index) => make(index));
