/** A seeded source of numbers in [0, 1), with `below(n)` and `pick(list)`. */
export function seeded(seed) {
  let state = Math.imul(seed, 2654435761) >>> 1 || 1;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  random.below = (n) => Math.floor(random() * n);
  random.pick = (list) => list[random.below(list.length)];
  return random;
}
