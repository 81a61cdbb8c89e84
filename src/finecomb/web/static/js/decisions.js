// Saving and undoing decisions. A page says how it shows their results with `afterDecisions`.

import { all, on, one, released } from "./dom.js";
import { bind, currentItem, holdingKeys, makeCurrent } from "./keys.js";
import { reviewer } from "./reviewer.js";
import { base, part, post } from "./server.js";
import { toast } from "./toast.js";

const SAVED = {
  accept: "Passage accepted.",
  add: "Passage added.",
  reject: "Passage rejected.",
  adjust: "Passage adjusted.",
  confirm: "Confirmed: there are no others.",
  absent: "Confirmed absent.",
  answer: "Answer saved.",
  fact: "Value saved.",
  note: "Note saved.",
};

/** This page's decisions that can be undone, oldest first. */
const made = [];
/** The versions of cells that this page has itself moved on from, so that its edits never conflict. */
const passed = new Set();
/** What is being saved, so that a double click makes one decision. */
const pending = new Set();
let refresh = async () => {};

/** `show(number, cell)` brings the page up to date with one cell of one document. */
export function afterDecisions(show) {
  refresh = show;
}

/** A decision made while another is being saved waits for its turn. After a conflict, the page shows theirs. */
export async function save(number, cell, path, values, message, onSaved = () => {}) {
  const asked = JSON.stringify([number, path, values]);
  if (pending.has(asked)) return;
  pending.add(asked);
  await holdingKeys(async () => {
    let { version } = values;
    while (passed.has(`${number} ${cell} ${version}`)) version += 1;
    let receipt;
    try {
      receipt = await post(`${base}/documents/${number}/${path}`, { ...values, version, by: reviewer() });
    } catch (error) {
      if (error.status === 409) await refresh(number, cell);
      throw error;
    }
    onSaved();
    passed.add(`${number} ${receipt.cell} ${version}`);
    const undone = made.findIndex(({ id }) => id === receipt.id);
    if (undone >= 0) made.splice(undone, 1);
    if (path !== "undo") made.push({ number, cell, id: receipt.id, version });
    await refresh(number, cell);
    toast(message, path === "undo" ? {} : { label: "Undo (u)", action: undoLast });
  }).finally(() => pending.delete(asked));
}

/** `seen` is the cell as the reviewer saw it: its document, hash, cell and version. */
export function decide(seen, change, onSaved) {
  const values = { change, hash: seen.hash, version: Number(seen.version) };
  return save(seen.document, seen.cell, "decisions", values, SAVED[change.action], onSaved);
}

function undoLast() {
  if (!made.length) return toast("There is nothing to undo on this page.");
  const { number, cell, id, version } = made.at(-1);
  return save(number, cell, "undo", { id, version }, "Undone.");
}

/** Swap part of the page, and keep a note that is being written in it. */
export function keepingDraft(scopeOf, swap) {
  const formOf = () => scopeOf() && one("form.note", scopeOf());
  const [draft, focused] = [formOf(), document.activeElement];
  swap();
  if (!draft?.elements.text.value) return;
  formOf()?.replaceWith(draft);
  if (draft.contains(focused)) focused.focus();
}

/** The same, and keep the keyboard's place: the next unchecked quote, or else where it was. */
export function keepingPlace(scopeOf, swap) {
  const index = scopeOf() ? all("[data-item]", scopeOf()).indexOf(currentItem()) : -1;
  const wasUnchecked = currentItem()?.matches(".found, .possible");
  keepingDraft(scopeOf, swap);
  if (index < 0 || !scopeOf()) return;
  const items = all("[data-item]", scopeOf());
  const next = wasUnchecked && items.slice(index).find((item) => item.matches(".found"));
  makeCurrent(next || items[Math.min(index, items.length - 1)], { focus: !one("form.note:focus-within") });
}

export const evidenceOf = (number, cell) =>
  part(`${base}/documents/${number}/finding?${new URLSearchParams({ field: cell })}`);

/** Bring a card of evidence up to date, if the page shows it. */
export async function refreshEvidence(number, cell) {
  const selector = `.finding[data-document="${number}"][data-cell="${CSS.escape(cell)}"]`;
  const card = () => one(selector)?.closest(".evidence");
  if (!card()) return;
  const fresh = await evidenceOf(number, cell);
  await released(document.body);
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

// A second click can land on what the first one brought.
const onSingleClick = (selector, handle) => on("click", selector, (button, event) => event.detail > 1 || handle(button));

onSingleClick("[data-change]", (button) => decide(seenAt(button), JSON.parse(button.dataset.change)));

onSingleClick("[data-undo]", (button) => {
  const { document: number, cell, version } = seenAt(button);
  save(number, cell, "undo", { id: Number(button.dataset.undo), version: Number(version) }, "Undone.");
});

on("submit", ".finding form", async (form, event) => {
  event.preventDefault();
  await decide(seenAt(form), changeIn(form, seenAt(form)), () => form.matches(".note") && form.reset());
});

bind("u", undoLast);

// A decision that waits behind another has not been sent yet.
addEventListener("beforeunload", (event) => pending.size > 1 && event.preventDefault());
