// Comforts for a page that works without them. Every decision is the server's.
import { keepFigures, setUpFigures } from "./figures.js";
import { all, fetchPage, one } from "./page.js";

const PAUSE = 600; // Milliseconds without typing, after which drafts are saved.
const RETRY = 3000;
const answers = () => all('[name^="answer:"]');
const shelf = () => `${location.pathname} ${one("form").elements.variant.value}`;
let queue = Promise.resolve();
let pause;
let pressing = false;

// What the server has not acknowledged stays in the tab's storage, and outlives a reload.
const unsent = () => JSON.parse(sessionStorage.getItem(shelf()) ?? "{}");
const shelve = (typed) => sessionStorage.setItem(shelf(), JSON.stringify(typed));

function restore() {
  const typed = unsent();
  for (const field of answers().filter((each) => each.name in typed)) {
    if (["radio", "checkbox"].includes(field.type)) field.checked = field.value === typed[field.name];
    else field.value = typed[field.name];
  }
  if (Object.keys(typed).length && !one('[name="predict"]')) saveIn(PAUSE);
}

// One post at a time, in order. It gives the page that follows, or null.
function post(button) {
  return (queue = queue.then(async () => {
    clearTimeout(pause);
    const sent = unsent();
    const body = new URLSearchParams(new FormData(one("form")));
    body.delete("ran");
    body.set("shown", all(".shown").map((figure) => figure.id).join(" "));
    if (button) body.set(button.name, button.value);
    // A field that is put back as it first was has been edited all the same.
    const edited = Object.keys(sent).map((name) => `first:${name.split(":")[1]}`);
    for (const name of edited) body.set(name, "edited");
    const page = await fetchPage(location.pathname, { method: "POST", body });
    if (page) shelve(Object.fromEntries(Object.entries(unsent()).filter(([name, now]) => sent[name] !== now)));
    else if (edited.length) saveIn(RETRY);
    for (const name of page ? edited : []) {
      const [own, saved] = [document, page.document].map((each) => one("form", each)?.elements[name]);
      if (own && saved) own.value = saved.value;
    }
    return page;
  }));
}

function saveIn(delay) {
  clearTimeout(pause);
  pause = setTimeout(async () => {
    const page = await post();
    if (page?.variant !== one("form").elements.variant.value) return;
    for (const echo of all(".echo", page.document)) {
      document.getElementById(echo.id)?.replaceChildren(echo.textContent);
    }
  }, delay);
}

function show(page, id) {
  const known = new Set(all(".item").map((item) => item.id));
  keepFigures(page.document);
  for (const part of ["main", ".strip"]) one(part).replaceWith(one(part, page.document));
  restore();
  setUpFigures();
  const target = document.getElementById(id) ?? one(".item");
  const fresh = all(".item").find((item) => !known.has(item.id));
  const next = target?.matches(".correct") ? (fresh ?? one(".task:not(.correct, .kept)") ?? target) : target;
  one("#said").textContent = target ? (one(".feedback", target) ?? target).textContent : "";
  next?.closest("details")?.setAttribute("open", "");
  const field = next && one("input[type=text], input:checked, input[type=radio], input[type=checkbox], select, textarea", next);
  (field ?? next)?.focus();
  if (field?.type === "text") field.select();
}

// After a move on a board, the page stays where it was and so does the focus.
function showMove(page, button) {
  const { id } = button.closest(".task");
  const [task, next] = [document, page.document].map((each) => each.getElementById(id));
  if (!next || !one(".board", next)) return show(page, id);
  one(".board details", next).open = one(".board details", task).open;
  for (const part of [".answer", ".feedback"]) one(part, task).replaceWith(one(part, next));
  task.className = next.className;
  const moves = all("[data-place]:enabled", task).filter((each) => each.checkVisibility());
  (moves.find((each) => each.dataset.place === button.dataset.place) ?? moves[0])?.focus({ preventScroll: true });
  one("#said").textContent = one(".readings", task).textContent;
}

document.addEventListener("input", ({ target }) => {
  if (!target.name.startsWith("answer:")) return;
  shelve({ ...unsent(), [target.name]: target.type === "checkbox" && !target.checked ? "" : target.value });
  if (!one('[name="predict"]')) saveIn(PAUSE);
});

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (pressing) return;
  const { name, value } = event.submitter;
  // Enter presses a button that names no task, and means the one in hand.
  const own = name === "check" && !value && document.activeElement.closest(".task")?.querySelector('[name="check"]');
  const button = own || event.submitter;
  pressing = true;
  const page = await post(button);
  pressing = false;
  if (!page) return;
  if (page.next) location.assign(page.next);
  else if (button.dataset.place) showMove(page, button);
  else show(page, name === "hint" ? value : `item-${button.value || "takeaway"}`);
});

document.addEventListener("click", async (event) => {
  // By the second click of two, another button may have come under the pointer.
  if (event.detail > 1 && event.target.closest("button:not(.undo)")) event.preventDefault();
  const link = event.target.closest('a[href^="/"]');
  if (!link || link.target || event.ctrlKey || event.metaKey || !Object.keys(unsent()).length) return;
  event.preventDefault();
  await post();
  location.assign(link.href);
});

// Back may bring a page out of memory, from before the latest work.
addEventListener("pageshow", (event) => event.persisted && location.reload());
restore();
setUpFigures();
