// Suggestions under a search field, as an ARIA combobox. The page and the search box share it.

const PAUSE_MS = 120;
const ENDPOINT = new URL("../api/suggest", import.meta.url);
let fields = 0;

/** Safari ends a composition before the keydown that confirms it, which then has code 229. */
export const belongsToInputMethod = (event) => event.isComposing || event.keyCode === 229;

/** Only the web's own schemes, since a crawled `javascript:` address would run. */
function addressOf({ url, link }) {
  if (!/^https?:\/\//i.test(url ?? "")) return null;
  return link ? new URL(link, ENDPOINT).href : url;
}

/** The form's other fields narrow the suggestions as they will narrow the search. */
async function fetchSuggestions(form, signal) {
  const parameters = new URLSearchParams(new FormData(form));
  parameters.delete("ui");
  const response = await fetch(`${ENDPOINT}?${parameters}`, { signal });
  const offered = response.ok ? (await response.json()).suggestions : [];
  return offered.filter((one) => one.url === null || addressOf(one));
}

function drawOption({ text, url }, typed) {
  const option = document.createElement("li");
  option.setAttribute("role", "option");
  option.className = url ? "page" : "query";
  const same = !url && text.toLowerCase().startsWith(typed.toLowerCase()) ? typed.length : 0;
  const words = option.appendChild(document.createElement("bdi"));
  words.append(text.slice(0, same));
  words.appendChild(document.createElement(url ? "span" : "b")).append(text.slice(same));
  if (url) option.appendChild(document.createElement("small")).append(url.replace(/^.*?\/\//, ""));
  return option;
}

/** `label` names the list for a screen reader. A chosen query submits the field's form. */
export function offerSuggestions(input, label) {
  const list = document.createElement("ul");
  Object.assign(list, { id: `suggestions-${++fields}`, className: "suggestions", hidden: true });
  list.setAttribute("role", "listbox");
  list.setAttribute("aria-label", label);
  list.tabIndex = -1;
  input.form.append(list);
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", list.id);

  let offered = [];
  let active = -1;
  let typed = "";
  let timer;
  let request;

  function show(suggestions) {
    offered = suggestions;
    active = -1;
    list.replaceChildren(...offered.map((one) => drawOption(one, typed)));
    [...list.children].forEach((option, at) => (option.id = `${list.id}-${at}`));
    list.hidden = !offered.length;
    input.setAttribute("aria-expanded", String(!list.hidden));
    input.removeAttribute("aria-activedescendant");
  }

  function cancel() {
    clearTimeout(timer);
    request?.abort(); // a slow answer must not replace a later one
  }

  function close() {
    cancel();
    show([]);
  }

  function ask() {
    cancel();
    typed = input.value;
    show(typed.trim() ? offered : []); // the old list stays until the new one comes, unselected
    if (!typed.trim()) return;
    const { signal } = (request = new AbortController());
    const failed = () => signal.aborted || show([]);
    timer = setTimeout(() => fetchSuggestions(input.form, signal).then(show, failed), PAUSE_MS);
  }

  /** Past either end of the list is what was typed. */
  function move(step) {
    cancel();
    const places = offered.length + 1;
    active = ((active + 1 + step + places) % places) - 1;
    [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === active));
    input.value = offered[active]?.url === null ? offered[active].text : typed;
    if (active < 0) return input.removeAttribute("aria-activedescendant");
    input.setAttribute("aria-activedescendant", list.children[active].id);
    list.children[active].scrollIntoView({ block: "nearest" });
  }

  function choose(suggestion) {
    close();
    if (suggestion.url) return location.assign(addressOf(suggestion));
    input.value = suggestion.text;
    input.form.requestSubmit();
  }

  input.addEventListener("keydown", (event) => {
    if (belongsToInputMethod(event)) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && offered.length) move(step);
    else if (step > 0) ask();
    else if (event.key === "Enter" && active >= 0) choose(offered[active]);
    else if (event.key === "Escape" && offered.length) {
      input.value = typed;
      close();
    } else return;
    event.preventDefault();
    event.stopPropagation();
  });
  // An input method's own candidates stand where the list would, and its letters are no query yet.
  // Android's keyboards compose every word, in any language, and keep their candidates apart.
  const composesAll = /Android/.test(navigator.userAgent);
  input.addEventListener("input", (event) => (event.isComposing && !composesAll ? close() : ask()));
  input.addEventListener("compositionend", ask);
  input.addEventListener("blur", close);
  input.form.addEventListener("submit", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
  list.addEventListener("click", ({ target }) => {
    const at = [...list.children].indexOf(target.closest("li"));
    if (at >= 0) choose(offered[at]);
  });
  close();
}
