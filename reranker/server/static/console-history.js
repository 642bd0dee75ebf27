// Who changed what, with undo, and teaching the models from the corrections.

import { call, change, complain, element, facetName, labelName, moment, report, say, undoButton } from "./admin.js";
import { box, button, card, fill, percent, quiet, readable, rows, sized, text } from "./console-parts.js";
import { settingWords } from "./console-tuning.js";

const CHANGES_AT_ONCE = 50;
const NAMED = 3;

function some(words) {
  const distinct = [...new Set(words)];
  return distinct.slice(0, NAMED).join(", ") + (distinct.length > NAMED ? ", …" : "");
}

function subject({ edits, pages, note, target, tuning }) {
  if (target) return text("history.change", { n: target });
  if (tuning.length) return some(tuning.map((one) => text(one.removed ? "history.removed" : "history.set", { kind: text(`kind.${one.kind}`), what: settingWords(one) })));
  if (pages > 1) return text("page_count", { n: pages }) + (note && ` (${note})`);
  const example = note.match(/^pages like (.*)/)?.[1];
  return example ? text("rules.like", { page: readable(example) }) : some(edits.map(({ url, pattern }) => pattern ?? readable(url))) || note;
}

function moves({ edits }) {
  return [...new Set(edits.map(({ facet }) => facet))].map((facet) => {
    const own = edits.filter((edit) => edit.facet === facet);
    const labels = (side) => some(own.map((edit) => labelName(facet, edit[side])));
    return say("chip", { facet: facetName(facet), value: own.some(({ from }) => from) ? `${labels("from")} → ${labels("to")}` : labels("to") });
  });
}

function retraining(redraw) {
  const outcome = box("column tight");

  function accuracy([facet, { corrections, accuracy_before: before, accuracy_after: after, adopted }]) {
    const heading = element("h3", {}, facetName(facet), " ", element("span", { className: "count" }, text("retrain.corrections", { n: corrections })));
    if (before === null) return [heading, quiet(text("retrain.too_few"))];
    const bar = (name, share) =>
      element("li", { className: name }, element("span", {}, text(`retrain.${name}`)), box("track", sized("fill", "width", share)), element("span", { className: "count" }, percent(share)));
    return [heading, element("ol", { className: "bars" }, bar("before", before), bar("after", after)), quiet(text(adopted ? "retrain.adopted" : "retrain.worse"))];
  }

  async function predict() {
    report(text("retrain.predicted", await change("predict", {})));
    await redraw();
  }

  async function retrain() {
    fill(outcome, quiet(text("retrain.working")));
    const results = Object.entries(await change("retrain", {}).finally(() => fill(outcome)));
    fill(outcome, results.map(accuracy), results.some(([, { adopted }]) => adopted) && button(text("retrain.predict"), predict, "primary"));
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
    const then = () => (report(say("admin.undone")), redraw().catch(complain));
    const what = element("p", { className: undone ? "undone" : "" }, element("strong", {}, text(`action.${action}`)), " ", element("bdi", {}, subject(event)));
    const about = element("p", { className: "details" }, [`#${made}`, event.who, moment(event.when), ...moves(event)].map((words) => element("bdi", {}, words)));
    return [[what, about], canUndo ? undoButton(made, then) : undone && element("span", { className: "count" }, text("history.undone"))];
  }

  async function redraw() {
    const { changes } = await call(`history?size=${size}`);
    const more = changes.length === size && button(text("history.more"), () => ((size += CHANGES_AT_ONCE), redraw()), "centred");
    fill(list, rows(changes, row, text("history.none")), more);
  }

  await redraw();
  return { body: box("grid aside", card(text("history.changes"), list), retraining(redraw)) };
}
