// What the admin's pages share: the token, calls to the API, names and the status line.

const TOKEN = "genrefacet-admin-token";
const { language, phrases, schemes } = JSON.parse(document.querySelector("#wording").textContent);

export const say = (key) => phrases[key];
export const facetName = (facet) => phrases[`facet.${facet}`] ?? facet;
export const labelName = (facet, value) => schemes[facet]?.[value]?.[language] ?? value;

/** A new element. Strings among the children stay text. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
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

export function report(...children) {
  const status = document.querySelector("#status");
  status.classList.toggle("problem", children[0] instanceof Error);
  status.replaceChildren(...children.map((child) => child.message ?? child));
}

export function signOut() {
  sessionStorage.removeItem(TOKEN);
}

async function signIn(afterWrongToken) {
  const dialog = document.querySelector("#sign-in");
  const input = dialog.querySelector("input");
  dialog.querySelector(".problem").hidden = !afterWrongToken;
  if (!(await ask(dialog))) throw new Error(say("admin.no_token"));
  sessionStorage.setItem(TOKEN, input.value.trim());
  input.value = "";
}

/** GET a route of the admin API, or POST `body` to it. Asks for the token until it is right. */
export async function call(route, body, afterWrongToken = false) {
  if (!sessionStorage.getItem(TOKEN)) await signIn(afterWrongToken);
  const unreachable = () => { throw new Error(say("admin.unreachable")); };
  const response = await fetch(`api/admin/${route}`, {
    method: body ? "POST" : "GET",
    body: JSON.stringify(body),
    headers: {
      Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}`,
      "Content-Type": "application/json",
    },
  }).catch(unreachable);
  if (response.status === 401) {
    signOut();
    return call(route, body, true);
  }
  const answer = await response.json().catch(unreachable);
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
