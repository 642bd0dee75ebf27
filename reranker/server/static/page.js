// Comforts for the search page, which works without them.

import { belongsToInputMethod } from "./suggestions.js";

const box = document.querySelector("input[name=q]");

function moveFocus(step) {
  const titles = [...document.querySelectorAll(".hit .title a")];
  const hit = document.activeElement.closest(".hit");
  const next = titles[titles.findIndex((title) => hit?.contains(title)) + step];
  next?.focus({ preventScroll: true });
  next?.closest(".hit").scrollIntoView({ block: "nearest" });
}

const keys = {
  "/": () => { box.focus(); box.select(); },
  j: () => moveFocus(1),
  k: () => moveFocus(-1),
  n: () => document.querySelector("a[rel=next]")?.click(),
  p: () => document.querySelector("a[rel=prev]")?.click(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || belongsToInputMethod(event)) return;
  if (event.key === "Escape" && event.target === box) {
    event.preventDefault(); // the browser would clear the box
    box.blur();
  } else if (keys[event.key] && !event.target.closest("input, select, dialog")) {
    event.preventDefault();
    keys[event.key]();
  }
});

// Crawled sites move their pictures, and a gap looks better than a broken one.
for (const image of document.querySelectorAll(".hit img")) {
  image.addEventListener("error", () => image.remove());
  if (image.complete && !image.naturalWidth) image.remove();
}

// On a phone the tabs scroll sideways, and the chosen one may start out of sight.
const tabs = document.querySelector(".tabs");
const chosen = tabs?.querySelector("[aria-current]");
if (chosen) tabs.scrollLeft = chosen.offsetLeft - (tabs.clientWidth - chosen.offsetWidth) / 2;

if (document.querySelector("[data-query-id]")) {
  import("./clicks.js").then(({ reportClicks }) => reportClicks(document));
}

for (const hint of document.querySelectorAll(".keys")) hint.hidden = false;
