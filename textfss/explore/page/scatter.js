// Plots the sample of rows on the selection's axes. Trees are looked up, never worked out here.

function scatterPanel() {
  const { sample } = data;
  const [plot, across, up] = ["scatter", "across", "up"].map(byId);
  const MAX_KEYS = 42;
  let selection = [];
  let singled = null;

  function axisOf(value, view) {
    if (value === "class") return sample.classAxis;
    return value.startsWith("axis") ? view.axes[Number(value.slice(4))] : sample.axes[Number(value)];
  }

  // Returns the selection's own tree, or else that of the features on the axes.
  function treeToDraw() {
    const selectionView = data.views[keyOf(selection)];
    const onAxes = [...new Set([across.value, up.value])].filter((value) => value !== "class");
    return selectionView ? [selectionView, true] : [data.views[keyOf(onAxes.map(Number))], false];
  }

  function draw() {
    if (!selection.length) {
      plot.replaceChildren();
      byId("scatter-note").textContent = "Tick a feature, or take a method’s subset.";
      return;
    }
    const [view, isOfSelection] = treeToDraw();
    const axes = [across, up].map((select) => axisOf(select.value, view));
    const place = frame(plot, ...axes);
    const [xs, ys] = [place.x, place.y].map((to, at) =>
      unpacked(axes[at].places).map((value) => to(value / 0xffff).toFixed(1)));
    const spot = (row) => `${xs[row]} ${ys[row]}`;
    if (view && byId("show-tree").checked) {
      const edges = { within: "", between: "" };
      unpacked(view.parents).forEach((parent, row) => {
        const kind = sample.y[row] === sample.y[parent] ? "within" : "between";
        if (row !== parent) edges[kind] += `M${spot(row)}L${spot(parent)}`;
      });
      plot.append(...Object.entries(edges).map(([kind, d]) => svg("path", { class: kind, d })));
    }
    const rowsAtSpot = new Map();
    sample.y.forEach((number, row) => {
      const isDimmed = singled !== null && singled !== number;
      plot.append(marker(number, {
        class: isDimmed ? "row dimmed" : "row",
        transform: `translate(${spot(row)})`,
      }));
      rowsAtSpot.set(spot(row), (rowsAtSpot.get(spot(row)) ?? 0) + 1);
    });
    byId("scatter-note").textContent = caption(view, isOfSelection, Math.max(...rowsAtSpot.values()));
  }

  function caption(view, isOfSelection, mostAtSpot) {
    const rows = sample.y.length;
    const parts = [
      rows < data.rows ? `A sample of ${whole(rows)} of the ${whole(data.rows)} rows.` : `All ${whole(rows)} rows.`,
      mostAtSpot > rows / 10 && mostAtSpot > 1 ? `${whole(mostAtSpot)} of them lie on one spot.` : "",
    ];
    if ([across, up].some(({ value }) => axisOf(value, view).levels.length)) {
      parts.push("Rows in one category are spread out.");
    }
    if (!isOfSelection) {
      parts.push(`This selection has no precomputed tree. The page holds those of the methods’ subsets,
        the subsets tried, and all pairs of the best ${sample.paired} features.`);
    }
    if (view) {
      const whose = isOfSelection ? `on the ${counted(selection.length, "ticked feature")}` : "of the two axes alone";
      parts.push(`In the tree ${whose}, ${whole(view.crossings)} of ${counted(rows - 1, "edge")} join two
        classes, and are dark.`);
    }
    if (!isOfSelection) parts.push("Add --plot tree.png to the command to draw this selection’s tree.");
    return parts.join(" ");
  }

  function singleOut(number) {
    singled = singled === number ? null : number;
    keys.forEach((key, at) => key.setAttribute("aria-pressed", at === singled));
    draw();
  }

  const keys = sample.classes.slice(0, MAX_KEYS).map((name, number) =>
    html("button", { type: "button", "aria-pressed": false, onclick: () => singleOut(number) },
      classKey(number), short(name, 30)));
  const unnamed = sample.classes.length - keys.length;
  byId("legend").append(...keys, unnamed ? ` and ${whole(unnamed)} more` : "");
  for (const control of [across, up, byId("show-tree")]) control.addEventListener("change", draw);

  return (features) => {
    selection = features;
    const principal = data.views[keyOf(selection)]?.axes ?? [];
    [across, up].forEach((select, at) => {
      select.replaceChildren(
        ...principal.map((axis, number) => option(`axis${number}`, axis.title)),
        ...selection.map((feature) => option(feature, nameOf(feature))),
        option("class", "class"));
      select.selectedIndex = Math.min(at, select.length - 1);
    });
    draw();
  };
}
