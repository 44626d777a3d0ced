// Draws a plot's axes, at the size that it has on the screen.

import { most, upTo } from "./arrays.js";
import { fill, svg } from "./dom.js";
import { short } from "./format.js";

const LETTER = 6.6; // the usual width, in pixels
const TICK_ROOM = [64, 36]; // across and up

const measurer = document.createElement("canvas").getContext("2d");
measurer.font = "12px system-ui, sans-serif";
export const widthOf = (text) => measurer.measureText(text).width;

const drawnSizes = new Map();
const sizeOfPlot = ({ parentNode }) => `${parentNode.clientWidth} ${parentNode.clientHeight}`;

function roundTicks(low, high, count, spell = String) {
  if (!(high > low)) return [[low, spell(Number(low.toPrecision(6)))]];
  const power = 10 ** Math.floor(Math.log10((high - low) / count));
  const step =
    power *
    [1, 2, 5, 10].find((factor) => (high - low) / (power * factor) <= count + 0.5 || factor === 10);
  return upTo(count + 2)
    .map((at) => Number(((Math.ceil(low / step) + at) * step).toPrecision(14)))
    .filter((value) => value <= high)
    .map((value) => [value, spell(value)]);
}

// Keeps each tick in turn whose label touches no other.
function apart(ticks, toPixel, roomOf) {
  const kept = [];
  for (const tick of ticks) {
    const isClear = ([value, text]) =>
      Math.abs(toPixel(tick[0]) - toPixel(value)) >= (roomOf(tick[1]) + roomOf(text)) / 2;
    if (kept.every(isClear)) kept.push(tick);
  }
  return kept;
}

const labelAt = (text, transform, anchor, kind = "") =>
  svg("text", { transform, "text-anchor": anchor, class: kind }, text);

// Clears a plot and draws two axes, each {title, low, high} and perhaps `ticks`, `spell` or
// `hasLevels`. Returns the functions that place a value. `margin` is room for large marks.
export function frame(plot, across, up, margin = 10) {
  const { width, height } = plot.getBoundingClientRect();
  drawnSizes.set(plot, sizeOfPlot(plot));
  const longest = Math.max(8, Math.floor(width / 4 / LETTER));
  const [xTicks, yTicks] = [across, up].map((axis, at) => {
    const count = Math.max(Math.floor(([width, height][at] - 60) / TICK_ROOM[at]), 2);
    const ticks = axis.ticks ?? roundTicks(axis.low, axis.high, count, axis.spell);
    return ticks.map(([value, text]) => [value, axis.hasLevels ? short(text, longest) : text]);
  });
  const room = (text) => widthOf(text) + 8;
  const widest = (ticks) => most([0, ...ticks.map(([, text]) => room(text))]);
  const left = 19 + widest(yTicks);
  const slants = across.hasLevels && xTicks.length * widest(xTicks) > width - left;
  const bottom = height - (slants ? 30 + 0.58 * widest(xTicks) : 38);
  const right = width - Math.max(margin, slants ? 0 : Math.min(widest(xTicks) / 2, 56));
  const scale =
    ({ low, high }, start, end) =>
    (value) =>
      start + (high > low ? (value - low) / (high - low) : 0.5) * (end - start);
  const [x, y] = [scale(across, left + margin, right), scale(up, bottom - margin, margin)];
  fill(plot, [
    ...apart(xTicks, x, slants ? () => 22 : room).flatMap(([value, text]) => [
      svg("path", { class: "grid", d: `M${x(value)} 0V${bottom}` }),
      labelAt(
        text,
        `translate(${x(value)} ${bottom + 15}) rotate(${slants ? -35 : 0})`,
        slants ? "end" : "middle",
      ),
    ]),
    ...apart(yTicks, y, () => 15).flatMap(([value, text]) => [
      svg("path", { class: "grid", d: `M${left} ${y(value)}H${width}` }),
      labelAt(text, `translate(${left - 5} ${y(value) + 4})`, "end"),
    ]),
    svg("path", { class: "rule", d: `M${left} 0V${bottom}H${width}` }),
    labelAt(
      short(across.title, (width - left) / LETTER),
      `translate(${(left + width) / 2} ${height - 5})`,
      "middle",
      "title",
    ),
    labelAt(
      short(up.title, bottom / LETTER),
      `translate(12 ${bottom / 2}) rotate(-90)`,
      "middle",
      "title",
    ),
  ]);
  return { x, y, left, bottom, width };
}

// Calls `draw` whenever the plot has another size than it was drawn at.
export function onResize(plot, draw) {
  const holder = plot.parentNode;
  new ResizeObserver(() => drawnSizes.get(plot) === sizeOfPlot(plot) || draw()).observe(holder);
}
