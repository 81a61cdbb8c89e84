// What a selection can become: a passage, evidence, a value or a note.

import { decide } from "../decisions.js";
import { all, element, on, one, popAt } from "../dom.js";
import { fields, open, openCell, seen } from "./panel.js";
import { contract, marks } from "./viewer.js";

const picker = one("#picker");
const [input, list] = picker.children;
const USES = { topic: "passage", question: "evidence", fact: "value" };
let selection = null;
let options = [];

/** The form is saved by the reviewer, with the selection attached. */
function attach(form, span) {
  form.dataset.spans = JSON.stringify([contract.toServer(span)]);
  one("output", form).textContent = `“${contract.quote(span).slice(0, 200)}”`;
  (one(":checked", form) ?? one("input", form)).focus();
}

async function use({ type, id }, span) {
  const cell = `${type}:${id}`;
  const [start, end] = contract.toServer(span);
  if (type === "topic") {
    await decide(seen(cell), { action: "add", field: id, spans: [[start, end]] });
    return open(cell, start);
  }
  const form = one("form", await open(cell));
  if (type === "question") return attach(form, span);
  const value = all("[data-fact]", form).at(-1);
  value.value = contract.quote(span);
  value.dataset.fact = JSON.stringify({ start, end });
  value.focus();
}

function optionsFor(span, adjusting) {
  const isOpen = ({ type, id }) => `${type}:${id}` === openCell();
  const toOption = (field) => [field.title, USES[field.type], () => use(field, span)];
  const ordered = Object.keys(USES).flatMap((type) => fields().filter((field) => field.type === type));
  const adjust = () => {
    const spans = [adjusting.span, span].map((each) => contract.toServer(each));
    return decide(adjusting.seen, { action: "adjust", field: adjusting.seen.field, spans });
  };
  return [
    ...(adjusting ? [["Make this the passage", "adjust", adjust]] : ordered.filter(isOpen).map(toOption)),
    ["Add a note on this", "note", () => attach(one("#notes form"), span)],
    ...ordered.filter((field) => !isOpen(field)).map(toOption),
  ];
}

function filter() {
  const words = input.value.toLowerCase().split(/\s+/);
  const kept = options.filter(([title]) => words.every((word) => title.toLowerCase().includes(word)));
  const button = ([title, kind, choose]) => {
    const onclick = () => {
      picker.hidePopover();
      choose();
    };
    return element("button", { type: "button", role: "option", onclick }, title, element("small", {}, kind));
  };
  list.replaceChildren(...kept.map(button));
  highlight(list.firstElementChild);
}

function highlight(option) {
  if (!option) return;
  for (const each of list.children) each.ariaSelected = each === option;
  option.scrollIntoView({ block: "nearest" });
}

/** `adjusting` is the passage that the selection may replace: `{span, seen}`. */
export function offer(span, x, y, adjusting) {
  selection = span;
  getSelection().removeAllRanges();
  marks.set("selection", [{ ...span, style: "selected" }]);
  options = optionsFor(span, adjusting);
  input.value = "";
  filter();
  popAt(picker, x - 40, y + 16, 32);
}

input.addEventListener("input", filter);
input.addEventListener("keydown", (event) => {
  const chosen = one("[aria-selected=true]", list);
  if (!["Enter", "ArrowDown", "ArrowUp"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "Enter") chosen?.click();
  else highlight(event.key === "ArrowUp" ? chosen?.previousElementSibling : chosen?.nextElementSibling);
});

// Closed as the next drag begins, since the browser would otherwise wait for its end.
on("pointerdown", "#viewer", () => picker.togglePopover(false));
picker.addEventListener("toggle", () => picker.matches(":popover-open") || marks.set("selection", []));

document.addEventListener("copy", (event) => {
  if (!picker.matches(":popover-open") || input.selectionStart < input.selectionEnd) return;
  event.preventDefault();
  event.clipboardData.setData("text/plain", contract.quote(selection));
});
