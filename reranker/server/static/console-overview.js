// What the index holds, and what the last run left out.

import { call, element, facetName, moment, number } from "./admin.js";
import {
  address,
  barChart,
  box,
  card,
  link,
  pageAddress,
  quiet,
  rows,
  sized,
  text,
  tiles,
} from "./console-parts.js";

const OUTCOMES = ["indexed", "unchanged", "skipped", "failed"];

function lastRun(run) {
  if (!run) return card(text("run"), quiet(text("run.none")));
  const legend = (name) =>
    element(
      "li",
      {},
      element("span", { className: `dot ${name}` }),
      text(`run.${name}`),
      element("strong", {}, number(run[name])),
    );
  const reasons = [
    ...new Set([...run.left_out.map(({ reason }) => reason), ...Object.keys(run.skip_reasons)]),
  ];
  function leftOut(reason) {
    const examples = run.left_out.filter((one) => one.reason === reason);
    const count = run.skip_reasons[reason];
    const outcome = element(
      "span",
      { className: count ? "count" : "count problem" },
      count ? `${text("run.skipped")} ${number(count)}` : text("run.failed"),
    );
    return [[element("span", { lang: "en" }, reason), examples.map(({ url }) => address(url))], outcome];
  }
  return card(
    text("run"),
    quiet(`${moment(run.finished)} · ${run.inputs.join(", ")}`),
    box(
      "stack",
      OUTCOMES.filter((name) => run[name]).map((name) => sized(name, "width", run[name] / run.read)),
    ),
    element("ul", { className: "legend" }, OUTCOMES.map(legend), run.removed > 0 && legend("removed")),
    reasons.length > 0 && element("h3", {}, text("run.left_out")),
    rows(reasons, leftOut, text("run.complete")),
  );
}

export async function overview() {
  const { total, facets, last_run: run, corrections, rules, settings } = await call("overview");
  const chart = (facet) =>
    card(
      facetName(facet),
      barChart(facet, facets[facet] ?? {}, (label) => pageAddress("", { [facet]: label })),
    );
  return {
    tools: total > 0 && link("#groups", text("overview.start"), "button primary"),
    body: [
      tiles(
        [text("pages"), total],
        [text("corrections"), corrections, "#history"],
        [text("rule_count"), rules, "#rules"],
        [text("settings"), settings, "#tuning"],
      ),
      box("grid three", ["genre", "topic", "site"].map(chart)),
      lastRun(run),
    ],
  };
}
