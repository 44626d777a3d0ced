// Poses the problem that the chosen classes make: which rows count, and the side of each.

import { tally, upTo } from "./arrays.js";
import { allClasses, IS_BINARY, REST, sidesOf } from "./classes.js";
import { data, sparseRows } from "./data.js";
import { allFeatures } from "./features.js";

const WORK = 5e7; // rows tested, times classes, times cells in a row
const LEAST_TESTED = 500;
const membersOf = sparseRows(data.rows.members);
export const heldRows = upTo(data.rows.folds.length);

// Returns each held row's place among these rows, or -1.
export function placesOf(rows) {
  const places = new Int32Array(heldRows.length).fill(-1);
  for (const [place, row] of rows.entries()) places[row] = place;
  return places;
}

// Returns each row's position among `classes`, or -1 if it is in none of them or in both.
function labelsFor(classes) {
  const y = new Int32Array(heldRows.length).fill(classes.indexOf(REST));
  const isLabelled = new Uint8Array(heldRows.length);
  let inBoth = 0;
  classes.forEach((number, label) => {
    for (const row of number === REST ? [] : membersOf(number).indices) {
      y[row] = isLabelled[row] ? -1 : label;
      inBoth += isLabelled[row];
      isLabelled[row] = 1;
    }
  });
  return { y, inBoth };
}

// Draws two sides as evenly as can be, since one class among many would hardly show.
function evenSample(rows, y) {
  const { isDistinct, mostDrawn } = data.rows;
  const distinct = rows.filter((row) => isDistinct[row]);
  const sizes = tally(distinct.map((row) => y[row]));
  const room = [1, 0].map((other) => Math.max(mostDrawn / 2, mostDrawn - (sizes.get(other) ?? 0)));
  return distinct.filter((row) => {
    room[y[row]] -= 1;
    return room[y[row]] >= 0;
  });
}

export function taskOf(chosen) {
  const sides = IS_BINARY ? null : sidesOf(chosen);
  const classes = sides ?? allClasses;
  const { y, inBoth } = labelsFor(classes);
  const rows = heldRows.filter((row) => y[row] >= 0);
  const cells = data.isText ? 10 : Math.max(10, Math.min(allFeatures.length, 100));
  const tested = rows.slice(0, Math.max(WORK / cells / classes.length, LEAST_TESTED));
  const drawn = sides && chosen.length ? evenSample(rows, y) : [...data.rows.drawn];
  return { sides, classes, y, inBoth, rows, tested, drawn };
}
