// Lets a pointer or the arrow keys pick out a plot's points, each of which has a tooltip.

import { byId, fill, html, svg } from "./dom.js";

const REACH = 24; // pixels from the pointer
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function cheapest(spots, costOf, limit = Infinity) {
  let [best, bestCost] = [null, limit];
  for (const spot of spots) {
    const cost = costOf(spot);
    if (cost < bestCost) [best, bestCost] = [spot, cost];
  }
  return best;
}

function nextSpot(spots, from, [dx, dy]) {
  return cheapest(spots, ({ x, y }) => {
    const along = (x - from.x) * dx + (y - from.y) * dy;
    return along > 0.01 ? along + 2 * Math.abs((x - from.x) * dy - (y - from.y) * dx) : Infinity;
  });
}

function showTooltip(lines, x, y) {
  const tooltip = fill(
    byId("tooltip"),
    lines.filter(Boolean).map((line) => html("div", {}, line)),
  );
  tooltip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const farthest = document.documentElement.clientWidth - width - 4;
  tooltip.style.left = `${Math.max(4, Math.min(x - width / 2, farthest))}px`;
  tooltip.style.top = `${y - height - 14 > 0 ? y - height - 14 : y + 18}px`;
}

// A spot has `x`, `y`, and perhaps a `radius`. Moving to one changes nothing; a click or Enter
// calls `choose`. Returns a function that takes the spots now drawn, and where the keys start.
export function pointable(plot, describe, choose = () => {}) {
  const cursor = svg("circle", { class: "cursor" });
  let [spots, start, picked] = [[], null, null];

  function pick(spot) {
    picked = spot;
    byId("tooltip").hidden = !spot;
    if (!spot) return cursor.remove();
    const place = { cx: spot.x, cy: spot.y, r: (spot.radius ?? 4) + 4 };
    for (const [name, value] of Object.entries(place)) cursor.setAttribute(name, value);
    plot.append(cursor);
    const { left, top } = plot.getBoundingClientRect();
    showTooltip(describe(spot), left + spot.x, top + spot.y - (spot.radius ?? 0));
  }

  function under({ clientX, clientY }) {
    const { left, top } = plot.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top];
    const isOn = ({ box }) =>
      box && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    const distance = (spot) => Math.hypot(spot.x - x, spot.y - y);
    const near = spots.filter((spot) => distance(spot) < REACH + (spot.radius ?? 0));
    return spots.find(isOn) ?? cheapest(near, distance);
  }

  plot.addEventListener("pointermove", (event) => pick(under(event)));
  plot.addEventListener("click", (event) => {
    pick(under(event));
    if (picked) choose(picked);
  });
  plot.addEventListener("pointerleave", (event) => event.pointerType === "touch" || pick(null));
  plot.addEventListener("blur", () => pick(null));
  addEventListener("scroll", () => picked && pick(plot.matches(":focus-visible") ? picked : null));
  plot.addEventListener("keydown", (event) => {
    const from = picked ?? start ?? spots[0];
    if (event.key in DIRECTIONS && from) pick(nextSpot(spots, from, DIRECTIONS[event.key]) ?? from);
    else if (event.key === "Home") pick(start ?? spots[0]);
    else if (["Enter", " "].includes(event.key) && picked) choose(picked);
    else if (event.key === "Escape") pick(null);
    else return;
    event.preventDefault();
  });

  return (drawn, first) => {
    [spots, start] = [drawn, first];
    if (picked) pick(spots.find((spot) => spot.key === picked.key) ?? null);
  };
}
