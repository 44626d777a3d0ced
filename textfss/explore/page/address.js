// Keeps the state in the address's fragment, by names, so that it outlasts a reload or a new page.

import { data } from "./data.js";
import { say } from "./dom.js";
import { listed } from "./format.js";
import { offersFor } from "./offers.js";
import { change, state, watch } from "./state.js";

// With several labels in a row, the methods rank for them all. So the page opens on one class.
function openingFields() {
  const classes = data.hasSeveralLabels ? [data.target] : [];
  const offers = offersFor(classes);
  // Two terms alone leave most documents at the origin.
  const size = data.isText ? 20 : 2;
  const isSmall = (offer) => offer.method === offers[0].method && offer.selection.length <= size;
  const take = (offers.findLast(isSmall) ?? offers[0])?.title ?? "";
  return [["take", take], ...classes.map((number) => ["class", data.classes[number]])];
}

function stateInAddress() {
  const fields = new URLSearchParams(
    location.hash.length > 1 ? location.hash.slice(1) : openingFields(),
  );
  const unknown = [];
  // A term may be written as the list shows it, though a stem comes first.
  const numbers = (key, ...spellings) => {
    const places = new Map(spellings.flatMap((names) => names.map((name, at) => [name, at])));
    unknown.push(...fields.getAll(key).filter((name) => !places.has(name)));
    return [...new Set(fields.getAll(key).map((name) => places.get(name)))].filter((at) => at >= 0);
  };
  const { names, words = [] } = data.features;
  const classes = numbers("class", data.classes).slice(0, 2);
  const offer = offersFor(classes).find(({ title }) => title === fields.get("take"));
  const selection = fields.has("feature")
    ? numbers("feature", words, names)
    : (offer?.selection ?? []);
  const found = {
    selection,
    taken: offer && String(offer.selection) === String(selection) ? offer.title : null,
    classes,
    current: numbers("show", words, names)[0] ?? selection[0] ?? 0,
    across: fields.get("across"),
    up: fields.get("up"),
  };
  return [
    found,
    unknown.length && `The address names what this page lacks: ${listed(unknown, 5)}.`,
  ];
}

function writeAddress() {
  const { names } = data.features;
  const fields = [
    ...state.selection.map((feature) => ["feature", names[feature]]),
    ["take", state.taken],
    ...state.classes.map((number) => ["class", data.classes[number]]),
    ["show", names[state.current]],
    ["across", state.across],
    ["up", state.up],
  ];
  try {
    const fragment = new URLSearchParams(fields.filter(([, value]) => value !== null));
    history.replaceState(null, "", `#${fragment}`);
  } catch {
    // A frame in a notebook has no address of its own, and browsers limit how often one changes.
  }
}

export function followAddress() {
  const [opening, warning] = stateInAddress();
  Object.assign(state, opening);
  watch(["selection"], () => say("unknown"));
  say("unknown", warning);
  addEventListener("hashchange", () => {
    const [found, lacking] = stateInAddress();
    change(found);
    say("unknown", lacking);
  });
  watch(["selection", "taken", "classes", "current", "across", "up"], writeAddress);
}
