// Scoring the search against the admin's own judgments.

import { call, element } from "./admin.js";
import {
  address,
  box,
  card,
  field,
  fill,
  form,
  input,
  quiet,
  screenLink,
  select,
  submit,
  text,
} from "./console-parts.js";

const MEASURES = ["first", "top3", "mrr", "ndcg"];
const SETTINGS = {
  "tuned=false": "untuned",
  "view=flat": "flat",
  "view=blend": "blend",
  "correct=false": "as_typed",
};
const MOST_LISTED = 200;
const ABSENT_LISTED = 5;
const EXAMPLE = '{"query": "opening hours", "relevant": ["https://example.org/contact.html"]}';

function table(headings, lines) {
  const row = (tag, cells) =>
    element(
      "tr",
      {},
      cells.map((cell) => element(tag, {}, cell)),
    );
  return element(
    "table",
    {},
    element("thead", {}, row("th", headings)),
    element(
      "tbody",
      {},
      lines.map((cells) => row("td", cells)),
    ),
  );
}

function verdict(found, otherName) {
  const { against } = found;
  const sides = [[text("judge.now"), found], ...(against ? [[otherName, against]] : [])];
  const gap = (row) => (against ? Math.abs(row.ndcg - row.against.ndcg) : 1 - row.mrr);
  const listed = found.by_query
    .filter(gap)
    .sort((one, other) => gap(other) - gap(one))
    .slice(0, MOST_LISTED);
  const rank = (side) => side.rank ?? ">10";
  const second = (row) =>
    element(
      "span",
      { className: row.against.ndcg > row.ndcg ? "better" : "problem" },
      `${rank(row.against)} ${row.against.ndcg > row.ndcg ? "▲" : "▼"}`,
    );
  const line = (row) => [
    screenLink("tuning", { q: row.query }, row.query),
    rank(row),
    ...(against ? [second(row)] : []),
  ];
  return [
    card(
      text("judge.scores", { n: found.queries }),
      table(
        [text("judge.setting"), ...MEASURES.map((name) => text(`judge.${name}`))],
        sides.map(([name, means]) => [name, ...MEASURES.map((measure) => means[measure].toFixed(3))]),
      ),
      against && quiet(text("judge.compared", { ...against, p: against.p.toPrecision(2) })),
      found.not_indexed > 0 &&
        element("p", { className: "problem" }, text("judge.not_indexed", { n: found.not_indexed })),
      found.not_indexed_pages.slice(0, ABSENT_LISTED).map(address),
      found.left_out.length > 0 && quiet(text("judge.left_out", { n: found.left_out.length })),
    ),
    listed.length > 0 &&
      card(
        text(against ? "judge.differences" : "judge.misses"),
        quiet(text("judge.ranks")),
        table([text("query"), ...sides.map(([name]) => name)], listed.map(line)),
      ),
  ];
}

/** The server works out a file's encoding, where a browser would take it for UTF-8. */
async function base64(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export async function judge() {
  const results = box("column");
  const nameOf = (setting) => text(`judge.${SETTINGS[setting]}`);

  async function run({ queries, qrels, against }) {
    const body = {
      queries: await base64(queries),
      qrels: (await base64(qrels)) || null,
      base64: true,
      against: against ? [against] : [],
    };
    fill(results, verdict(await call("judge", "POST", body), against && nameOf(against)));
  }

  const entry = form(
    "entry",
    run,
    field(text("judge.queries"), input("queries", { type: "file" })),
    field(text("judge.qrels"), input("qrels", { type: "file", required: false })),
    field(
      text("judge.against"),
      select("against", [
        ["", text("judge.alone")],
        ...Object.keys(SETTINGS).map((one) => [one, nameOf(one)]),
      ]),
    ),
    submit(text("judge.run")),
  );
  return {
    body: [card(text("judge.yours"), quiet(text("judge.help")), element("pre", {}, EXAMPLE), entry), results],
  };
}
