// Lets the user replace the selection, or bring an earlier one back.

import { byId, fill, option } from "./dom.js";
import { offersFor } from "./offers.js";
import { redo, select, state, steps, undo, watch } from "./state.js";

export function controlsPanel() {
  const take = byId("offer");
  let offers = [];
  watch(["classes"], () => {
    offers = offersFor(state.classes);
    fill(take, [option("", "a subset…"), ...offers.map(({ title }) => option(title, title))]);
  });
  watch(["selection", "taken", "classes"], () => {
    const isTaken = ({ title, selection }) =>
      title === state.taken && String(selection) === String(state.selection);
    take.selectedIndex = offers.findIndex(isTaken) + 1;
    // A disabled button would lose the keyboard's focus.
    byId("undo").setAttribute("aria-disabled", !steps.past.length);
    byId("redo").setAttribute("aria-disabled", !steps.future.length);
  });

  take.addEventListener("change", () => {
    const offer = offers[take.selectedIndex - 1];
    if (offer) select(offer.selection, offer.title);
  });
  byId("clear").addEventListener("click", () => select([]));
  byId("undo").addEventListener("click", undo);
  byId("redo").addEventListener("click", redo);
  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (!["z", "y"].includes(key) || event.target === byId("search")) return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo)();
  });
}
