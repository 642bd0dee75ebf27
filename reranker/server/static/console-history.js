// Who changed what, with undo, and teaching the models from the corrections.

import {
  call,
  change,
  complain,
  element,
  facetName,
  labelName,
  moment,
  report,
  say,
  undoButton,
} from "./admin.js";
import {
  box,
  button,
  card,
  fill,
  groupWords,
  link,
  pageAddress,
  percent,
  quiet,
  readable,
  rows,
  sized,
  text,
} from "./console-parts.js";
import { settingWords } from "./console-tuning.js";

const CHANGES_AT_ONCE = 50;
const NAMED = 3;
const TOO_FEW = /^Retraining needs/;

function some(words, separator = ", ") {
  const distinct = [...new Set(words)];
  return distinct.slice(0, NAMED).join(separator) + (distinct.length > NAMED ? `${separator}…` : "");
}

const isConfirmation = ({ from, to }) => from === to;

/** The key of the words for what was done. */
function verb({ action, edits, pages, tuning }) {
  if (action === "tune") {
    const kinds = new Set(tuning.map(({ kind, removed }) => (removed ? "untune" : kind)));
    return kinds.size === 1 ? [...kinds][0] : "tune";
  }
  if (action === "rule add" && edits[0].pattern.startsWith("group:")) return "group";
  return action === "set" && pages === 1 && edits.every(isConfirmation) ? "confirm" : action;
}

function subject({ action, edits, pages, note, target, tuning, what }) {
  if (target) return text("history.change", { n: target });
  if (tuning.length) return some(tuning.map(settingWords), "; ");
  const [, facet, before, after] = note.match(/^(\S+) from .* (\d+%) → (\d+%)$/) ?? [];
  if (action === "retrain" && facet)
    return text("history.retrained", { facet: facetName(facet), before, after });
  if (action === "predict") return "";
  if (pages > 1 && /^query \S/.test(note))
    return text("history.query", { n: pages, query: note.slice("query ".length) });
  if (pages > 1) return text("page_count", { n: pages }) + (note && ` (${note})`);
  return groupWords(note) || some(edits.map(({ url, pattern }) => pattern ?? readable(url))) || what;
}

function moves({ edits }) {
  return [...new Set(edits.map(({ facet }) => facet))].map((facet) => {
    const own = edits.filter((edit) => edit.facet === facet);
    const labels = (side) => some(own.map((edit) => labelName(facet, edit[side])));
    const moved = own.some((edit) => edit.from && !isConfirmation(edit));
    return say("chip", {
      facet: facetName(facet),
      value: moved ? `${labels("from")} → ${labels("to")}` : labels("to"),
    });
  });
}

function retraining(redraw) {
  const outcome = box("column tight");

  function accuracy([facet, { corrections, accuracy_before: before, accuracy_after: after, adopted }]) {
    const heading = element(
      "h3",
      {},
      facetName(facet),
      " ",
      element("span", { className: "count" }, text("retrain.corrections", { n: corrections })),
    );
    if (before === null) return [heading, quiet(text("retrain.too_few"))];
    const bar = (name, share) =>
      element(
        "li",
        { className: name },
        element("span", {}, text(`retrain.${name}`)),
        box("track", sized("fill", "width", share)),
        element("span", { className: "count" }, percent(share)),
      );
    return [
      heading,
      element("ol", { className: "bars" }, bar("before", before), bar("after", after)),
      quiet(text(adopted ? "retrain.adopted" : "retrain.worse")),
    ];
  }

  async function predict() {
    report(text("retrain.predicted", await change("predict", {})));
    await redraw();
  }

  async function retrain() {
    fill(outcome, quiet(text("retrain.working")));
    const answer = await change("retrain", {}).catch((error) => {
      fill(outcome);
      if (!TOO_FEW.test(error.message)) throw error;
    });
    if (!answer)
      return fill(outcome, quiet(text("retrain.needs")), link(pageAddress("review"), text("retrain.review")));
    const results = Object.entries(answer);
    fill(
      outcome,
      results.map(accuracy),
      results.some(([, { adopted }]) => adopted) && button(text("retrain.predict"), predict, "primary"),
    );
    await redraw();
  }

  return card(text("retrain"), quiet(text("retrain.help")), button(text("retrain.run"), retrain), outcome);
}

export async function history() {
  const list = box("");
  let size = CHANGES_AT_ONCE;

  function row(event, _, events) {
    const { change: made, action, undone, target } = event;
    const redone = events.some((later) => later.change > made && later.target === target);
    const canUndo = !undone && !["retrain", "predict", "redo"].includes(action) && !(target && redone);
    const then = () => (report(say(target ? "admin.saved" : "admin.undone")), redraw().catch(complain));
    const what = element(
      "p",
      { className: undone ? "undone" : "" },
      element("strong", {}, text(`action.${verb(event)}`)),
      " ",
      element("bdi", {}, subject(event)),
    );
    const about = element(
      "p",
      { className: "details" },
      [`#${made}`, event.who, moment(event.when), ...moves(event)].map((words) => element("bdi", {}, words)),
    );
    return [
      [what, about],
      canUndo
        ? undoButton(made, then, target ? text("history.redo") : undefined)
        : undone && element("span", { className: "count" }, text("history.undone")),
    ];
  }

  async function redraw() {
    const { changes } = await call(`history?size=${size}`);
    const more =
      changes.length === size &&
      button(text("history.more"), () => ((size += CHANGES_AT_ONCE), redraw()), "centred");
    fill(list, rows(changes, row, text("history.none")), more);
  }

  await redraw();
  return { body: box("grid aside", card(text("history.changes"), list), retraining(redraw)) };
}
