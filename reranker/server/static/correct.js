// The control on each hit that corrects its labels.

import {
  ask,
  call,
  change,
  complain,
  element,
  facetName,
  isSignedIn,
  labelName,
  randomId,
  report,
  savedPhrase,
  say,
  undoButton,
} from "./admin.js";

const dialog = document.querySelector("#correction");
const LAST_CHANGE = "genrefacet-last-change";

let latest; // the hit whose button was pressed last; on a slow line, an earlier one gives way
let working = 0;
let saved; // what to say once the page is drawn again

function field(facet, labels, { value = "", source } = {}) {
  const values = labels.includes(value) ? labels : [value, ...labels];
  const options = values.map((one) => new Option(labelName(facet, one), one, false, one === value));
  const origin = element("span", { className: "count" }, source && say(`admin.source.${source}`));
  return element("label", {}, facetName(facet), element("select", { name: facet }, options), origin);
}

async function correct(hit) {
  const mine = (latest = Symbol());
  // The page may be older than the log, so the labels that it shows are not the ones to compare.
  const [{ facets }, { labels: before, seen }] = await Promise.all([
    call("facets"),
    call(`labels?page=${hit.dataset.page}`),
  ]);
  if (mine !== latest) return;
  const title = hit.querySelector(".title").textContent;
  dialog.querySelector(".subject").textContent = title;
  dialog
    .querySelector(".fields")
    .replaceChildren(...Object.entries(facets).map(([facet, labels]) => field(facet, labels, before[facet])));
  if (!(await ask(dialog))) return;
  const changed = [...new FormData(dialog.querySelector("form"))].filter(
    ([facet, value]) => value !== (before[facet]?.value ?? ""),
  );
  if (!changed.length) return report(say("admin.unchanged"));
  report(say("admin.saving", { n: 1 }));
  try {
    const body = {
      pages: [hit.dataset.page],
      labels: Object.fromEntries(changed),
      seen,
      request_id: randomId(),
    };
    const outcome = await change("labels", body);
    saved = { phrase: savedPhrase(outcome), change: outcome.change };
    tell(saved);
  } catch (error) {
    report();
    throw new Error(say("admin.not_saved", { page: title, reason: error.message }));
  }
}

function tell({ phrase, change: made }) {
  report(
    phrase,
    made &&
      undoButton(made, ({ applied }) => redraw({ phrase: say(applied ? "admin.undone" : "admin.pending") })),
  );
}

// Groups and counts change with a label, so the server draws the page again. Not while that would
// close a dialog or wipe a failure, though.
function redraw(outcome) {
  if (working || document.querySelector("#status .failure")) return tell(outcome);
  report();
  sessionStorage.setItem(LAST_CHANGE, JSON.stringify(outcome));
  location.reload();
}

async function onclick({ target }) {
  working += 1;
  await correct(target.closest(".hit")).catch(complain);
  working -= 1;
  if (saved && !working) {
    redraw(saved);
    saved = null;
  }
}

// Visitors get the same page as admins, and have no use for these.
for (const part of document.querySelectorAll(".correct, .origin, .label-all")) part.hidden = !isSignedIn();
for (const button of document.querySelectorAll(".correct")) button.addEventListener("click", onclick);

const last = JSON.parse(sessionStorage.getItem(LAST_CHANGE));
sessionStorage.removeItem(LAST_CHANGE);
if (last) tell(last);
