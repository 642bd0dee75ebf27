// What the admin's pages share: the token, calls to the API, names and the status line.

const TOKEN = "genrefacet-admin-token";
const NAME = "genrefacet-admin-name";
const MOST_KEPT_ALIVE = 2000; // characters; a browser allows 64 kB for all such requests at once
const { language, phrases, schemes } = JSON.parse(document.querySelector("#wording").textContent);

export const number = (value) => value.toLocaleString("en");
export const facetName = (facet) => phrases[`facet.${facet}`] ?? facet;
export const labelName = (facet, value) =>
  value ? (schemes[facet]?.[value]?.[language] ?? value) : say("unlabelled");
export const moment = (time) =>
  new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
export const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("");

export function say(key, values = {}) {
  const phrase = (values.n === 1 && phrases[`${key}.one`]) || phrases[key];
  return phrase.replace(/\{(\w+)(:,)?\}/g, (_, name, grouped) =>
    grouped ? number(values[name]) : values[name],
  );
}

/** A new element. Strings among the children stay text, and false and null are left out. */
export function element(tag, { dataset, ...properties } = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.dataset, dataset);
  made.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return made;
}

/** Show a dialog, and resolve with the value of the button that closes it. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}

/** Say how things stand, in place of what was said before. */
export function report(...children) {
  document.querySelector("#status .news").replaceChildren(...children.filter(Boolean));
}

/** Show a failure until it is dismissed, or until `forgive` is called for the same `about`. */
export function complain(error, about = error.message) {
  forgive(about);
  const dismiss = element("button", { ariaLabel: say("admin.dismiss"), onclick: () => line.remove() }, "×");
  const line = element(
    "p",
    { className: "failure", dataset: { about } },
    element("span", {}, error.message),
    dismiss,
  );
  const status = document.querySelector("#status");
  status.prepend(line);
  status.scrollTop = 0;
}

export function forgive(about) {
  for (const line of document.querySelectorAll("#status .failure")) {
    if (line.dataset.about === about) line.remove();
  }
}

export const savedPhrase = ({ applied }) => say(applied ? "admin.saved" : "admin.pending");

export const isSignedIn = () => Boolean(sessionStorage.getItem(TOKEN));

export function signOut() {
  sessionStorage.removeItem(TOKEN);
  location.reload();
}

let signingIn; // requests that need the token at the same time share one dialog

async function signIn(afterWrongToken) {
  const dialog = document.querySelector("#sign-in");
  const { token, who } = dialog.querySelector("form").elements;
  dialog.querySelector(".problem").hidden = !afterWrongToken;
  who.value = sessionStorage.getItem(NAME) ?? "";
  if (!(await ask(dialog))) throw new Error(say("admin.no_token"));
  sessionStorage.setItem(TOKEN, token.value.trim());
  sessionStorage.setItem(NAME, who.value.trim());
  token.value = "";
  forgive(say("admin.no_token"));
}

function unreachable() {
  throw new Error(say("admin.unreachable"));
}

/** The response of a route of the admin API. Asks for the token until it is right. */
export async function request(route, method = "GET", sent = undefined, afterWrongToken = false) {
  if (!isSignedIn()) {
    await (signingIn ??= signIn(afterWrongToken).finally(() => (signingIn = null)));
  }
  const token = sessionStorage.getItem(TOKEN);
  const body = JSON.stringify(typeof sent === "function" ? sent() : sent);
  const response = await fetch(`api/admin/${route}`, {
    method,
    body,
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    keepalive: body?.length < MOST_KEPT_ALIVE, // so that leaving the page does not cancel a change
  }).catch(unreachable);
  if (response.status === 401) {
    if (sessionStorage.getItem(TOKEN) === token) sessionStorage.removeItem(TOKEN);
    return request(route, method, sent, true);
  }
  if (response.ok) return response;
  const { error } = await response.json().catch(unreachable);
  throw Object.assign(new Error(error), { status: response.status });
}

export const call = async (...asked) => (await request(...asked)).json().catch(unreachable);

/** Make a change under the admin's name, which is known only once they have signed in. */
export function change(route, body, method = "POST") {
  return call(route, method, () => ({ who: sessionStorage.getItem(NAME) || undefined, ...body }));
}

/** A button that takes one change back, however often it has to be tried. */
export function undoButton(undone, then, words = say("admin.undo")) {
  const body = { change: undone, request_id: randomId() };
  async function onclick() {
    button.disabled = true;
    try {
      const outcome = await change("undo", body);
      forgive(body.request_id);
      then(outcome);
    } catch (error) {
      button.disabled = false;
      complain(error, body.request_id);
    }
  }
  const button = element("button", { type: "button", onclick }, words);
  return button;
}

// A key that is held down must not press a button again and again.
document.addEventListener("keydown", (event) => {
  if (event.repeat && (event.key === "Enter" || (event.key === " " && event.target.matches("button")))) {
    if (!event.target.matches("textarea")) event.preventDefault();
  }
});
