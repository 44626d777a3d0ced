// Says which classes face each other, and how each one looks.

import { falling, upTo } from "./arrays.js";
import { data } from "./data.js";
import { svg } from "./dom.js";
import { state } from "./state.js";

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

const SHAPES = [
  "M-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0",
  "M-3-3h6v6h-6z",
  "M0-4l4 7h-8z",
  "M0-4.2l4.2 4.2l-4.2 4.2l-4.2-4.2z",
  "M0 4l4-7h-8z",
  "M-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z",
];
// Black is the colour of the text, so that it shows in the dark too.
export const inAnyLight = (colour) => (colour === "#000000" ? "currentColor" : colour);
const COLOURS = data.colours.map(inAnyLight);
const SOLID = SHAPES.length * COLOURS.length;
const GREY = "#999999";

// No two classes share a look, so beyond the solid and the hollow ones the smallest are grey.
const looks = new Map(
  largestClasses
    .slice(0, 2 * SOLID)
    .sort((a, b) => a - b)
    .map((number, look) => [number, look]),
);

// Where colours repeat, two chosen classes could get the same. So they take the first two.
function lookOf(number) {
  const sides = allClasses.length > COLOURS.length && state.classes.length && state.classes;
  const look = sides ? sides.indexOf(number) : looks.get(number);
  return look >= 0 ? look : null;
}

export const hasLook = (number) => lookOf(number) !== null;
export const colourOf = (number) =>
  hasLook(number) ? COLOURS[lookOf(number) % COLOURS.length] : GREY;

export function pairColours(sides) {
  const isOwn = allClasses.length <= COLOURS.length || state.classes.length;
  return isOwn ? sides.map(colourOf) : COLOURS;
}

export function marker(number, attributes = {}) {
  const [look, colour] = [lookOf(number) ?? 0, colourOf(number)];
  const paint = look < SOLID ? { fill: colour, class: "solid" } : { fill: "none", stroke: colour };
  return svg("path", { d: SHAPES[look % SHAPES.length], ...paint, ...attributes });
}

export const classKey = (number) =>
  svg("svg", { class: "key", viewBox: "-5 -5 10 10", "aria-hidden": true }, marker(number));
