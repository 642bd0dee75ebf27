// What visitors searched for, and what they missed.

import { call, element, number, request } from "./admin.js";
import {
  barChart,
  box,
  button,
  card,
  download,
  parameterSelect,
  percent,
  quiet,
  rows,
  screenLink,
  sized,
  text,
  tiles,
} from "./console-parts.js";

const DAY_MS = 86_400_000;
const FEWEST_DAYS = 14;
const MOST_DAYS = 60;

function queryRow({ query, count }) {
  const step = (add, name) => screenLink("tuning", { q: query, add }, text(name), "button small");
  return [
    element("bdi", {}, query),
    element("span", { className: "count" }, number(count)),
    step("synonyms", "searches.synonym"),
    step("pin", "tuning.pin.do"),
  ];
}

function dayChart(counts) {
  const span = Math.ceil((Date.now() - Date.parse(Object.keys(counts).sort()[0])) / DAY_MS);
  const length = Math.min(Math.max(span, FEWEST_DAYS), MOST_DAYS);
  const days = Array.from({ length }, (_, at) =>
    new Date(Date.now() - (length - 1 - at) * DAY_MS).toISOString().slice(0, 10),
  );
  const most = Math.max(...Object.values(counts));
  const column = (day) =>
    element(
      "li",
      { title: `${day}: ${number(counts[day] ?? 0)}` },
      sized("fill", "height", (counts[day] ?? 0) / most),
    );
  const axis = [days[0], text("searches.most", { n: most }), days.at(-1)].map((words) =>
    element("span", { className: "count" }, words),
  );
  return [
    element("ol", { className: "days", role: "img", ariaLabel: text("searches.by_day") }, days.map(column)),
    box("axis", axis),
  ];
}

export async function searches(parameters) {
  const days = parameters.get("days") ? `days=${encodeURIComponent(parameters.get("days"))}` : "";
  const found = await call(`queries?${days}`);
  const periods = [
    ["", text("searches.all_days")],
    ...[1, 7, 30].map((n) => [String(n), text("searches.days", { n })]),
  ];
  const tools = parameterSelect("searches", parameters, "days", text("searches.period"), periods);
  const off =
    !found.logging &&
    box(
      "card notice",
      element("h2", {}, text("searches.off")),
      quiet(text("searches.off.help"), " ", element("code", {}, "genrefacet serve --log-queries")),
    );
  if (!found.searches)
    return { tools: !off && tools, body: off || box("card notice", quiet(text("searches.none"))) };

  async function erase() {
    if (!confirm(text("searches.erase.sure"))) return;
    await request("queries", "DELETE");
    dispatchEvent(new Event("hashchange"));
  }

  const list = (name) =>
    card(text(`searches.${name}`), rows(found[name], queryRow, text("searches.no_queries")));
  const ubi = (records) =>
    download(
      text(`searches.export.${records}`),
      `queries/ubi?records=${records}&${days}`,
      `ubi_${records}.jsonl`,
    );
  return {
    tools,
    body: [
      off,
      tiles(
        [text("searches.count"), found.searches],
        [text("searches.share_empty"), percent(found.empty_searches / found.searches)],
        [text("searches.clicks"), found.clicks],
      ),
      box(
        "grid two level",
        card(text("searches.by_day"), dayChart(found.searches_by_day)),
        card(text("searches.by_genre"), barChart("genre", found.clicks_by_genre)),
      ),
      box("grid two", box("column", list("empty"), list("partial"), list("unclicked")), list("popular")),
      box("actions", ubi("queries"), ubi("events"), button(text("searches.erase"), erase, "problem")),
    ],
  };
}
