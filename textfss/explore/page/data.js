// Reads the data, and unpacks the arrays that packing.py compressed.

import { byId } from "./dom.js";

async function unpacked({ packed, planes }) {
  const letters = atob(packed);
  const compressed = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) compressed[at] = letters.charCodeAt(at);
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("deflate"));
  if (!planes) return new Response(stream).json();
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const numbers = new Int32Array(bytes.length / planes);
  for (let plane = 0; plane < planes; plane++) {
    const start = plane * numbers.length;
    for (let at = 0; at < numbers.length; at++) numbers[at] += bytes[start + at] << (8 * plane);
  }
  return numbers;
}

async function unpackAll(holder) {
  const nested = Object.entries(holder).filter(([, value]) => value instanceof Object);
  const unpack = async ([key, value]) => {
    holder[key] = await (value.packed ? unpacked(value) : unpackAll(value));
  };
  await Promise.all(nested.map(unpack));
  return holder;
}

export const data = await unpackAll(JSON.parse(byId("data").textContent));

// Returns a function that gives one row of a sparse matrix, and where its cells start.
export function sparseRows({ lengths, steps, values }) {
  const starts = [0];
  for (const length of lengths) starts.push(starts.at(-1) + length);
  return (row) => {
    const [start, end] = [starts[row], starts[row + 1]];
    const indices = steps.slice(start, end);
    for (let at = 1; at < indices.length; at++) indices[at] += indices[at - 1];
    const known = values.slice(start, end).map((value) => value ?? NaN);
    return { start, indices, values: Float64Array.from(known) };
  };
}
