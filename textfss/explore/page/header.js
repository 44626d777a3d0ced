// Names the data, and lets the user choose one or two classes.

import { allClasses, className } from "./classes.js";
import { contrastOf } from "./contrast.js";
import { data } from "./data.js";
import { byId, fill, option, say } from "./dom.js";
import { allFeatures, couldBeChance } from "./features.js";
import { counted, FEATURE, ROW, short, whole } from "./format.js";
import { change, state, watch } from "./state.js";

export function headerPanel() {
  const [one, other] = ["class", "against"].map(byId);
  const options = () =>
    allClasses.map((at) => option(at, `${short(className(at), 60)} (${whole(data.sizes[at])})`));
  const unchosen =
    data.target === null ? "all" : `none: ${short(className(data.target), 40)} is tested`;
  fill(one, [option("", unchosen), ...options()]);
  fill(other, [option("", "the rest"), ...options()]);

  const choose = () => {
    const values = one.value ? [one.value, other.value].filter(Boolean) : [];
    const classes = [...new Set(values)].map(Number);
    const best = classes.length ? contrastOf(classes).own[0] : 0;
    change({ classes, current: best ?? state.current, hitsIn: [] });
  };
  one.addEventListener("change", choose);
  other.addEventListener("change", choose);
  watch(["classes"], () => {
    [one.value, other.value] = [state.classes[0] ?? "", state.classes[1] ?? ""];
    other.disabled = !state.classes.length;
    for (const choice of other.options)
      choice.disabled = choice.value === one.value && !other.disabled;
  });

  document.title = `${data.name} – textfss`;
  say("name", data.name.replace(/^\S*\/(?=[^/\s]+$)/, ""));
  byId("name").title = data.name;
  const sizes = [
    counted(data.rowCount, ROW),
    counted(data.width, FEATURE),
    counted(allClasses.length, "class"),
  ];
  say("summary", sizes.join(", "));
  const isNoise = allFeatures.every(couldBeChance);
  say(
    "warning",
    data.warning && `${data.warning}.`,
    isNoise &&
      `No ${FEATURE} by itself beats chance: shuffled labels could give such rankings, and such an accuracy.`,
  );
}
