// Reports which hit a visitor opens. It does nothing unless the server logs searches.

export function reportClicks(root) {
  function report(event) {
    const hit = event.target.closest(".title a, a.strip")?.closest(".hit");
    const search = root.querySelector("[data-query-id]");
    if (!hit || !search || event.button > 1) return;
    const position = [...root.querySelectorAll(".hit")].indexOf(hit) + 1;
    const body = JSON.stringify({ query_id: search.dataset.queryId, page: hit.dataset.page, position });
    const route = new URL("../api/click", import.meta.url);
    fetch(route, { method: "POST", body, keepalive: true, credentials: "omit" }).catch(() => {});
  }
  root.addEventListener("click", report);
  root.addEventListener("auxclick", report);
}
