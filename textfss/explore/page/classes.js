// Names the classes, and says which face each other.

import { falling, upTo } from "./arrays.js";
import { data } from "./data.js";

export const REST = -1;
export const allClasses = upTo(data.classes.length);
export const IS_BINARY = allClasses.length === 2 && !data.hasSeveralLabels;
export const largestClasses = falling(allClasses, (number) => data.sizes[number]);
export const className = (number) => data.classes[number] ?? "the rest";

// Returns the two sides that the chosen classes make, or null for every class by itself.
export function sidesOf(chosen) {
  const [one, other] = chosen.length ? chosen : [data.target];
  if (one === null) return null;
  return [one, other ?? (IS_BINARY ? 1 - one : REST)];
}

export const sidesText = (sides) => sides.map(className).join(" against ");
