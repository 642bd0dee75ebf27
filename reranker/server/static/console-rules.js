// Labelling many pages at once, by URL pattern or by search, and the rules that are in force.

import { call, change, element, labelName, say } from "./admin.js";
import {
  address,
  box,
  button,
  card,
  chip,
  commit,
  download,
  facetChoices,
  field,
  fill,
  form,
  groupWords,
  input,
  labelChoices,
  quiet,
  rows,
  select,
  submit,
  text,
} from "./console-parts.js";

const NOT_ABOUT_MATCHES = ["q", "ui", "page", "size", "view", "explain"];

function labelFields(facets) {
  const options = (facet) => [["", text("choose")], ...labelChoices(facets, facet)];
  const label = select("label", options("genre"), "", { required: true });
  const onchange = ({ target }) =>
    fill(
      label,
      options(target.value).map(([value, name]) => new Option(name, value)),
    );
  return [
    field(text("facet"), select("facet", facetChoices(facets), "genre", { onchange })),
    field(text("label"), label),
  ];
}

/** A form that first shows what it would change. Typing takes the preview away, as it is stale. */
function bulkForm(route, subject, bodyOf, facets, redraw) {
  const preview = box("preview");
  let edits = 0;

  async function show({ facet, label, ...values }) {
    const [body, asked] = [{ ...bodyOf(values), labels: { [facet]: label } }, edits];
    const { changed, sample } = await change(route, { ...body, dry_run: true });
    if (asked !== edits) return;
    const move = ({ before }) =>
      element(
        "span",
        { className: "count" },
        `${labelName(facet, before[facet])} → ${labelName(facet, label)}`,
      );
    const apply = () => commit(route, body, redraw).then(() => fill(preview));
    const words = changed
      ? text("rules.apply", { n: changed })
      : route === "rules" && text("rules.apply_later");
    fill(
      preview,
      element("h3", {}, text(changed ? "rules.would_change" : "rules.no_change", { n: changed })),
      rows(sample, (page) => [address(page.url), move(page)]),
      changed > sample.length && quiet(say("duplicates.rest", { n: changed - sample.length })),
      words && button(words, apply, "primary"),
    );
  }

  const made = form(
    "entry",
    show,
    box("whole", subject),
    labelFields(facets),
    submit(text("rules.preview"), ""),
  );
  made.oninput = () => (edits++, fill(preview));
  return [made, preview];
}

export async function rules(parameters) {
  const { facets } = await call("facets");
  const list = box("");

  function ruleRow({ id, pattern, labels, note }) {
    const subject = groupWords(note) || element("code", {}, pattern);
    const remove = button(text("remove"), () => commit("rules", { rules: [id] }, redraw, "DELETE"), "plain");
    return [element("bdi", {}, subject), Object.entries(labels).map((label) => chip(...label)), remove];
  }

  async function redraw() {
    fill(list, rows((await call("rules")).rules, ruleRow, text("rules.none")));
  }

  // The results page sends its filters along with its query.
  const names = [...new Set(parameters.keys())].filter((name) => !NOT_ABOUT_MATCHES.includes(name));
  const options = Object.fromEntries(
    names.map((name) => [name, parameters.getAll(name)]).map(([name, all]) => [name, all[1] ? all : all[0]]),
  );
  const filters =
    names.length > 0 &&
    box(
      "actions filters",
      names.map((name) =>
        element("span", { className: "chip" }, `${name}: ${parameters.getAll(name).join(", ")}`),
      ),
    );
  const query = input("query", {
    value: parameters.get("q") ?? "",
    required: !names.length,
    dataset: parameters.size ? { focus: "" } : {},
  });
  const pattern = input("pattern", { placeholder: "example.org/news/*" });
  await redraw();
  return {
    tools: download(text("rules.export"), "export", "labels.csv"),
    body: [
      box(
        "grid two",
        card(
          text("rules.pattern"),
          quiet(text("rules.pattern.help")),
          bulkForm("rules", field(text("pattern"), pattern), (values) => values, facets, redraw),
        ),
        card(
          text("rules.results"),
          quiet(text("rules.results.help")),
          bulkForm(
            "results",
            [field(text("query"), query), filters],
            (values) => ({ ...values, options }),
            facets,
            redraw,
          ),
        ),
      ),
      card(text("rules.in_force"), list),
    ],
  };
}
