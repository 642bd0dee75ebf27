// The search field at the top of every page.

import { offerSuggestions } from "./suggestions.js";

const form = document.querySelector("form[role=search]");
offerSuggestions(form.elements.q, form.dataset.suggestions);

// Back restores a page as it was left, with the next query typed over its own.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) document.querySelectorAll("form[autocomplete=off]").forEach((one) => one.reset());
});
