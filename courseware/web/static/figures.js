// Figures: beside the item in hand, with a price that moves and knobs that turn.
import { all, fetchPage, one } from "./page.js";

const wide = matchMedia("(width >= 62rem)");
const slots = new WeakMap();
const runs = new WeakMap();
const recalled = new Set(); // The tasks whose copy of their figures is open.
let inHand;
let alpha = 0; // The one price, which every figure follows.

function arrange() {
  const beside = one(".beside");
  const ids = wide.matches && inHand ? inHand.dataset.figures.split(" ").filter(Boolean) : [];
  if (String(ids) !== String(all(".shown", beside).map((figure) => figure.id))) {
    for (const figure of all(".shown", beside)) slots.get(figure).append(figure);
    beside.append(...ids.map((id) => document.getElementById(id)));
    beside.scrollTop = 0;
    centreTrees(beside);
  }
  for (const lab of all(".lab", wide.matches ? beside : document)) if (!runs.has(lab)) run(lab);
}

// A tree that is too wide for its card starts with its root in view.
function centreTrees(within) {
  for (const box of all(".scrolls:has(svg)", within)) box.scrollLeft = (box.scrollWidth - box.clientWidth) / 2;
}

export function setUpFigures() {
  for (const figure of all(".slot > .shown")) slots.set(figure, figure.parentElement);
  for (const select of all(".knobs select")) select.previousElementSibling.value = select.selectedIndex;
  all(".price input").forEach(showPrice);
  centreTrees(document);
  for (const answer of all('.task:not([data-figures=""]) .answer')) {
    const open = recalled.has(answer.closest(".task").id) ? "open" : "";
    answer.insertAdjacentHTML("beforebegin", `<details class="recall small" ${open}><summary>Show the figures here</summary><div></div></details>`);
  }
  const worked = one(".task") ? null : one(".reveal"); // A worked example is read from its top.
  inHand = one(".task:not(.correct, .kept)") ?? worked ?? all("[data-figures]").at(-1);
  arrange();
}

// Those that the next page also has keep their knobs, their price and their results.
export function keepFigures(next) {
  for (const figure of all(".shown")) next.getElementById(figure.id)?.replaceWith(figure);
}

function movePrice(slider) {
  alpha = JSON.parse(slider.dataset.prices)[slider.value];
  all(".price input").forEach(showPrice);
}

// Each stair's own price is a stop, so the last stop up to α is on the same stair as α.
function showPrice(slider) {
  slider.value = JSON.parse(slider.dataset.prices).findLastIndex((price) => price <= alpha);
  const reading = JSON.parse(slider.dataset.readings)[slider.value];
  slider.nextElementSibling.textContent = reading;
  slider.setAttribute("aria-valuetext", reading);
  for (const cursor of all(".cursor", slider.closest("figure"))) {
    const [x, y] = JSON.parse(cursor.dataset.places)[slider.value];
    cursor.setAttribute("transform", `translate(${x} 0)`);
    one("circle", cursor).setAttribute("cy", y);
  }
  for (const svg of all("svg", slider.closest("figure"))) {
    const frames = all(".frame", svg);
    const kept = frames.findLast((frame) => frame.dataset.from <= alpha);
    for (const frame of frames) frame.setAttribute("visibility", frame === kept ? "visible" : "hidden");
  }
}

function dragPrice(event) {
  const svg = event.target.closest("svg:has(.cursor)");
  if (!svg || !event.buttons) return;
  const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  const distances = JSON.parse(one(".cursor", svg).dataset.places).map(([at]) => Math.abs(at - x));
  const slider = one(".price input", svg.closest("figure"));
  slider.value = distances.indexOf(Math.min(...distances));
  movePrice(slider);
}

async function run(lab) {
  const { id } = lab.parentElement;
  const query = new URLSearchParams({ run: id });
  for (const select of all("select", lab)) query.set(select.name.slice(id.length + 1), select.value);
  runs.get(lab)?.abort();
  runs.set(lab, new AbortController());
  const { signal } = runs.get(lab);
  lab.setAttribute("aria-busy", "true");
  const page = await fetchPage(`${location.pathname}?${query}`, { signal });
  if (signal.aborted) return;
  const results = page?.document.getElementById(id)?.querySelector(".results");
  lab.removeAttribute("aria-busy");
  lab.classList.toggle("stopped", !results);
  const tables = all("details", lab).map((table) => table.open);
  one(".results", lab).replaceChildren(...(results?.children ?? []));
  all("details", lab).forEach((table, at) => (table.open = tables[at]));
  all(".price input", lab).forEach(showPrice);
  centreTrees(lab);
}

// On a narrow screen a task's figures may be far above it, so it offers a copy.
function recall({ target }) {
  if (!target.matches(".recall")) return;
  const task = target.closest(".task");
  target.open ? recalled.add(task.id) : recalled.delete(task.id);
  const ids = target.open ? task.dataset.figures.split(" ").filter(Boolean) : [];
  const figures = ids.flatMap((id) => all("figure", document.getElementById(id)));
  target.lastElementChild.replaceChildren(...figures.map((figure) => figure.cloneNode(true)));
}

function takeInHand({ target }) {
  inHand = target.closest("[data-figures]") ?? inHand;
  arrange();
}

document.addEventListener("input", ({ target }) => {
  if (target.matches(".price input")) movePrice(target);
  if (target.matches(".knobs input")) target.nextElementSibling.selectedIndex = target.value;
  if (target.matches(".knobs select")) target.previousElementSibling.value = target.selectedIndex;
});
document.addEventListener("change", ({ target }) => target.closest(".knobs") && run(target.closest(".lab")));
document.addEventListener("click", (event) => {
  if (!event.target.matches(".lab button")) return;
  event.preventDefault();
  run(event.target.closest(".lab"));
});
document.addEventListener("toggle", recall, true);
document.addEventListener("focusin", takeInHand);
document.addEventListener("pointerdown", dragPrice);
document.addEventListener("pointermove", dragPrice);
wide.addEventListener("change", arrange);
