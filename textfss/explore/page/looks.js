// Gives each class a colour and a marker, which depend on the classes that are chosen.

import { allClasses, largestClasses } from "./classes.js";
import { data } from "./data.js";
import { svg } from "./dom.js";
import { state } from "./state.js";

const SHAPES = [
  "M-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0",
  "M-3-3h6v6h-6z",
  "M0-4l4 7h-8z",
  "M0-4.2l4.2 4.2l-4.2 4.2l-4.2-4.2z",
  "M0 4l4-7h-8z",
  "M-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z",
];
// These would be lost on a dark page, where the style sheet has others.
const DARKEST = { "#000000": "var(--ink)", "#440154": "var(--darkest-shade)" };
export const inAnyLight = (colour) => DARKEST[colour] ?? colour;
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
