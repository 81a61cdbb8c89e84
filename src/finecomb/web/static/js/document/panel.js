// The findings beside the document, kept in step with the marks on it.

import { afterDecisions, keepingPlace } from "../decisions.js";
import { all, on, one } from "../dom.js";
import { currentItem, makeCurrent } from "../keys.js";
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
  const shown = carried("marks").map(([start, end, state, field]) => ({
    ...contract.spanFrom([start, end]),
    style: field === cell ? `${state} open` : state,
    data: { field, from: start },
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

/** Open a finding at the quote that holds an offset of the server's, without scrolling the document. */
export async function open(cell, at) {
  if (!sectionOf(cell)) await refresh(cell);
  const items = all("[data-item]", sectionOf(cell));
  const holds = (item) => {
    const [start, end] = item.dataset.span?.split("-").map(Number) ?? [];
    return start <= at && at < end;
  };
  staying(() => makeCurrent(items.find(holds) ?? items[0]));
  return sectionOf(cell);
}

async function refresh(cell) {
  const fresh = await part(`${address}/panel?${new URLSearchParams({ field: cell })}`);
  const before = currentItem()?.dataset.span;
  staying(() => {
    keepingPlace(() => sectionOf(cell), () => panel.replaceChildren(fresh));
    if (cell && !currentItem()) makeCurrent(one("[data-item]", sectionOf(cell)));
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

afterDecisions(async (_, cell) => {
  await refresh(cell);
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
  if (!section.open) return makeCurrent(one("[data-item]", section));
  section.open = false;
  currentItem()?.classList.remove("current");
  paint();
});

on("click", "#panel .cite", (link, event) => {
  event.preventDefault();
  reveal(spanOf(link.closest("[data-item]")));
});

on("click", "#viewer [data-field]:not(.selected, .reference)", ({ dataset }, event) => {
  if (getSelection().isCollapsed && event.detail === 1) open(dataset.field, Number(dataset.from));
});
