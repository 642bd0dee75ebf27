// The review queue: one page at a time, one key a decision.

import { call, element, facetName, labelName, report, say, signOut } from "./admin.js";

const LABEL_KEYS = "1234567890abcdefghijklmnpqrtvwxz"; // all but y, s, o and u
const part = (id) => document.getElementById(id);
const address = new URL(location);
const facet = address.searchParams.get("facet") ?? "genre";

let labels = [];
let queue = [];
const decisions = []; // {item, label, change}, oldest first; a skipped page has no label
let requests = Promise.resolve();

// The next page shows at once, while the server is told of each decision in order.
function inTurn(work) {
  requests = requests.then(work).catch(report);
}

function labelButton(label, position) {
  const [item] = queue;
  const key = LABEL_KEYS[position];
  const className = [item.label, item.runner_up].includes(label) ? "likely" : "";
  const hint = key ? element("kbd", {}, key) : "";
  const onclick = () => decide(label);
  return element("button", { className, onclick }, hint, " ", labelName(facet, label));
}

function show() {
  const [item] = queue;
  part("reviewed").textContent = decisions.filter((decision) => decision.label).length;
  part("undo").disabled = !decisions.length;
  part("item").hidden = !item;
  if (!item) return;
  part("done").hidden = true;
  part("title").textContent = item.title || item.url;
  part("url").textContent = item.url;
  part("excerpt").textContent = item.excerpt;
  part("guess").textContent = labelName(facet, item.label);
  part("confidence").textContent = `${Math.round(item.confidence * 100)}%`;
  part("open").hidden = !item.link;
  part("open").href = item.link ?? "";
  part("labels").replaceChildren(...labels.map(labelButton));
}

async function refill() {
  if (queue.length) return;
  const skipped = decisions.filter(({ label }) => !label).map(({ item }) => ["skip", item.id]);
  const answer = await call(`review?${new URLSearchParams([["facet", facet], ...skipped])}`);
  if (!queue.length) queue = answer.pages; // unless an undo has put a page back meanwhile
  part("done").hidden = queue.length > 0;
  show();
}

async function save(decision) {
  const { item, label } = decision;
  try {
    const outcome = await call("labels", { pages: [item.id], labels: { [facet]: label } });
    decision.change = outcome.change;
    const saved = say(outcome.applied ? "admin.saved" : "admin.pending");
    report(`${item.title || item.url} → ${labelName(facet, label)}. ${saved}`);
  } catch (error) {
    putBack(decision);
    throw error;
  }
}

function putBack(decision) {
  if (!decisions.includes(decision)) return;
  decisions.splice(decisions.indexOf(decision), 1);
  queue.unshift(decision.item);
  show();
}

function decide(label) {
  if (!queue.length) return;
  const decision = { item: queue.shift(), label };
  decisions.push(decision);
  show();
  if (label) inTurn(() => save(decision));
  inTurn(refill);
}

function undo() {
  const decision = decisions.at(-1);
  if (!decision) return;
  putBack(decision);
  inTurn(async () => {
    if (decision.change) await call("undo", { change: decision.change });
    report(say("admin.undone"));
  });
}

async function start() {
  const { facets } = await call("facets");
  labels = facets[facet] ?? [];
  for (const name of Object.keys(facets)) {
    part("facet").add(new Option(facetName(name), name, false, name === facet));
  }
  part("facet").hidden = false;
  await refill();
}

const commands = {
  y: () => decide(queue[0]?.label),
  s: () => decide(),
  o: () => queue.length && !part("open").hidden && part("open").click(),
  u: undo,
};
part("confirm").onclick = commands.y;
part("skip").onclick = commands.s;
part("undo").onclick = commands.u;
part("sign-out").onclick = () => {
  signOut();
  location.reload();
};
part("facet").onchange = (event) => {
  address.searchParams.set("facet", event.target.value);
  inTurn(() => location.assign(address));
};

document.addEventListener("keydown", (event) => {
  // A key held down must not label a run of pages that nobody has looked at.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key.length !== 1 || event.target.closest("input, select, dialog")) return;
  const label = labels[LABEL_KEYS.indexOf(event.key)];
  if (label) decide(label);
  else commands[event.key]?.();
});

inTurn(start);
