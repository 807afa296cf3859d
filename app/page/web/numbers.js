// Arithmetic that several views share.

export const DEGREE = Math.PI / 180;

export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** The last index below `count` whose key is at most `value`, or -1. Keys rise. */
export function lastAtMost(count, keyOf, value) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keyOf(middle) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The greatest of 1, 2, 5, 10, 20... that is at most `value`. */
export function roundDown(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [5, 2, 1].find((digit) => digit * power <= value * (1 + 1e-9));
}

/** The multiples of `step` from `low` to `high`. */
export function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}

/** The items that share each key, in the order in which the keys first appear. */
export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
