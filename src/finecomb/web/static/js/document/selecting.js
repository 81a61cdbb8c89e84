// Selecting whole sentences with the keyboard, and adjusting a passage with the keyboard or the pointer.

import { on, one } from "../dom.js";
import { bind, currentItem } from "../keys.js";
import { countBefore } from "./contract.js";
import { spanOf } from "./panel.js";
import { offer } from "./picker.js";
import { contract, marks, reveal, topOffset, viewer } from "./viewer.js";

const KEYS = "↑ ↓ move by a sentence, with Shift they extend. Enter goes on, and Esc cancels.";
const hint = one("#hint");
const { sentences } = contract;
/** Indices of sentences: the selection runs from `anchor` to `head`, either way. */
let cursor = null;
let adjusting = null;

export function selectedSpan() {
  if (!cursor) return null;
  const { anchor, head } = cursor;
  return { start: sentences[Math.min(anchor, head)].start, end: sentences[Math.max(anchor, head)].end };
}

const sentenceAt = (offset) => Math.min(countBefore(sentences, ({ end }) => end <= offset), sentences.length - 1);

function moveTo(anchor, head) {
  cursor = { anchor, head };
  marks.set("selection", [{ ...selectedSpan(), style: "selected" }]);
  reveal(sentences[head]);
}

function begin({ start, end }, message) {
  if (!sentences.length) return;
  Object.assign(hint, { textContent: `${message} ${KEYS}`, hidden: false });
  viewer.focus();
  moveTo(sentenceAt(start), sentenceAt(end - 1));
}

function finish(span, x, y) {
  const replaced = adjusting;
  cursor = adjusting = null;
  hint.hidden = true;
  if (span) offer(span, x, y, replaced);
  else marks.set("selection", []);
}

export function adjust(item) {
  adjusting = { span: spanOf(item), seen: { ...item.closest(".finding").dataset } };
  begin(adjusting.span, "Drag over the right words, or use the keys:");
}

bind("s", () => begin({ start: topOffset(), end: topOffset() + 1 }, "Selecting:"));
viewer.addEventListener("selected", ({ detail: { span, x, y } }) => finish(span, x, y));

on("click", "[data-adjusts]", (link, event) => {
  event.preventDefault();
  adjust(link.closest("[data-item]"));
});

viewer.addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!cursor || !(step || event.key === "Enter" || event.key === "Escape")) return;
  event.preventDefault();
  if (step) {
    const head = Math.min(Math.max(cursor.head + step, 0), sentences.length - 1);
    return moveTo(event.shiftKey ? cursor.anchor : head, head);
  }
  if (event.key === "Escape") currentItem()?.focus();
  const last = [...viewer.querySelectorAll(".selected")].at(-1) ?? viewer;
  const { left, bottom } = last.getBoundingClientRect();
  finish(event.key === "Enter" ? selectedSpan() : null, left + 40, Math.min(bottom, innerHeight) - 12);
});
