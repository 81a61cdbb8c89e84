// The findings beside the document, kept in step with the marks on it.

import { afterDecisions, keepingDraft, keepingPlace } from "../decisions.js";
import { all, on, one, released } from "../dom.js";
import { bind, currentItem, holdingKeys, makeCurrent, step } from "../keys.js";
import { part } from "../server.js";
import { address, contract, facts, marks, reveal } from "./viewer.js";

const panel = one("#panel");
const carried = (name) => JSON.parse(panel.firstElementChild.dataset[name]);
const sectionOf = (cell) => one(`details[data-cell="${CSS.escape(cell)}"]`, panel);
/** The page must not scroll while the reviewer is working on it. */
let following = true;

export const openCell = () => one("details[open]", panel)?.dataset.cell;
export const fields = () => carried("fields");
export const spanOf = (item) => contract.spanFrom(item.dataset.span.split("-").map(Number));

/** A cell as the reviewer sees it, for `decide`. */
export const seen = (cell) => ({ ...facts, cell, version: carried("versions")[cell] ?? 0 });

export function paint() {
  const cell = openCell();
  const titles = new Map(fields().map(({ type, id, title }) => [`${type}:${id}`, title]));
  const shown = carried("marks").map(([start, end, state, field]) => ({
    ...contract.spanFrom([start, end]),
    style: field === cell ? `${state} open` : state,
    data: { field, from: start },
    title: titles.get(field),
  }));
  // A candidate is marked only while it is being read.
  const item = currentItem();
  if (item?.matches(".possible")) shown.push({ ...spanOf(item), style: "possible open", data: { field: cell } });
  marks.set("findings", shown);
}

function staying(work) {
  following = false;
  work();
  following = true;
}

/** Only the open finding has its quotes and controls in the page, which keeps a long contract quick. */
async function fetchPanel(cell) {
  const fresh = await part(`${address}/panel?${new URLSearchParams({ field: cell, hash: facts.hash })}`);
  await released(panel);
  return fresh;
}

function swap(fresh) {
  const { scrollTop } = panel.parentElement;
  keepingDraft(() => one("#notes"), () => panel.replaceChildren(fresh));
  panel.parentElement.scrollTop = scrollTop;
}

/** Open a finding, and go to the item that `choose` takes from its list. */
function enter(cell, choose, { follow }) {
  return holdingKeys(async () => {
    if (cell !== openCell()) swap(await fetchPanel(cell));
    const go = () => makeCurrent(choose(all("[data-item]", panel)));
    if (follow) go();
    else staying(go);
    return sectionOf(cell);
  });
}

/** Open a finding at the quote that holds an offset of the server's, without scrolling the document. */
export function open(cell, at) {
  const holds = (item) => {
    const [start, end] = item.dataset.span?.split("-").map(Number) ?? [];
    return start <= at && at < end;
  };
  return enter(cell, (items) => items.find(holds) ?? items[0], { follow: false });
}

function walk(by) {
  if (step(by)) return;
  const sections = all("details", panel);
  const next = openCell() ? sections[sections.findIndex((section) => section.open) + by] : sections[0];
  if (next) return enter(next.dataset.cell, (items) => items.at(by > 0 ? 0 : -1), { follow: true });
}

async function refresh(cell) {
  const fresh = await fetchPanel(cell);
  const before = currentItem()?.dataset.span;
  staying(() => {
    keepingPlace(() => sectionOf(cell), () => swap(fresh));
    if (!currentItem()) makeCurrent(one("[data-item]", panel));
  });
  paint();
  const item = currentItem();
  if (item?.matches(".found") && before && item.dataset.span !== before) reveal(spanOf(item));
}

export async function showContext() {
  const wasOpen = one("#context .flags")?.open;
  one("#context").replaceChildren(await part(`${address}/context`));
  one("#context .flags").open = Boolean(wasOpen);
}

bind("j", () => walk(1));
bind("k", () => walk(-1));

afterDecisions(async (_, cell) => {
  // The document's own notes have no cell.
  await refresh(cell || (openCell() ?? ""));
  showContext();
});

on("current", "#panel [data-item]", (item) => {
  item.closest("details").scrollIntoView({ block: "nearest" });
  item.scrollIntoView({ block: "nearest" });
  paint();
  if (following && item.dataset.span) reveal(spanOf(item));
});

on("click", "#panel summary", (summary, event) => {
  const section = summary.parentElement;
  event.preventDefault();
  if (!section.open) return enter(section.dataset.cell, (items) => items[0], { follow: true });
  section.open = false;
  one(".finding", section).remove();
  paint();
});

on("click", "#panel .cite", (link, event) => {
  event.preventDefault();
  reveal(spanOf(link.closest("[data-item]")));
});

on("click", "#viewer [data-field]:not(.selected, .reference)", ({ dataset }, event) => {
  if (getSelection().isCollapsed && event.detail === 1) open(dataset.field, Number(dataset.from));
});
