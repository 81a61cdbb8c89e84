// The chart: moving between cells, their evidence, and the menus that sort, filter and choose columns.

import { afterDecisions, evidenceOf, refreshEvidence } from "./decisions.js";
import { all, on, one, popAt, released } from "./dom.js";
import { onRevision } from "./job.js";
import { holdingKeys, makeCurrent } from "./keys.js";
import { watchEnds } from "./lists.js";
import { base, part } from "./server.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const AFTER_FIRST_FRAME = 50;
const [table, drawer, menu, chooser] = ["#chart", "#drawer", "#menu", "#chooser"].map((id) => one(id));
const headers = table.rows[0].cells;
const currentCell = () => one(".current", table);

function query(changes = {}) {
  const values = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    values.delete(name);
    for (const each of [value].flat().filter(Boolean)) values.append(name, each);
  }
  return `?${values}`;
}

function select(cell, { focus = true } = {}) {
  currentCell()?.removeAttribute("tabindex");
  currentCell()?.classList.remove("current");
  cell.classList.add("current");
  cell.tabIndex = 0;
  if (!focus) return;
  cell.focus({ preventScroll: true });
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

async function showEvidence(cell) {
  const { column } = headers[cell.cellIndex].dataset;
  const number = cell.parentElement.dataset.document;
  const evidence = number && column.includes(":") ? await evidenceOf(number, column) : "";
  if (cell !== currentCell()) return;
  drawer.lastElementChild.replaceChildren(evidence);
  drawer.hidden = false;
  makeCurrent(one("[data-item]", drawer), { focus: false });
  select(cell);
}

async function showMenu(header) {
  menu.replaceChildren(await part(`${base}/chart/menu${query({ column: header.dataset.column })}`));
  const { left, bottom } = header.getBoundingClientRect();
  popAt(menu, left, bottom);
  one("a", menu).focus({ focusVisible: false });
}

function open(cell) {
  select(cell);
  if (cell.dataset.column) return showMenu(cell);
  if (cell.cellIndex > 1) return holdingKeys(() => showEvidence(cell));
  if (cell.cellIndex === 0) one("a", cell)?.click();
}

/** Fetch the rows afresh, keeping the filters, the scroll and the focus. They show if still `wanted` then. */
async function reloadRows(wanted) {
  if (!wanted()) return;
  const page = await part(location.href);
  await released(table);
  if (!wanted()) return;
  if (one("tbody", page).dataset.layout !== table.tBodies[0].dataset.layout) return location.reload();
  for (const selector of ["#chart tbody", "#total", "#none"]) one(selector).replaceWith(one(selector, page));
  watchEnds();
}

on("click", "#chart :is(td, thead th)", open);
on("click", ".drawer .close", () => {
  drawer.hidden = true;
  drawer.lastElementChild.replaceChildren();
  currentCell()?.focus();
});

document.addEventListener("keydown", (event) => {
  const [cell, move] = [currentCell(), MOVES[event.key]];
  if (menu.matches(":popover-open")) {
    const links = all("a", menu);
    if (move) event.preventDefault();
    return move && links.at((links.indexOf(event.target) + move[0]) % links.length).focus();
  }
  if (event.target.closest("input, select, dialog, [popover]") || event.altKey || event.metaKey) return;
  if (!move && (event.key !== "Enter" || event.target !== cell)) return;
  event.preventDefault();
  if (!move) return open(cell);
  const next = cell ? table.rows[cell.parentElement.rowIndex + move[0]]?.cells[cell.cellIndex + move[1]] : headers[0];
  if (!next) return;
  select(next);
  if (!drawer.hidden) holdingKeys(async () => next === currentCell() && showEvidence(next));
});

afterDecisions(async (number, cell) => {
  const address = `${base}/chart/rows${query({ number, layout: table.tBodies[0].dataset.layout })}`;
  const [fresh] = await Promise.all([part(address), refreshEvidence(number, cell)]);
  const row = one(`tr[data-document="${number}"]`, table);
  for (const [index, { className, childNodes }] of [...one("tr", fresh).cells].entries()) {
    const old = row?.cells[index];
    if (!old) continue;
    old.className = `${className}${old === currentCell() ? " current" : ""}`;
    old.replaceChildren(...childNodes);
  }
});

let filtering = Promise.resolve();
on("input", "#name", (input) => {
  history.replaceState(null, "", query({ name: input.value }));
  const { value } = input;
  filtering = filtering.finally(() => reloadRows(() => value === input.value));
});

on("click", "#choose", async () => {
  chooser.replaceChildren(await part(`${base}/chart/columns${query()}`));
  chooser.showModal();
});
on("click", "[data-tick]", (button) => {
  for (const box of all("input", chooser)) box.checked = Boolean(button.dataset.tick);
});
on("submit", "#chooser form", (form, event) => {
  event.preventDefault();
  const show = new FormData(form).getAll("show");
  location.search = query({ show: show.length < all("input", form).length ? show : [] });
});

// Rows come in as a review runs, but never move under a reviewer who is at work on them.
const isAtWork = () =>
  !drawer.hidden || one(".grid").scrollTop || one("#chart:focus-within, dialog[open], .menu:popover-open");
onRevision(() => reloadRows(() => !isAtWork()));

const shown = new URLSearchParams(location.search).getAll("show").map((key) => ["show", key]);
localStorage.setItem(`columns ${base.split("/").pop()}`, new URLSearchParams(shown));
select(one("tbody th", table) ?? headers[0], { focus: false });
requestAnimationFrame(() => setTimeout(() => table.classList.remove("opening"), AFTER_FIRST_FRAME));
