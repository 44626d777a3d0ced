// Shows the selection, and the command that makes it. Python has quoted every piece.

import { data } from "./data.js";
import { byId, fill, html, say } from "./dom.js";
import { argumentOf } from "./features.js";
import { FEATURE } from "./format.js";
import { methodOffers } from "./offers.js";
import { state, watch } from "./state.js";

function commandLine() {
  const offer = methodOffers.find(({ title }) => title === state.taken);
  const choice = offer?.words || state.selection.map(argumentOf).join(" ");
  const line = ["textfss select", data.command.source, choice, "-o selected.tfss"]
    .filter(Boolean)
    .join(" ");
  return byId("for-make").checked ? line.split("$").join("$$") : line;
}

function showCommand() {
  const { length } = state.selection;
  const line = length ? commandLine() : `Tick a ${FEATURE}, or take a subset.`;
  // Each word is a box, or a line could break within an option.
  fill(
    byId("command"),
    line.split(/( )/).map((word) => (word.trim() ? html("span", {}, word) : word)),
  );
  byId("copy").disabled = !length;
  say("copied");
}

async function copyCommand() {
  try {
    await navigator.clipboard.writeText(commandLine());
    say("copied", "Copied.");
  } catch {
    getSelection().selectAllChildren(byId("command"));
    say("copied", "It is selected: press Ctrl+C.");
  }
}

export function commandPanel() {
  const { folder, note } = data.command;
  fill(byId("folder"), [
    folder && "Run it in ",
    folder && html("code", {}, folder),
    folder && note && ". ",
    note,
  ]);
  byId("for-make").addEventListener("change", showCommand);
  byId("copy").addEventListener("click", copyCommand);
  watch(["selection", "taken"], showCommand);
}
