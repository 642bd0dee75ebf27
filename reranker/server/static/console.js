// The console: it draws the screen that the address names after its #.

import { complain, element, forgive, report, say, signOut } from "./admin.js";
import { history } from "./console-history.js";
import { judge } from "./console-judge.js";
import { groups } from "./console-groups.js";
import { overview } from "./console-overview.js";
import { rules } from "./console-rules.js";
import { searches } from "./console-searches.js";
import { tuning } from "./console-tuning.js";

const SCREENS = new Map(Object.entries({ overview, groups, rules, tuning, searches, judge, history }));
const main = document.querySelector("main");
const siteTitle = document.title;
let latest;

async function draw() {
  const mine = (latest = Symbol());
  const [, named, query] = location.hash.match(/^#?([^?]*)\??(.*)/s);
  const name = SCREENS.has(named) ? named : "overview";
  for (const link of document.querySelectorAll(".tabs a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    if (link.ariaCurrent) link.scrollIntoView({ block: "nearest", inline: "center" });
  }
  document.querySelector("a[hreflang]").hash = location.hash;
  document.title = `${say(`console.${name}`)} – ${siteTitle}`;
  main.ariaBusy = "true";
  const { tools, body } = await SCREENS.get(name)(new URLSearchParams(query)).then(
    (screen) => (forgive("screen"), screen),
    (error) => (
      complain(error, "screen"),
      { body: element("button", { onclick: draw }, say("console.try_again")) }
    ),
  );
  if (mine !== latest) return;
  const heading = element(
    "div",
    {},
    element("h1", {}, say(`console.${name}`)),
    element("p", { className: "quiet" }, say(`console.${name}.lead`)),
  );
  main.replaceChildren(
    element("header", {}, heading, element("div", { className: "actions" }, tools)),
    ...[body].flat().filter(Boolean),
  );
  main.ariaBusy = "false";
  main.querySelector("[data-focus]")?.focus();
}

addEventListener("hashchange", () => {
  report();
  draw();
});
// Word of the last change gives way once the admin goes on. History can still undo it.
main.addEventListener("input", () => report());
document.querySelector("#sign-out").onclick = signOut;
draw();
