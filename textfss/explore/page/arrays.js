// Holds small helpers for lists of numbers.

export const upTo = (count) => Array.from({ length: count }, (_, at) => at);
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const mean = (numbers) => sum(numbers) / (numbers.length || 1);
export const least = (numbers) => numbers.reduce((a, b) => Math.min(a, b), Infinity);
export const most = (numbers) => numbers.reduce((a, b) => Math.max(a, b), -Infinity);

export function falling(items, key) {
  const keyed = [...items].map((item) => [key(item), item]);
  return keyed.sort(([a], [b]) => b - a).map(([, item]) => item);
}

export function nonZero(values) {
  const places = [];
  for (let at = 0; at < values.length; at++) if (values[at]) places.push(at);
  return Int32Array.from(places);
}

export function tally(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

export function remembered(work) {
  const known = new Map();
  return (key) => {
    if (!known.has(key)) known.set(key, work(key));
    return known.get(key);
  };
}

// Remembers only the answer for the latest list of numbers, since each answer is large.
export function latestOnly(work) {
  let [key, answer] = [null, null];
  return (numbers) => {
    if (key !== String(numbers)) [key, answer] = [String(numbers), work(numbers)];
    return answer;
  };
}

// Returns a number from -0.5 to 0.5 that looks random, and is the same in every visit.
export function noise(number, salt) {
  const mixed = Math.sin(number * 12.9898 + salt * 78.233 + 1) * 43758.5453;
  return mixed - Math.floor(mixed) - 0.5;
}
