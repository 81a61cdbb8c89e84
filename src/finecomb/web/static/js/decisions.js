// Saving and undoing decisions. A page says how it shows their results with `afterDecisions`.

import { all, on, one } from "./dom.js";
import { bind, currentItem, holdingKeys, isSaving, makeCurrent } from "./keys.js";
import { reviewer } from "./reviewer.js";
import { base, part, post } from "./server.js";
import { toast } from "./toast.js";

const SAVED = {
  accept: "Passage accepted.",
  add: "Passage added.",
  reject: "Passage rejected.",
  adjust: "Passage adjusted.",
  absent: "Confirmed absent.",
  answer: "Answer saved.",
  fact: "Value saved.",
  note: "Note saved.",
};

/** This page's decisions, oldest first, each with the version that its cell had after our last edit. */
const made = [];
let refresh = async () => {};

/** `show(number, cell)` brings the page up to date with one cell of one document. */
export function afterDecisions(show) {
  refresh = show;
}

/** After a conflict too, the page shows what is now saved. */
export function save(number, cell, path, values, message) {
  return holdingKeys(async () => {
    let receipt;
    try {
      receipt = await post(`${base}/documents/${number}/${path}`, { ...values, by: reviewer() });
    } catch (error) {
      if (error.status === 409) await refresh(number, cell);
      throw error;
    }
    for (const each of made) {
      if (each.number === number && each.receipt.cell === receipt.cell) each.receipt.version = receipt.version;
    }
    const undone = made.findIndex((each) => each.receipt.id === receipt.id);
    if (undone >= 0) made.splice(undone, 1);
    if (path !== "undo") made.push({ number, cell, receipt });
    await refresh(number, cell);
    toast(message, path === "undo" ? {} : { label: "Undo (u)", action: undoLast });
  });
}

/** `seen` is the cell as the reviewer saw it: its document, hash, cell and version. */
export function decide(seen, change) {
  const values = { change, hash: seen.hash, version: Number(seen.version) };
  return save(seen.document, seen.cell, "decisions", values, SAVED[change.action]);
}

function undoLast() {
  if (!made.length) return toast("There is nothing to undo on this page.");
  const { number, cell, receipt } = made.at(-1);
  return save(number, cell, "undo", { id: receipt.id, version: receipt.version }, "Undone.");
}

/** Swap part of the page, and keep the keyboard's place: the next unchecked quote, or else where it was. */
export function keepingPlace(scopeOf, swap) {
  const index = scopeOf() ? all("[data-item]", scopeOf()).indexOf(currentItem()) : -1;
  const wasUnchecked = currentItem()?.matches(".found, .possible");
  swap();
  if (index < 0 || !scopeOf()) return;
  const items = all("[data-item]", scopeOf());
  const next = wasUnchecked && items.slice(index).find((item) => item.matches(".found"));
  makeCurrent(next || items[Math.min(index, items.length - 1)]);
}

export const evidenceOf = (number, cell) =>
  part(`${base}/documents/${number}/finding?${new URLSearchParams({ field: cell })}`);

/** Bring a card of evidence up to date, if the page shows it. */
export async function refreshEvidence(number, cell) {
  const selector = `.finding[data-document="${number}"][data-cell="${CSS.escape(cell)}"]`;
  const card = () => one(selector)?.closest(".evidence");
  if (!card()) return;
  const fresh = await evidenceOf(number, cell);
  keepingPlace(card, () => card()?.replaceWith(fresh));
}

function changeIn(form, { field, cell }) {
  const { action } = form.dataset;
  const spans = JSON.parse(form.dataset.spans ?? "[]");
  if (action === "note") return { action, field: cell, spans, text: form.elements.text.value };
  if (action === "answer") {
    const choices = new FormData(form).getAll("choice");
    if (!choices.length) throw new Error("Choose an answer first.");
    return { action, field, spans, choices };
  }
  const filled = all("[data-fact]", form).filter((input) => input.value.trim());
  if (!filled.length) throw new Error("Type a value, or choose “Not stated”.");
  const values = filled.map((input) => ({ ...JSON.parse(input.dataset.fact), value: input.value }));
  return { action, field, values };
}

const seenAt = (control) => control.closest(".finding").dataset;

on("click", "[data-change]", (button) => isSaving() || decide(seenAt(button), JSON.parse(button.dataset.change)));

on("submit", ".finding form", async (form, event) => {
  event.preventDefault();
  if (!isSaving()) await decide(seenAt(form), changeIn(form, seenAt(form)));
});

on("click", "[data-undo]", (button) => {
  const { document: number, cell, version } = seenAt(button);
  if (!isSaving()) save(number, cell, "undo", { id: Number(button.dataset.undo), version: Number(version) }, "Undone.");
});

bind("u", undoLast);
