export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const DROPPED = "There is no connection to the server. What you typed is still here: try again when it is back.";
const PATIENCE = 120_000;

// The page at an address, or null once the learner has been told why there is none.
export async function fetchPage(address, options) {
  let notice = DROPPED;
  let page = null;
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE), ...options });
    const found = new DOMParser().parseFromString(await response.text(), "text/html");
    notice = one("#notice", found)?.textContent ?? (response.ok ? "" : DROPPED);
    if (response.ok) {
      page = { document: found, next: response.headers.get("location"), variant: one('[name="variant"]', found)?.value };
    }
  } catch (error) {
    if (error.name === "AbortError") return null;
  }
  if (one("#notice").textContent !== notice) one("#notice").textContent = notice;
  return page;
}
