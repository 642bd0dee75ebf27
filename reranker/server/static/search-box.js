// A search box for any site, from one tag: <script src=".../static/search-box.js"></script>
// It is a classic script, since a module cannot tell where its tag stands.

(async (script) => {
  const SERVER = new URL("../", script.src);
  const GIVE_UP_MS = 30_000;
  const WORDS = {
    en: { search: "Search", suggestions: "Suggestions", close: "Close", waiting: "Searching…" },
    zh: { search: "搜索", suggestions: "搜索建议", close: "关闭", waiting: "正在搜索…" },
  };
  const language = /^zh/i.test(script.dataset.lang || document.documentElement.lang || navigator.language) ? "zh" : "en";
  const words = WORDS[language];

  function element(name, attributes = {}, ...children) {
    const drawn = name === "svg" || name === "path";
    const made = drawn ? document.createElementNS("http://www.w3.org/2000/svg", name) : document.createElement(name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
    made.append(...children);
    return made;
  }

  function iconButton(label, type, d) {
    const icon = element("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, element("path", { d }));
    return element("button", { type, "aria-label": label }, icon);
  }

  function searchForm() {
    const placeholder = script.dataset.placeholder ?? words.search;
    const fixed = [...new URLSearchParams(script.dataset.options), ["ui", language]];
    return element(
      "form",
      { role: "search", action: SERVER, autocomplete: "off", "accept-charset": "utf-8", part: "form" },
      element("input", { type: "search", name: "q", placeholder, "aria-label": words.search, part: "input" }),
      ...fixed.map(([name, value]) => element("input", { type: "hidden", name, value })),
      iconButton(words.search, "submit", "M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5L20 20"),
    );
  }

  const [form, formInDialog] = [searchForm(), searchForm()];
  const closer = iconButton(words.close, "button", "M6 6l12 12M18 6L6 18");
  const status = element("p", { role: "status", class: "unseen" });
  const results = element("div", { class: "results", tabindex: -1 });
  const bar = element("div", { class: "bar" }, formInDialog, closer);
  const dialog = element("dialog", { "aria-label": words.search, part: "dialog" }, bar, status, results);
  const box = element("div", { class: "box", lang: language, hidden: "" }, form, dialog);
  const styles = ["suggestions.css", "search-box.css"].map((name) =>
    element("link", { rel: "stylesheet", href: new URL(name, script.src) }),
  );
  for (const event of ["load", "error"]) styles.at(-1).addEventListener(event, () => (box.hidden = false));
  const host = element("genrefacet-search");
  host.attachShadow({ mode: "open" }).append(...styles, box);

  let request, reporting;

  async function show(query) {
    request?.abort();
    const mine = (request = new AbortController());
    const timer = setTimeout(() => mine.abort("too slow"), GIVE_UP_MS);
    formInDialog.elements.q.value = form.elements.q.value = new URLSearchParams(query).get("q") ?? "";
    status.textContent = words.waiting;
    results.setAttribute("aria-busy", true);
    if (!dialog.open) dialog.showModal();
    try {
      const response = await fetch(new URL(`search-box?${query}`, SERVER), { signal: mine.signal });
      results.innerHTML = await response.text(); // drawn, and escaped, by the server that gave this script
    } catch {
      if (mine !== request) return;
      // The server is away, or does not allow this origin. Its own page says which, or searches.
      console.warn(`genrefacet: no answer. Was the server started with --allow-origin ${location.origin} ?`);
      dialog.close();
      return location.assign(new URL(`?${query}`, SERVER));
    } finally {
      clearTimeout(timer);
    }
    for (const link of results.querySelectorAll("a[href]")) {
      const written = link.getAttribute("href");
      if (written.startsWith("./") && !link.matches(".full")) link.dataset.query = written.slice(3);
      link.href = new URL(written, SERVER);
    }
    if (results.querySelector("[data-query-id]")) {
      reporting ??= import(new URL("clicks.js", script.src)).then(({ reportClicks }) => reportClicks(results));
    }
    status.textContent = "";
    results.removeAttribute("aria-busy");
    results.scrollTop = 0;
    results.querySelector("h2")?.focus(); // so that a screen reader says how many results there are
  }

  function moveFocus(step) {
    const stops = [formInDialog.elements.q, ...results.querySelectorAll(".title a")];
    const at = Math.max(0, stops.indexOf(host.shadowRoot.activeElement));
    stops[Math.max(0, at + step)]?.focus();
  }

  for (const one of [form, formInDialog]) {
    one.addEventListener("submit", (event) => {
      event.preventDefault();
      if (one.elements.q.value.trim()) show(String(new URLSearchParams(new FormData(one))));
    });
  }
  results.addEventListener("click", (event) => {
    const query = event.target.closest("a")?.dataset.query;
    if (!query || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    show(query);
  });
  results.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    moveFocus(step);
  });
  // To the site's own shortcuts, a key typed here would seem to come from outside any field.
  box.addEventListener("keydown", (event) => event.stopPropagation());
  closer.addEventListener("click", () => dialog.close());
  dialog.addEventListener("mousedown", ({ target }) => target === dialog && dialog.close());
  dialog.addEventListener("close", () => {
    request?.abort();
    request = null;
    results.replaceChildren();
  });

  if (script.dataset.into || !document.body?.contains(script)) {
    if (document.readyState === "loading") {
      await new Promise((parsed) => document.addEventListener("DOMContentLoaded", parsed));
    }
    const parent = document.querySelector(script.dataset.into ?? "body");
    if (!parent) throw new Error(`genrefacet: nothing on this page matches data-into="${script.dataset.into}".`);
    parent.prepend(host);
  } else script.after(host);

  const { offerSuggestions } = await import(new URL("suggestions.js", script.src));
  for (const one of [form, formInDialog]) offerSuggestions(one.elements.q, words.suggestions);
})(document.currentScript);
