// Keeps the state in the address's fragment, by names, so that it outlasts a reload or a new page.

import { data } from "./data.js";
import { say } from "./dom.js";
import { listed } from "./format.js";
import { methodOffers } from "./offers.js";
import { change, state, watch } from "./state.js";

function opening() {
  // Two terms alone leave most documents at the origin.
  const size = data.isText ? 20 : 2;
  const offer = methodOffers.findLast((one) => one.method === 0 && one.selection.length <= size);
  return offer ?? methodOffers[0] ?? { selection: [] };
}

function stateInAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const unknown = [];
  const numbers = (key, names) => {
    const places = new Map(names.map((name, at) => [name, at]));
    const wanted = [...new Set(fields.getAll(key))];
    unknown.push(...wanted.filter((name) => !places.has(name)));
    return wanted.filter((name) => places.has(name)).map((name) => places.get(name));
  };
  const isSet = fields.has("feature") || fields.has("take");
  const selection = isSet ? numbers("feature", data.features.names) : opening().selection;
  const title = isSet ? fields.get("take") : opening().title;
  const offer = methodOffers.find((one) => one.title === title);
  const found = {
    selection,
    taken: offer && String(offer.selection) === String(selection) ? title : null,
    classes: numbers("class", data.classes).slice(0, 2),
    current: numbers("show", data.features.names)[0] ?? selection[0] ?? 0,
    across: fields.get("across"),
    up: fields.get("up"),
  };
  say(
    "unknown",
    unknown.length && `The address names what this page lacks: ${listed(unknown, 5)}.`,
  );
  return found;
}

function writeAddress() {
  const { names } = data.features;
  const fields = [
    ...state.selection.map((feature) => ["feature", names[feature]]),
    ["take", state.selection.length ? state.taken : "none"],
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
  Object.assign(state, stateInAddress());
  addEventListener("hashchange", () => change(stateInAddress()));
  watch(["selection", "taken", "classes", "current", "across", "up"], writeAddress);
}
