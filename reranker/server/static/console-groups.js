// Labelling whole groups of pages that are built alike.

import {
  call,
  change,
  element,
  facetName,
  labelName,
  number,
  randomId,
  report,
  savedPhrase,
  say,
  undoButton,
} from "./admin.js";
import {
  address,
  box,
  button,
  chip,
  facetChoices,
  fill,
  form,
  labelChoices,
  parameterSelect,
  quiet,
  select,
  sized,
  submit,
  text,
  toned,
} from "./console-parts.js";

const GROUPS_AT_ONCE = 10;
const SAMPLES_AT_ONCE = 3;
const SAMPLES = 9;
const LABELS_NAMED = 4;

const dot = () => element("span", { className: "dot" });

function sample(facet, page) {
  const title = element(
    page.link ? "a" : "span",
    { href: page.link, target: "_blank", rel: "noopener" },
    page.title || page.url,
  );
  return element(
    "li",
    {},
    element("h3", { dir: "auto", title: page.title }, title),
    address(page.url),
    element("p", { dir: "auto" }, page.excerpt),
    chip(facet, page.label),
  );
}

function mixture({ facet, labels, pages }) {
  const counts = Object.entries(labels).sort(([, one], [, other]) => other - one);
  const legend = ([label, count], place) =>
    toned(
      element("li", {}, dot(), labelName(facet, label), element("strong", {}, number(count))),
      facet,
      label,
      place,
    );
  const rest = counts.length - LABELS_NAMED;
  return [
    box(
      "stack",
      counts.map(([label, count], place) => toned(sized("", "width", count / pages), facet, label, place)),
    ),
    element(
      "ul",
      { className: "legend" },
      counts.slice(0, LABELS_NAMED).map(legend),
      rest > 0 && element("li", {}, say("show_more", { n: rest })),
    ),
  ];
}

function groupCard(group, facets, seen) {
  const { facet, key, pages, samples } = group;
  const decision = box("decision");
  const shown = element("ul", { className: "samples" });
  let first = 0;
  let attempt; // a decision whose answer was lost is sent again under its id, and logged once

  async function showSamples() {
    fill(
      shown,
      samples.slice(first, first + SAMPLES_AT_ONCE).map((page) => sample(facet, page)),
    );
    first = first + SAMPLES_AT_ONCE < samples.length ? first + SAMPLES_AT_ONCE : 0;
  }

  async function decide(label) {
    if (attempt?.label !== label) attempt = { label, id: randomId() };
    const outcome = await change("groups", {
      group: key,
      labels: { [facet]: label },
      seen,
      request_id: attempt.id,
    });
    attempt = null;
    report(!outcome.applied && savedPhrase(outcome));
    const undone = () => (report(), offer());
    made.classList.add("decided");
    fill(
      decision,
      element("p", {}, text("groups.done", { n: pages }), " ", chip(facet, label)),
      outcome.change && undoButton(outcome.change, undone),
    );
    decision.querySelector("button")?.focus({ preventScroll: true });
  }

  function offer() {
    const other = select("label", [["", text("groups.other")], ...labelChoices(facets, facet)], "", {
      required: true,
      ariaLabel: text("groups.other"),
    });
    made.classList.remove("decided");
    fill(
      decision,
      element("p", {}, text("groups.ask", { n: pages })),
      group.likely.slice(0, 3).map((label) =>
        toned(
          button([dot(), labelName(facet, label)], () => decide(label), "toned"),
          facet,
          label,
        ),
      ),
      form("actions", ({ label }) => decide(label), other, submit(say("apply"), "")),
    );
  }

  const errors = Math.round(group.expected_errors);
  const state = group.decided
    ? chip(facet, group.decided, " ✓")
    : errors > 0 && element("span", { className: "chip warning" }, text("groups.errors", { n: errors }));
  const heading = element(
    "h2",
    {},
    element("bdi", {}, group.site, element("span", { className: "quiet" }, group.path)),
  );
  const more = samples.length > SAMPLES_AT_ONCE && button(text("groups.other_samples"), showSamples, "plain");
  const header = element(
    "header",
    {},
    heading,
    element("span", { className: "count" }, text("page_count", { n: pages })),
    state,
    more,
  );
  const made = element(
    "section",
    { className: "card panel page-group", dataset: { key } },
    header,
    mixture(group),
    shown,
    decision,
  );
  showSamples();
  offer();
  return made;
}

export async function groups(parameters) {
  const [{ facets }, overview] = await Promise.all([call("facets"), call("overview")]);
  const list = box("column");
  const known = new Set();

  async function more() {
    const size = Math.min(known.size + GROUPS_AT_ONCE, 200);
    const { groups: found, seen } = await call(
      `groups?${parameters}&${new URLSearchParams({ size, samples: SAMPLES })}`,
    );
    const fresh = found.filter(({ key }) => !known.has(key)).slice(0, GROUPS_AT_ONCE);
    for (const { key } of fresh) known.add(key);
    list.append(...fresh.map((group) => groupCard(group, facets, seen)));
    moreButton.hidden = fresh.length < GROUPS_AT_ONCE;
  }

  const moreButton = button(text("groups.more"), more, "centred");
  await more();
  const sites = Object.keys(overview.facets.site ?? {});
  return {
    tools: [
      parameterSelect("groups", parameters, "facet", text("facet"), facetChoices(facets)),
      sites.length > 1 &&
        parameterSelect("groups", parameters, "site", facetName("site"), [
          ["", text("all_sites")],
          ...sites.map((site) => [site, site]),
        ]),
    ],
    body: [known.size ? list : box("card notice", quiet(text("groups.none"))), moreButton],
  };
}
