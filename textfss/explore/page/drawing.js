// Reads the data, and holds what all panels draw with. Users' text is only ever set as text.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS(byId("scatter").namespaceURI, tag), attributes, children);
const option = (value, text) => html("option", { value }, text);

const whole = new Intl.NumberFormat("en").format;
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const brief = (number) => (number === null ? "–" : String(Number(number.toPrecision(3))));
const nameOf = (feature) => data.features[feature].word ?? data.features[feature].name;
const keyOf = (features) => [...features].sort((a, b) => a - b).join(",");

function short(text, limit) {
  const letters = [...text];
  return letters.length > limit ? `${letters.slice(0, limit - 1).join("")}…` : text;
}

function unpacked(text) {
  const bytes = atob(text);
  const at = (index) => bytes.charCodeAt(2 * index) + 256 * bytes.charCodeAt(2 * index + 1);
  return Array.from({ length: bytes.length / 2 }, (_, index) => at(index));
}

const SHAPES = [
  "M-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0",
  "M-3-3h6v6h-6z",
  "M0-4l4 7h-8z",
  "M0-4.2l4.2 4.2l-4.2 4.2l-4.2-4.2z",
  "M0 4l4-7h-8z",
  "M-1.3-4h2.6v2.7h2.7v2.6h-2.7v2.7h-2.6v-2.7h-2.7v-2.6h2.7z",
];
const colourOf = (number) => data.colours[number % data.colours.length];
const marker = (number, attributes = {}) =>
  svg("path", { d: SHAPES[number % SHAPES.length], fill: colourOf(number), ...attributes });
const classKey = (number) =>
  svg("svg", { class: "key", viewBox: "-5 -5 10 10", "aria-hidden": true }, marker(number));

function roundTicks(low, high, format = String) {
  if (!(high > low)) return [[low, format(low)]];
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (power * factor) <= 7);
  const first = Math.ceil(low / step);
  return Array.from({ length: 8 }, (_, at) => Number(((first + at) * step).toPrecision(12)))
    .filter((value) => value <= high)
    .map((value) => [value, format(value)]);
}

// Clears a plot and draws its axes. Returns where a share of each axis lands.
function frame(plot, across, up) {
  const { width, height } = plot.viewBox.baseVal;
  const [xTicks, yTicks] = [across, up].map((axis) =>
    axis.levels?.length
      ? axis.levels.map(([value, name]) => [value, short(name, 20)])
      : axis.ticks?.length ? axis.ticks : roundTicks(axis.low, axis.high, axis.format));
  const room = (ticks) => 6.2 * Math.max(...ticks.map(([, name]) => name.length));
  const left = 30 + room(yTicks);
  const slants = xTicks.length * (room(xTicks) + 6) > width - left;
  const bottom = height - (slants ? 34 + 0.6 * room(xTicks) : 38);
  const x = (share) => left + 10 + share * (width - left - 34);
  const y = (share) => bottom - 10 - share * (bottom - 22);
  const share = (axis, value) => (value - axis.low) / (axis.high - axis.low || 1);
  const label = (text, at, anchor) => svg("text", { transform: at, "text-anchor": anchor }, text);
  plot.replaceChildren(
    ...xTicks.flatMap(([value, name]) => {
      const at = x(share(across, value));
      const place = `translate(${at} ${bottom + 14})${slants ? " rotate(-35)" : ""}`;
      return [
        svg("path", { class: "grid", d: `M${at} 0V${bottom}` }),
        label(name, place, slants ? "end" : "middle"),
      ];
    }),
    ...yTicks.flatMap(([value, name]) => [
      svg("path", { class: "grid", d: `M${left} ${y(share(up, value))}H${width}` }),
      label(name, `translate(${left - 5} ${y(share(up, value)) + 4})`, "end"),
    ]),
    svg("path", { class: "rule", fill: "none", d: `M${left} 0V${bottom}H${width}` }),
    label(short(across.title, 70), `translate(${(left + width) / 2} ${height - 5})`, "middle"),
    label(short(up.title, 50), `translate(12 ${bottom / 2}) rotate(-90)`, "middle"),
  );
  return { x, y, share };
}
