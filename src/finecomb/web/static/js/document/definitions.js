// A defined term shows its definition, and a cross-reference its section.

import { element, on, one, popAt } from "../dom.js";
import { bind, currentItem } from "../keys.js";
import { toast } from "../toast.js";
import { spanOf } from "./panel.js";
import { selectedSpan } from "./selecting.js";
import { contract, viewer } from "./viewer.js";

const [LONGEST, PAUSE] = [1500, 250];
const box = one("#definition");
let timer;

const linkTo = (span) => `#${contract.toServer(span).join("-")}`;
const sectionOf = ({ dataset }) => contract.sectionFor(dataset.reference, Number(dataset.at));

function entry(title, span) {
  const words = contract.quote({ start: span.start, end: Math.min(span.end, span.start + LONGEST) });
  const quote = element("blockquote", {}, words, span.end - span.start > LONGEST ? " […]" : "");
  return element("div", {}, element("a", { href: linkTo(span) }, title), quote);
}

const definitionsOf = (term) => (contract.definitions.get(term) ?? []).map((span) => entry(`“${term}”`, span));

function show(entries, { left, bottom, height }) {
  box.replaceChildren(...entries);
  if (entries.length) popAt(box, left, bottom + 4, height + 8);
}

document.addEventListener("pointerover", (event) => {
  const run = event.buttons ? null : event.target.closest("#viewer :is(.term, .reference)");
  clearTimeout(timer);
  if (box.contains(event.target) || one("#picker:popover-open")) return;
  timer = setTimeout(() => {
    if (!run?.isConnected || one("#picker:popover-open")) return box.togglePopover(false);
    const section = run.dataset.reference && sectionOf(run);
    const entries = section ? [entry(`§ ${section.name}`, section)] : definitionsOf(run.dataset.term);
    show(entries, run.getBoundingClientRect());
  }, PAUSE);
});

on("click", "#viewer .reference:not(.selected)", (run) => {
  const section = sectionOf(run);
  if (section && getSelection().isCollapsed) location.hash = linkTo(section);
});

addEventListener("hashchange", () => box.togglePopover(false));

bind("d", () => {
  const span = selectedSpan() ?? (currentItem()?.dataset.span && spanOf(currentItem()));
  const terms = new Set(span ? contract.termsIn(span).map(({ name }) => name) : []);
  if (!terms.size) return toast("No defined term is in this passage.");
  show([...terms].flatMap(definitionsOf), { left: viewer.offsetWidth - 460, bottom: innerHeight, height: 16 });
});
