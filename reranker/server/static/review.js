// The review queue: one page at a time, one key a decision.
//
// The next page shows at once, but a decision counts only when the server has logged it. Until then
// it is kept in the tab and sent again after a reload, under an id that makes a repeat harmless.

import {
  call,
  change,
  complain,
  element,
  facetName,
  forgive,
  labelName,
  randomId,
  report,
  savedPhrase,
  say,
  signOut,
} from "./admin.js";

const LABEL_KEYS = "1234567890abcdefghijklmnpqrtvwxz"; // all but y, s, o and u
const SESSION = "genrefacet-review";
const FEWEST_AHEAD = 3;
const MOST_REMEMBERED = 200;
const DOUBLE_TAP_MS = 300;
const SURPRISE_MS = 700; // after a page has come back by itself, a key was still meant for the other
const SIGN_OUT_WAIT_MS = 4000;

const part = (id) => document.getElementById(id);
const asked = new URL(location).searchParams;
const facet = asked.get("facet") ?? "genre";

// A decision is {item, label, id, saved, change, undoing}. A skipped page has no label.
const session = JSON.parse(sessionStorage.getItem(SESSION)) ?? {
  reviewer: randomId(),
  decisions: [],
  earlier: 0,
};
const { decisions } = session;
const saving = new Map(); // decision to the promise of its request
let labels = [];
let queue = [];
let [fetching, exhausted] = [false, false];
let [undos, undosWanted] = [Promise.resolve(), 0];
let [decidedAt, surprisedAt] = [-Infinity, -Infinity];

const nameOf = (item) => item.title || item.url;

function remember() {
  while (decisions.length > MOST_REMEMBERED && decisions[0].saved) {
    decisions.shift();
    session.earlier += 1;
  }
  sessionStorage.setItem(
    SESSION,
    JSON.stringify({ ...session, decisions: decisions.filter(({ label }) => label) }),
  );
}

function show() {
  const [item] = queue;
  part("reviewed").textContent = session.earlier + decisions.filter(({ saved }) => saved).length;
  part("saving").textContent = saving.size ? say("admin.saving", { n: saving.size }) : "";
  part("undo").disabled = !decisions.length;
  part("item").hidden = !item;
  part("item").classList.toggle("waiting", undosWanted > 0);
  part("done").hidden = Boolean(item) || !exhausted || saving.size > 0;
  if (!item) return;
  part("title").textContent = nameOf(item);
  part("url").textContent = item.url;
  part("excerpt").textContent = item.excerpt;
  part("guess").textContent = labelName(facet, item.label);
  part("confidence").textContent = `${Math.round(item.confidence * 100)}%`;
  part("open").classList.toggle("absent", !item.link);
  part("open").href = item.link ?? "";
  labels.forEach((label, at) =>
    part("labels").children[at].classList.toggle("likely", [item.label, item.runner_up].includes(label)),
  );
}

function update() {
  remember();
  show();
}

async function refill() {
  if (fetching || queue.length > (exhausted ? 0 : FEWEST_AHEAD)) return;
  const known = () => [...queue, ...decisions.map(({ item }) => item)].filter((item) => item.facet === facet);
  const unlogged = [...queue, ...decisions.filter(({ saved }) => !saved).map(({ item }) => item)];
  const parameters = new URLSearchParams([
    ["facet", facet],
    ["reviewer", session.reviewer],
    ...unlogged.map(({ id }) => ["skip", id]),
  ]);
  for (const name of ["q", "site"]) if (asked.get(name)) parameters.set(name, asked.get(name));
  if (asked.get("label")) parameters.set("filter", `${facet}=${asked.get("label")}`);
  fetching = true;
  try {
    const { pages, seen } = await call(`review?${parameters}`);
    const ids = new Set(known().map(({ id }) => id));
    const fresh = pages.filter(({ id }) => !ids.has(id));
    queue.push(...fresh.map((page) => ({ ...page, seen })));
    exhausted = !fresh.length;
    forgive("queue");
  } catch (error) {
    complain(error, "queue");
  }
  fetching = false;
  show();
}

function forget(decision, { putBack }) {
  decisions.splice(decisions.indexOf(decision), 1);
  if (putBack && decision.item.facet === facet)
    queue = [decision.item, ...queue.filter(({ id }) => id !== decision.item.id)];
}

async function save(decision) {
  const { item, label, id } = decision;
  try {
    const outcome = await change("labels", {
      pages: [item.id],
      labels: { [item.facet]: label },
      seen: item.seen,
      request_id: id,
    });
    Object.assign(decision, { saved: true, change: outcome.change });
    forgive(item.id);
    report(`${savedPhrase(outcome)} ${labelName(item.facet, label)} · ${nameOf(item)}`);
  } catch (error) {
    const isSettled = [404, 409].includes(error.status); // the page is gone, or another admin was first
    item.failed = { label, id }; // it may have been logged all the same
    forget(decision, { putBack: !isSettled });
    if (!isSettled) surprisedAt = performance.now();
    complain(new Error(say("admin.not_saved", { page: nameOf(item), reason: error.message })), item.id);
  }
  saving.delete(decision);
  update();
}

function decide(label) {
  if (!queue.length || undosWanted || performance.now() - surprisedAt < SURPRISE_MS) return;
  const { failed, ...item } = queue.shift();
  const decision = { item, label, id: label && failed?.label === label ? failed.id : randomId() };
  decisions.push(decision);
  decidedAt = performance.now();
  if (label) saving.set(decision, save(decision));
  update();
  refill();
}

/** False if it failed. The decision then stays the last, so that trying again takes back the same. */
async function takeBack(decision) {
  await saving.get(decision);
  if (!decisions.includes(decision)) return false;
  try {
    decision.undoing = true;
    remember();
    if (decision.change) await change("undo", { change: decision.change, request_id: `undo-${decision.id}` });
    forget(decision, { putBack: true });
    forgive("undo");
    report(`${say("admin.undone")} ${nameOf(decision.item)}`);
    return true;
  } catch (error) {
    decision.undoing = false;
    if (error.status === 400) forget(decision, { putBack: true }); // someone else has undone it
    complain(
      new Error(say("admin.not_undone", { page: nameOf(decision.item), reason: error.message })),
      "undo",
    );
    return false;
  }
}

function undo() {
  if (undosWanted >= decisions.length) return;
  const before = undosWanted++ ? undos : Promise.resolve(true);
  show();
  undos = before.then(async (goOn) => {
    const done = goOn && decisions.length > 0 && (await takeBack(decisions.at(-1)));
    undosWanted -= 1;
    update();
    return done;
  });
}

let warned = false;

async function leave() {
  const timeUp = new Promise((resolve) => setTimeout(resolve, warned ? 0 : SIGN_OUT_WAIT_MS));
  const waitedFor = [...saving.keys()];
  await Promise.race([Promise.all([...saving.values(), undos]), timeUp]);
  const unsaved = waitedFor.filter(({ saved }) => !saved).length;
  if (unsaved && !warned) {
    warned = true;
    return complain(new Error(say("admin.unsaved", { n: unsaved })));
  }
  decisions.splice(0, Infinity, ...saving.keys());
  session.earlier = 0;
  remember();
  signOut();
}

/** The second click of a pair would fall on a page that nobody has seen. */
const once = (command) => (event) => {
  if (event.detail <= 1 && performance.now() - decidedAt > DOUBLE_TAP_MS) command();
};

function labelButton(label, position) {
  const hint = LABEL_KEYS[position] && element("kbd", {}, LABEL_KEYS[position]);
  return element("button", { onclick: once(() => decide(label)) }, hint, " ", labelName(facet, label));
}

async function start() {
  const { facets } = await call("facets");
  labels = facets[facet] ?? [];
  part("labels").replaceChildren(...labels.map(labelButton));
  for (const name of Object.keys(facets))
    part("facet").add(new Option(facetName(name), name, false, name === facet));
  for (const label of labels)
    part("label").add(new Option(labelName(facet, label), label, false, label === asked.get("label")));
  for (const decision of decisions.filter(({ saved }) => !saved)) saving.set(decision, save(decision));
  if (decisions.at(-1)?.undoing) undo();
  await refill();
}

const commands = {
  y: () => decide(queue[0]?.label),
  s: () => decide(),
  o: () => queue[0]?.link && part("open").click(),
  u: undo,
};
part("confirm").onclick = once(commands.y);
part("skip").onclick = once(commands.s);
part("undo").onclick = (event) => event.detail <= 1 && undo();
part("sign-out").onclick = leave;
part("facet").onchange = () => {
  part("label").value = "";
  part("narrow").submit();
};

document.addEventListener("keydown", (event) => {
  // A key held down must not label a run of pages that nobody has looked at.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key.length !== 1 || event.target.closest("input, select, dialog")) return;
  const label = labels[LABEL_KEYS.indexOf(event.key)];
  if (label) decide(label);
  else commands[event.key]?.();
});

document.querySelector(".tabs [aria-current]").scrollIntoView({ block: "nearest", inline: "center" });
start().catch(complain);
