// Keeps what the user has chosen, tells the panels of each change, and can undo it.

export const state = {
  selection: [], // features, in the order of the command
  taken: null, // the title of the method's subset that they are
  classes: [], // none, one against the rest, or two
  current: 0, // the feature whose details show
  hitsIn: [], // the classes whose passages come first, unless some are chosen
  across: null, // the scatter plot's axes, once the user has set them
  up: null,
};

const UNDONE = ["selection", "taken", "classes"];
const watchers = [];
export const steps = { past: [], future: [] };

const undoable = () => Object.fromEntries(UNDONE.map((key) => [key, state[key]]));
const changedKeys = (changes) =>
  Object.keys(changes).filter((key) => JSON.stringify(changes[key]) !== JSON.stringify(state[key]));

function apply(changes) {
  const changed = changedKeys(changes);
  Object.assign(state, changes);
  for (const [keys, show] of watchers) if (keys.some((key) => changed.includes(key))) show();
}

// Calls `show` now, and whenever one of these keys changes.
export function watch(keys, show) {
  watchers.push([keys, show]);
  show();
}

export function change(changes) {
  if (changedKeys(changes).some((key) => UNDONE.includes(key))) {
    steps.past.push(undoable());
    steps.future.length = 0;
  }
  apply(changes);
}

function travel(from, to) {
  if (!from.length) return;
  to.push(undoable());
  apply(from.pop());
}

export const undo = () => travel(steps.past, steps.future);
export const redo = () => travel(steps.future, steps.past);
export const select = (selection, taken = null) => change({ selection, taken });

export function toggle(feature) {
  const others = state.selection.filter((other) => other !== feature);
  select(others.length < state.selection.length ? others : [...others, feature]);
}
