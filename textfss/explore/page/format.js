// Spells numbers and names.

import { data } from "./data.js";

export const FEATURE = data.isText ? "term" : "column";
export const ROW = data.isText ? "document" : "row";

export const whole = new Intl.NumberFormat("en").format;
export const percent = (share) => `${(100 * share).toFixed(1)}%`;
export const brief = (number, digits = 3) =>
  number === null ? "–" : String(Number(number.toPrecision(digits)));

export function counted(number, noun) {
  const ending = noun.endsWith("s") ? "es" : "s";
  return `${whole(number)} ${noun}${number === 1 ? "" : ending}`;
}

// Names often differ only at one end, so the middle goes.
export function short(text, limit) {
  const [letters, half] = [[...text], Math.floor(limit / 2)];
  if (letters.length <= limit) return text;
  return [...letters.slice(0, half), "…", ...letters.slice(1 - half)].join("");
}

export function listed(names, limit) {
  const more = names.length > limit ? ` and ${whole(names.length - limit)} more` : "";
  return names.slice(0, limit).join(", ") + more;
}

const DATE_PARTS = { date: [0, 10], "date and time": [0, 16], "time of day": [11, 19] };
export const isDate = (type) => type in DATE_PARTS;

export function dateText(seconds, type) {
  const text = new Date(1000 * seconds).toJSON() ?? "";
  return text.slice(...DATE_PARTS[type]).replace("T", " ");
}
