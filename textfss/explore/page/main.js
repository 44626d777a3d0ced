// Keeps the selection, which the panels share, and shows the command that makes it.

function start() {
  const offers = data.methods.flatMap((method) => method.offers.map((offer) => ({
    ...offer,
    title: `${method.name}: ${method.isSearch ? "its" : "best"} ${offer.features.length}`,
  })));
  let selection = [];
  let taken;

  const panels = [
    rankingsPanel((feature, isTicked) =>
      select(isTicked ? [...selection, feature] : selection.filter((other) => other !== feature))),
    scatterPanel(),
    agreementPanel((features) => select(features)),
    showCommand,
  ];

  function select(features, offer) {
    [selection, taken] = [features, offer];
    byId("offer").selectedIndex = offers.indexOf(offer) + 1;
    for (const show of panels) show(selection);
  }

  function showCommand() {
    const choice = taken?.arguments ?? selection.map((at) => data.features[at].argument).join(" ");
    const line = choice && [data.command.start, choice, data.command.end].join(" ");
    byId("command").value = byId("for-make").checked ? line.split("$").join("$$") : line;
    byId("copy").disabled = !line;
    byId("copied").textContent = data.command.note;
  }

  async function copy() {
    byId("command").select();
    try {
      await navigator.clipboard.writeText(byId("command").value);
      byId("copied").textContent = "Copied.";
    } catch {
      byId("copied").textContent = "It is selected: press Ctrl+C.";
    }
  }

  const take = (offer) => select(offer?.features ?? selection, offer);
  document.title = `${data.name} – textfss`;
  byId("name").textContent = data.name;
  byId("summary").textContent = `${counted(data.rows, data.isText ? "document" : "row")}, ` +
    `${counted(data.width, data.isText ? "term" : "column")}, ${whole(data.classes.length)} classes`;
  byId("offer").append(option("", "a method’s subset…"), ...offers.map(({ title }) => option(title, title)));
  byId("offer").addEventListener("change", () => take(offers[byId("offer").selectedIndex - 1]));
  byId("clear").addEventListener("click", () => select([]));
  byId("for-make").addEventListener("change", showCommand);
  byId("copy").addEventListener("click", copy);
  nomogramPanel();
  // Two terms alone leave most documents at the origin.
  take(offers.find((offer) => offer.features.length === (data.isText ? 20 : 2)) ?? offers[0]);
}

start();
