// What is drawn on the document. Overlapping marks are cut into runs, which either view can draw.

import { element } from "../dom.js";

export class Marks {
  /** Lists of `{start, end, style, data, title}`, by what they are for. */
  #layers = new Map();
  #contract;
  onChange = () => {};

  constructor(contract) {
    this.#contract = contract;
  }

  set(layer, marks) {
    this.#layers.set(layer, marks);
    this.onChange();
  }

  /** Stretches that cover the span end to end, each with the marks that lie on it. */
  runs(span, extra = []) {
    const { references } = this.#contract;
    const overlaps = ({ start, end }) => start < span.end && span.start < end;
    const named = (style) => (each) => ({ ...each, style, data: { [style]: each.name, at: each.start } });
    const marks = [
      ...[...this.#layers.values()].flatMap((layer) => layer.filter(overlaps)),
      ...this.#contract.termsIn(span).map(named("term")),
      ...references.filter(overlaps).map(named("reference")),
      ...extra,
    ];
    const edges = marks.flatMap(({ start, end }) => [start, end]).filter((at) => span.start < at && at < span.end);
    const cuts = [...new Set([span.start, ...edges, span.end])].sort((first, second) => first - second);
    return cuts.slice(1).map((end, index) => ({
      start: cuts[index],
      end,
      marks: marks.filter((mark) => mark.start < end && cuts[index] < mark.end),
    }));
  }
}

/** The element that draws a run. The open finding shows alone, and else the shortest mark takes a click. */
export function drawn({ marks }, ...children) {
  const isOpen = (mark) => mark.style.includes("open");
  const shown = marks.some(isOpen) ? marks.filter((mark) => isOpen(mark) || !mark.data?.field) : marks;
  const coloured = shown.some(({ style }) => !["term", "reference", "bold"].includes(style));
  const className = shown.map(({ style }) => style).join(" ");
  const made = element(coloured ? "mark" : "span", { className }, ...children);
  const longestFirst = shown.toSorted((first, second) => second.end - second.start - (first.end - first.start));
  Object.assign(made.dataset, ...longestFirst.map(({ data }) => data));
  // A term or a reference has its own box to show.
  if (!made.dataset.at) made.title = [...new Set(marks.flatMap(({ title }) => title ?? []))].join("\n");
  return made;
}
