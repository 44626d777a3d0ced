// Makes elements. Users' text is only ever set as text.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  return fill(node, children);
}

// A long list is too many arguments for one call.
export function fill(node, children) {
  node.replaceChildren();
  for (const child of children) if (child) node.append(child);
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS(byId("scatter").namespaceURI, tag), attributes, children);

export const option = (value, text) => html("option", { value }, text);

// Where it has too little room, a long name keeps its end.
export function nameTag(name, ...before) {
  const letters = [...name];
  const cut = letters.length > 10 ? -Math.min(Math.floor(letters.length / 3), 7) : letters.length;
  const parts = [letters.slice(0, cut), letters.slice(cut)].map((part) =>
    html("span", {}, part.join("")),
  );
  return html("span", { class: "name", title: name }, ...before, ...parts);
}

export function say(id, ...sentences) {
  byId(id).textContent = sentences.filter(Boolean).join(" ");
}
