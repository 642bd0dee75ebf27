// Synonyms, pins, boosts and the groups' names, beside a search that shows their effect.

import { call, element, facetName, labelName, say } from "./admin.js";
import {
  address,
  box,
  button,
  card,
  chip,
  commit,
  field,
  fill,
  form,
  input,
  quiet,
  readable,
  rows,
  save,
  select,
  submit,
  text,
} from "./console-parts.js";

const MOST_LISTED = 100;
const LANGUAGES = [
  ["en", "English"],
  ["zh", "中文"],
];

function groupName(subject) {
  const [, facet, label] = subject.match(/^([^=/*?.]+)=(.*)/s) ?? [];
  return facet ? say("chip", { facet: facetName(facet), value: labelName(facet, label) }) : subject;
}

/** What a setting does, in the reader's language. */
export function settingWords({ kind, words, query, page, pattern, factor, group, name, lang }) {
  if (kind === "synonyms") return words;
  if (kind === "pin") return `${query} → ${readable(page)}`;
  if (kind === "boost") return `${groupName(pattern)}${factor ? ` × ${factor}` : ""}`;
  return `${groupName(group)}${name ? ` → ${name}` : ""}${lang ? ` (${new Map(LANGUAGES).get(lang)})` : ""}`;
}

function groupSelect(facets) {
  const options = (facet) =>
    facets[facet].map((label) => new Option(labelName(facet, label), `${facet}=${label}`));
  return element(
    "select",
    { name: "group" },
    Object.keys(facets).map((facet) => element("optgroup", { label: facetName(facet) }, options(facet))),
  );
}

function trialSearch(first, pinButton) {
  const results = box("trial-results");
  const query = input("q", { type: "search", value: first, ariaLabel: text("tuning.try") });
  let latest;

  function row(hit) {
    const why = element(
      "details",
      {},
      element("summary", {}, text("tuning.why")),
      element(
        "ul",
        { lang: "en" },
        hit.explanation.map((line) => element("li", {}, line)),
      ),
    );
    return [
      [
        element("strong", { dir: "auto" }, hit.title || hit.url),
        address(hit.url),
        box("about", hit.genre && chip("genre", hit.genre), why),
      ],
      pinButton(hit, query.value),
    ];
  }

  async function search() {
    if (!query.value.trim()) return fill(results, quiet(text("tuning.try.help")));
    const mine = (latest = Symbol());
    const { total, hits } = await call(
      `search?${new URLSearchParams({ q: query.value, view: "flat", size: 8, explain: true })}`,
    );
    if (mine === latest)
      fill(results, quiet(say("results", { n: total })), rows(hits, row, text("tuning.try.none")));
  }

  const panel = card(text("tuning.try"), form("entry", search, query, submit(say("search"), "")), results);
  panel.classList.add("trial");
  return { panel, search };
}

export async function tuning(parameters) {
  const { facets } = await call("facets");
  const asked = parameters.get("q") ?? "";
  const lists = { synonyms: box(""), pin: box(""), boost: box(""), groups: box("") };
  let settings = [];

  async function redraw() {
    ({ settings } = await call("tuning"));
    const row = (one) => [
      element(
        "bdi",
        {},
        one.kind === "hide" ? text("tuning.hidden", { group: settingWords(one) }) : settingWords(one),
      ),
      button(text("remove"), () => commit("tuning", { ids: [one.id] }, redraw, "DELETE"), "plain"),
    ];
    for (const [name, list] of Object.entries(lists)) {
      const own = settings.filter(({ kind }) => (kind in lists ? kind : "groups") === name).reverse();
      fill(
        list,
        rows(own.slice(0, MOST_LISTED), row),
        own.length > MOST_LISTED && quiet(say("duplicates.rest", { n: own.length - MOST_LISTED })),
      );
    }
    await trial.search();
  }

  const add = (...added) => commit("tuning", { settings: added }, redraw);

  function section(name, settingsOf, ...controls) {
    const made = form(
      "entry",
      (values) => add(...settingsOf(values)).then(() => (made.reset(), notePinQuery())),
      controls,
    );
    return card(text(`tuning.${name}`), quiet(text(`tuning.${name}.help`)), made, lists[name]);
  }

  const focusFor = (step) => (parameters.get("add") === step ? { focus: "" } : {});
  const words = element("textarea", {
    name: "words",
    rows: 2,
    required: true,
    placeholder: text("tuning.synonyms.example"),
    dataset: focusFor("synonyms"),
  });
  if (parameters.get("add") === "synonyms")
    words.value = `${asked.replace(/[\\,，、;；→#]|[=＝-](?=[>＞])/g, "\\$&")}, `;
  const pinQuery = input("query", { value: parameters.get("add") === "pin" ? asked : "" });
  const pinPage = input("page", { placeholder: "https://", dataset: focusFor("pin") });

  // A query that finds nothing is typed under Pins, and its page is then looked for by other words.
  function pinButton(hit, searched) {
    async function pin() {
      await add({ kind: "pin", query: pinQuery.value.trim() || searched, page: hit.id });
      pinQuery.value = "";
      notePinQuery();
    }
    return button(text("tuning.pin.do"), pin);
  }

  const trial = trialSearch(asked, pinButton);
  const pinNote = box("pin-note");
  const notePinQuery = () =>
    fill(pinNote, pinQuery.value.trim() && text("tuning.pin.for", { query: pinQuery.value }));
  pinQuery.oninput = notePinQuery;
  trial.panel.querySelector("form").after(pinNote);
  notePinQuery();
  const hide = button(text("tuning.hide"), ({ target }) =>
    add({ kind: "hide", group: target.form.elements.group.value }),
  );
  const lines = (typed) => typed.split("\n").filter((line) => !/^\s*(#|$)/.test(line));
  const exported = () => new Blob(settings.map(({ id, ...one }) => `${JSON.stringify(one)}\n`));
  const sections = [
    section(
      "synonyms",
      (typed) => lines(typed.words).map((line) => ({ kind: "synonyms", words: line })),
      field(text("tuning.synonyms.field"), words),
      submit(text("add")),
    ),
    section(
      "pin",
      (values) => [{ kind: "pin", ...values }],
      field(text("query"), pinQuery),
      field(text("tuning.pin.page"), pinPage),
      submit(text("tuning.pin.do")),
    ),
    section(
      "boost",
      ({ pattern, factor }) => [{ kind: "boost", pattern, factor: Number(factor) }],
      field(text("tuning.boost.field"), input("pattern", { placeholder: "example.org/archive/*" })),
      box(
        "narrow",
        field(
          text("tuning.boost.factor"),
          input("factor", { type: "number", min: 0.001, max: 1000, step: "any", defaultValue: 2 }),
        ),
      ),
      submit(text("add")),
    ),
    section(
      "groups",
      (values) => [{ kind: "rename", ...values }],
      field(text("tuning.groups.field"), groupSelect(facets)),
      field(text("tuning.groups.name"), input("name", { maxLength: 60 })),
      field(facetName("lang"), select("lang", [["", text("tuning.groups.both")], ...LANGUAGES])),
      box("actions whole", submit(text("tuning.rename")), hide),
    ),
  ];
  await redraw();
  return {
    tools: button(text("export"), async () => save("tuning.jsonl", exported())),
    body: box("grid beside", box("column", sections), trial.panel),
  };
}
