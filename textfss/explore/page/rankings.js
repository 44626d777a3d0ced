// Shows the table of features, and the panel on the current term.

function rankingsPanel(onTick) {
  const table = byId("rankings");
  const rankBy = (method) => (feature) => method.ranks[feature]?.[0];
  const classOf = (feature) => data.features[feature].class;
  const boxes = data.features.map((_, feature) =>
    html("input", { type: "checkbox", tabindex: -1, "aria-label": nameOf(feature) }));
  const columns = [
    { title: "✓", label: "ticked", key: (feature) => (boxes[feature].checked ? 0 : 1) },
    { title: data.isText ? "term" : "column", key: nameOf },
    data.isText
      ? { title: "class", key: classOf }
      : { title: "type", key: (feature) => data.features[feature].type },
    ...data.methods.map((method) => ({ title: method.name, key: rankBy(method), class: "number" })),
  ];
  const rows = data.features.map(row);
  let sorting = { column: 3, direction: 1 };
  let order = [];
  let shown = [];
  let current = null;

  function row(details, feature) {
    const kind = data.isText ? [classKey(details.class), data.classes[details.class]] : [details.type];
    const ranks = data.methods.map(({ ranks }) => ranks[feature]).map((rank) =>
      html("td", { class: "number" },
        ...(rank ? [whole(rank[0]), html("small", {}, brief(rank[1]))] : ["–", html("small")])));
    boxes[feature].addEventListener("change", () => onTick(feature, boxes[feature].checked));
    boxes[feature].addEventListener("focus", () => makeCurrent(feature));
    return html("tr", { onclick: () => boxes[feature].focus() },
      html("td", {}, boxes[feature]),
      html("th", { class: "name", scope: "row", title: details.name }, nameOf(feature)),
      html("td", { class: "name" }, ...kind),
      ...ranks);
  }

  // Only the current row is a stop for Tab. The arrow keys reach the others.
  function makeCurrent(feature) {
    for (const [at, isCurrent] of [[current ?? feature, false], [feature, true]]) {
      boxes[at].tabIndex = isCurrent ? 0 : -1;
      rows[at].classList.toggle("current", isCurrent);
    }
    current = feature;
    if (data.isText) showTerm(feature);
  }

  function sort() {
    const { key } = columns[sorting.column];
    const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b) : a - b);
    const ranked = [...rows.keys()].filter((feature) => key(feature) !== undefined);
    order = [
      ...ranked.sort((a, b) => sorting.direction * compare(key(a), key(b))),
      ...[...rows.keys()].filter((feature) => key(feature) === undefined),
    ];
    table.querySelectorAll("thead th").forEach((cell, column) => {
      const direction = sorting.direction > 0 ? "ascending" : "descending";
      cell.setAttribute("aria-sort", column === sorting.column ? direction : "none");
    });
    filter();
  }

  function filter() {
    const wanted = byId("search").value.trim().toLowerCase();
    shown = order.filter((feature) => {
      const { name, word } = data.features[feature];
      const texts = [name, word, data.classes[classOf(feature)]];
      return texts.some((text) => text?.toLowerCase().includes(wanted));
    });
    table.tBodies[0].replaceChildren(...shown.map((feature) => rows[feature]));
    byId("scroller").scrollTop = 0;
    const all = counted(data.width, data.isText ? "term" : "column");
    const listed = rows.length < data.width ? `the best ${whole(rows.length)} of ${all}` : `all ${all}`;
    byId("listed").textContent = wanted ? `${whole(shown.length)} found among ${listed}.` : `Lists ${listed}.`;
    if (shown.length && !shown.includes(current)) makeCurrent(shown[0]);
  }

  function sortBy(column) {
    sorting = { column, direction: sorting.column === column ? -sorting.direction : 1 };
    sort();
  }

  table.tHead.append(html("tr", {}, ...columns.map((heading, column) =>
    html("th", { scope: "col", class: heading.class ?? "" },
      html("button", {
        type: "button",
        "aria-label": `Sort by ${heading.label ?? heading.title}`,
        onclick: () => sortBy(column),
      }, heading.title)))));
  table.tBodies[0].addEventListener("keydown", (event) => {
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 15, PageUp: -15, End: 1e9, Home: -1e9 };
    if (!(event.key in steps)) return;
    event.preventDefault();
    const at = Math.max(0, Math.min(shown.indexOf(current) + steps[event.key], shown.length - 1));
    boxes[shown[at]].focus();
  });
  byId("search").addEventListener("input", filter);
  const searches = data.methods.filter((method) => method.isSearch).map((method) => method.name);
  byId("rankings-note").textContent =
    "Rank 1 is the best. ↑ and ↓ move between rows, and Space ticks." +
    (searches.length ? ` A search (${searches.join(", ")}) ranks only its own subset.` : "");
  sort();
  const showScores = () => table.classList.toggle("ranks-only", !byId("show-scores").checked);
  byId("show-scores").addEventListener("change", showScores);
  byId("show-scores").checked = table.offsetWidth <= byId("scroller").offsetWidth;
  showScores();

  return (selection) => rows.forEach((tableRow, feature) => {
    boxes[feature].checked = selection.includes(feature);
    tableRow.classList.toggle("ticked", boxes[feature].checked);
  });
}

function showTerm(feature) {
  const term = data.features[feature];
  const shareOf = ([number, count]) => count / data.sizes[number];
  byId("term").hidden = false;
  byId("term-title").textContent =
    `“${term.word}” (stem “${term.name}”) is in ${counted(term.docs, "document")}`;
  byId("counts").replaceChildren(...term.counts.map(([number, count]) => {
    const bar = html("span", { class: "bar" });
    bar.style.width = `${(100 * shareOf([number, count])) / (shareOf(term.counts[0]) || 1)}%`;
    bar.style.background = colourOf(number);
    return html("div", {},
      html("span", { class: "name" }, data.classes[number]),
      bar,
      html("span", {}, `${whole(count)} of ${whole(data.sizes[number])}`));
  }));
  const passages = (term.passages ?? []).map(({ id, label, text: [before, use, after] }) =>
    html("blockquote", {}, before, html("mark", {}, use), after,
      html("footer", {}, [label, id].filter(Boolean).join(" · "))));
  const why = term.passages ? "No passage was found." : "For passages, explore the text itself.";
  byId("passages").replaceChildren(...(passages.length ? passages : [html("p", { class: "note" }, why)]));
}
