// Plots a criterion against the classifier's accuracy, with a point for each subset tried.

function agreementPanel(onChoose) {
  const { subsets, accuracies, criteria, learner, majority } = data.tried;
  const [plot, select] = ["agreement", "criterion"].map(byId);
  const numbers = new Map(subsets.map((subset, number) => [keyOf(subset), number]));
  const names = (number) => subsets[number].map(nameOf).join(", ");
  const criterion = () => criteria[select.selectedIndex];
  const finite = () => [...subsets.keys()].filter((number) => criterion().merits[number] !== null);
  let chosen;

  function draw() {
    const { name, merits, pick } = criterion();
    const axis = (title, values, format) =>
      ({ title, format, low: Math.min(...values), high: Math.max(...values) });
    const across = axis(name, finite().map((number) => merits[number]));
    const up = axis(`accuracy of ${learner}`, accuracies, (share) => `${brief(100 * share)}%`);
    const { x, y, share } = frame(plot, across, up);
    const at = (number) =>
      ({ cx: x(share(across, merits[number])), cy: y(share(up, accuracies[number])) });
    for (const number of finite()) {
      plot.append(svg("circle",
        { ...at(number), r: 4, class: "tried", onclick: () => onChoose(subsets[number]) },
        svg("title", {}, names(number))));
    }
    plot.append(svg("circle", { ...at(pick), r: 9, class: "ring" }));
    if (chosen === undefined) {
      byId("subset").textContent = "The ticked features are not among the subsets tried.";
      return;
    }
    plot.append(svg("circle", { ...at(chosen), r: 6, class: "chosen" }));
    byId("subset").textContent = `Accuracy ${percent(accuracies[chosen])} ` +
      `(the majority class: ${percent(majority)}) and ${name} ${brief(merits[chosen])}, on ${short(names(chosen), 160)}`;
  }

  plot.addEventListener("keydown", (event) => {
    const { merits } = criterion();
    const moves = {
      ArrowRight: [merits, 1], ArrowLeft: [merits, -1], ArrowUp: [accuracies, 1], ArrowDown: [accuracies, -1],
      End: [accuracies, 1e9], Home: [accuracies, -1e9],
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const [values, step] = moves[event.key];
    const order = finite().sort((a, b) => values[a] - values[b]);
    const next = order.indexOf(chosen ?? criterion().pick) + step;
    onChoose(subsets[order[Math.max(0, Math.min(next, order.length - 1))]]);
  });
  select.append(...criteria.map(({ name, spearman }) => option(name, `${name} (ρ ${brief(spearman)})`)));
  select.addEventListener("change", draw);
  byId("agreement-note").textContent = `${counted(subsets.length, "precomputed subset")}: the methods’ own,
    and others from the best ${data.sample.mixed} features, judged on the scatter plot’s
    ${counted(data.sample.y.length, "row")}. Click a point, or use the arrow keys. The ring is the
    criterion’s choice, and ρ is Spearman’s correlation. Guessing the majority class gets
    ${percent(majority)}. The rankings have seen these rows, so the
    accuracy flatters; textfss evaluate gives a fair one. ${data.warning ?? ""}`;

  return (selection) => {
    chosen = numbers.get(keyOf(selection));
    draw();
  };
}
