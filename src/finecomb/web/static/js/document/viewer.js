// The document on screen, as pages or as text, behind one interface.

import { on, one } from "../dom.js";
import { base, get } from "../server.js";
import { toast } from "../toast.js";
import { Contract } from "./contract.js";
import { Marks } from "./marks.js";
import { PageView } from "./page-view.js";
import { TextView } from "./text-view.js";

export const facts = one("#document").dataset;
export const address = `${base}/documents/${facts.document}`;
export const viewer = one("#viewer");

const ready = get(`${address}/text`).then((structure) => {
  const contract = new Contract(structure);
  return { contract, marks: new Marks(contract) };
});

/** A selection with the pointer, as an event: `detail` has its span and where the pointer was. */
function onSelect(span, { clientX: x, clientY: y }) {
  viewer.dispatchEvent(new CustomEvent("selected", { detail: { span, x, y } }));
}

function onFailure(message) {
  if (view !== pages) return;
  toast(`${message} The text is shown instead.`, { label: "Dismiss", lasting: true });
  ready.then(() => view === pages && switchView());
}

const count = Number(facts.pages);
const pages = count ? new PageView(viewer, address, count, ready, { onSelect, onFailure }) : null;
let [view, text, wanted] = [pages, null, null];
if (pages) viewer.replaceChildren(pages.element);
if (pages && !location.hash && !one("#panel details[open]")) pages.load(pages.pages[0]);

export const { contract, marks } = await ready;
marks.onChange = () => view.repaint();
if (!pages) show(null);

function show(chosen) {
  view = chosen ?? (text ??= new TextView(viewer, contract, marks, onSelect));
  viewer.replaceChildren(view.element);
  view.repaint();
}

async function switchView() {
  const start = wanted?.start ?? view.top();
  show(view === pages ? null : pages);
  one("#switch").textContent = view === pages ? "Text" : "Pages";
  one("#pager").hidden = one("#zoom").hidden = view !== pages;
  await reveal({ start }, { always: true });
}

export const topOffset = () => view.top();

/** Scroll a span to the upper part of the screen, unless it starts there already. */
export async function reveal(span, { always = false } = {}) {
  wanted = span;
  const target = await view.locate(span);
  if (wanted !== span || !target) return;
  wanted = null;
  const { top, height } = viewer.getBoundingClientRect();
  const down = target.getBoundingClientRect().top - top;
  if (always || down < 8 || down > 0.7 * height) viewer.scrollBy(0, down - (always ? 24 : 0.22 * height));
}

if (pages) {
  const pager = one("#pager input");
  viewer.addEventListener("scroll", () => {
    if (view === pages) pager.value = pages.pageAt(innerHeight / 2).number;
  });
  pager.addEventListener("change", () => pages.pages[pager.value - 1]?.element.scrollIntoView());
  on("click", "#zoom button", (button) => pages.zoom(Number(button.dataset.factor)));
  on("click", "#switch", switchView);
}
