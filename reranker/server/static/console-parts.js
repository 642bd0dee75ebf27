// The pieces that the console's screens are built from.

import {
  change,
  complain,
  element,
  facetName,
  forgive,
  labelName,
  number,
  randomId,
  report,
  request,
  savedPhrase,
  say,
  undoButton,
} from "./admin.js";

const BARS_SHOWN = 10;
const LIKE = "pages like ";

export const text = (key, values) => say(`console.${key}`, values);
export const box = (className, ...children) => element("div", { className }, children);
export const quiet = (...children) => element("p", { className: "quiet" }, children);
export const card = (heading, ...children) =>
  element("section", { className: "card panel" }, element("h2", {}, heading), children);
export const link = (href, words, className = "") => element("a", { href, className }, words);
export const screenLink = (screen, parameters, ...rest) =>
  link(`#${screen}?${new URLSearchParams(parameters)}`, ...rest);
export const field = (name, control) =>
  element("label", { className: "field" }, element("span", {}, name), control);
export const input = (name, properties) =>
  element("input", { name, required: true, autocomplete: "off", ...properties });
export const submit = (words, className = "primary") => element("button", { className }, words);
export const percent = (share) => `${Math.round(share * 100)}%`;

export function readable(url) {
  const bare = url.replace(/^https?:\/\//, "");
  try {
    return decodeURI(bare);
  } catch {
    return bare;
  }
}

/** A group has no name, so the note of its rule gives one of its pages. */
export const groupWords = (note) =>
  note.startsWith(LIKE) && text("rules.like", { page: readable(note.slice(LIKE.length)) });

export const address = (url) => element("bdi", { className: "address", title: url }, readable(url));

/** `choices` are pairs of a value and its name. */
export function select(name, choices, chosen, properties) {
  return element(
    "select",
    { name, ...properties },
    choices.map(([value, words]) => new Option(words, value, false, value === chosen)),
  );
}

export const facetChoices = (facets) => Object.keys(facets).map((facet) => [facet, facetName(facet)]);
export const labelChoices = (facets, facet) => facets[facet].map((label) => [label, labelName(facet, label)]);

/** A select that sets one of the screen's parameters. */
export function parameterSelect(screen, parameters, name, title, choices) {
  function onchange({ target }) {
    parameters.set(name, target.value);
    location.hash = `${screen}?${parameters}`;
  }
  return select(name, choices, parameters.get(name), { onchange, ariaLabel: title });
}

/** Genres have their colours. Another facet's labels get one by their place. */
export function toned(made, facet, label, place = 0) {
  if (facet === "genre") made.dataset.genre = label;
  else if (place) {
    made.dataset.genre = "";
    made.style.setProperty("--hue", 220 + place * 67);
  }
  return made;
}

export const chip = (facet, label, ...rest) =>
  toned(element("span", { className: "chip" }, labelName(facet, label), rest), facet, label);

export function tiles(...figures) {
  const tile = ([name, value, href]) =>
    element(
      href ? "a" : "div",
      { className: "card tile", href },
      element("strong", {}, typeof value === "number" ? number(value) : value),
      element("span", {}, name),
    );
  return box("figures", figures.map(tile));
}

export function sized(className, property, share) {
  const made = element("span", { className });
  made.style[property] = `${100 * share}%`;
  return made;
}

export function barChart(facet, counts, linkTo) {
  const rows = Object.entries(counts).sort(([, one], [, other]) => other - one);
  if (!rows.length) return quiet(text("nothing_yet"));
  function row([label, count]) {
    const name = labelName(facet, label);
    const title = element(linkTo ? "a" : "span", { href: linkTo?.(label), title: name }, name);
    const bar = box("track", sized("fill", "width", count / rows[0][1]));
    return toned(
      element("li", {}, title, bar, element("span", { className: "count" }, number(count))),
      facet,
      label,
    );
  }
  const list = (some) => element("ol", { className: "bars" }, some.map(row));
  const rest = rows.slice(BARS_SHOWN);
  return [
    list(rows.slice(0, BARS_SHOWN)),
    rest.length > 0 &&
      element("details", {}, element("summary", {}, say("show_more", { n: rest.length })), list(rest)),
  ];
}

/** Rows of some content and its buttons. */
export function rows(items, draw, ifNone) {
  if (!items.length) return ifNone && quiet(ifNone);
  const row = ([content, ...buttons]) =>
    element("li", {}, box("content", content), buttons.length > 0 && box("actions", buttons));
  return element("ul", { className: "rows" }, items.map(draw).map(row));
}

export function fill(part, ...children) {
  part.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

/** A handler that runs once at a time, and shows a failure until it has worked. */
export function guarded(work) {
  const about = randomId();
  return async (event) => {
    event.preventDefault();
    const control = event.currentTarget;
    if (control.ariaBusy === "true" || event.detail > 1) return;
    control.ariaBusy = "true";
    await work(event).then(
      () => forgive(about),
      (error) => complain(error, about),
    );
    control.ariaBusy = "false";
  };
}

export const button = (words, work, className = "") =>
  element("button", { type: "button", className, onclick: guarded(work) }, words);

/** `work` is given the form's values. */
export function form(className, work, ...children) {
  const made = element(
    "form",
    { className, onsubmit: guarded(() => work(Object.fromEntries(new FormData(made)))) },
    children,
  );
  return made;
}

/** Make a change, say so, and offer to undo it. `redraw` shows what is in force after either. */
export async function commit(route, body, redraw, method = "POST") {
  const outcome = await change(route, { ...body, request_id: randomId() }, method);
  function undone() {
    report(say("admin.undone"));
    redraw().catch(complain);
  }
  const phrase = outcome.change ? savedPhrase(outcome) : say("admin.unchanged");
  report(
    phrase,
    outcome.warning && ` ${text("unmatched")}`,
    outcome.change && undoButton(outcome.change, undone),
  );
  await redraw().catch(complain);
  return outcome;
}

export function save(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const download = (words, route, name) =>
  button(words, async () => save(name, await (await request(route)).blob()));

/** The address of one of the server's own pages, in the console's language. */
export function pageAddress(path, parameters) {
  const ui = new URL(location).searchParams.get("ui");
  return `./${path}?${new URLSearchParams({ ...parameters, ...(ui && { ui }) })}`;
}
