// The control on each hit that corrects its labels.

import { ask, call, element, facetName, labelName, report, say } from "./admin.js";

const dialog = document.querySelector("#correction");
const LAST_CHANGE = "genrefacet-last-change";

function field(facet, labels, current = "") {
  const values = labels.includes(current) ? labels : [current, ...labels];
  const options = values.map(
    (value) => new Option(labelName(facet, value), value, false, value === current),
  );
  return element("label", {}, facetName(facet), element("select", { name: facet }, ...options));
}

async function correct(hit) {
  const before = JSON.parse(hit.dataset.labels);
  const facets = Object.entries((await call("facets")).facets);
  const fields = facets.map(([facet, labels]) => field(facet, labels, before[facet]));
  dialog.querySelector(".subject").textContent = hit.querySelector(".title").textContent;
  dialog.querySelector(".fields").replaceChildren(...fields);
  if (!(await ask(dialog))) return;
  const changed = [...new FormData(dialog.querySelector("form"))].filter(
    ([facet, value]) => value !== (before[facet] ?? ""),
  );
  if (!changed.length) return;
  const labels = Object.fromEntries(changed);
  const { change, applied } = await call("labels", { pages: [hit.dataset.page], labels });
  reloadSaying(applied ? "admin.saved" : "admin.pending", change);
}

async function undo(change) {
  const { applied } = await call("undo", { change });
  reloadSaying(applied ? "admin.undone" : "admin.pending");
}

// Groups and counts change with a label, so the server draws the page again.
function reloadSaying(phrase, change) {
  sessionStorage.setItem(LAST_CHANGE, JSON.stringify({ phrase, change }));
  location.reload();
}

for (const button of document.querySelectorAll(".correct")) {
  button.hidden = false;
  button.addEventListener("click", () => correct(button.closest(".hit")).catch(report));
}

const last = JSON.parse(sessionStorage.getItem(LAST_CHANGE));
sessionStorage.removeItem(LAST_CHANGE);
if (last) {
  const onclick = () => undo(last.change).catch(report);
  report(say(last.phrase), last.change ? element("button", { onclick }, say("admin.undo")) : "");
}
