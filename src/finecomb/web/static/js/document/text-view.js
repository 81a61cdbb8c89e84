// The document as set text. Only the stretches near the screen are laid out and marked.

import { element } from "../dom.js";
import { countBefore } from "./contract.js";
import { drawn } from "./marks.js";

const PARAGRAPHS = 24;
const [LINE_CHARACTERS, LINE_HEIGHT, PARAGRAPH_GAP] = [95, 25, 11];

export class TextView {
  #near = new Set();
  #stretches = [];
  /** Each paragraph's element, and the other way round. */
  #elements = [];
  #paragraphs = new Map();

  constructor(viewer, contract, marks, onSelect) {
    Object.assign(this, { viewer, contract, marks });
    this.element = element("div", { className: "text" });
    const observer = new IntersectionObserver((entries) => this.#see(entries), { root: viewer, rootMargin: "600px" });
    for (let first = 0; first < contract.paragraphs.length; first += PARAGRAPHS) {
      const stretch = this.#stretch(contract.paragraphs.slice(first, first + PARAGRAPHS));
      this.#stretches.push(stretch);
      this.element.append(stretch);
      observer.observe(stretch);
    }
    if (this.#stretches.length) this.#paint(this.#stretches[0]);
    // A drag may end anywhere in the window.
    this.element.addEventListener("pointerdown", () => {
      const finish = (event) => setTimeout(() => this.#selected() && onSelect(this.#selected(), event));
      addEventListener("pointerup", finish, { once: true });
    });
  }

  repaint() {
    for (const stretch of this.#near) this.#paint(stretch);
  }

  /** The element at the start of a span, for scrolling to. */
  async locate({ start }) {
    const index = Math.max(countBefore(this.contract.paragraphs, (each) => each.start <= start) - 1, 0);
    const paragraph = this.#elements[index];
    if (!paragraph) return null;
    // Stretches that were never laid out have only guessed heights, which would shift the place.
    for (const near of [-1, 0, 1]) {
      const stretch = this.#stretches[Math.floor(index / PARAGRAPHS) + near];
      if (stretch) stretch.style.contentVisibility = "visible";
    }
    this.#paint(paragraph.parentElement);
    let offset = this.contract.paragraphs[index].start;
    return [...paragraph.children].find((run) => (offset += run.textContent.length) > start) ?? paragraph;
  }

  /** The offset of the text at the top of the screen. */
  top() {
    const edge = this.viewer.getBoundingClientRect().top;
    const isAbove = (each) => each.getBoundingClientRect().bottom < edge + LINE_HEIGHT;
    const paragraphs = [...(this.#stretches[countBefore(this.#stretches, isAbove)]?.children ?? [])];
    return this.#paragraphs.get(paragraphs.find((each) => !isAbove(each)))?.start ?? 0;
  }

  #stretch(paragraphs) {
    const stretch = element("section");
    let height = 0;
    for (const paragraph of paragraphs) {
      const { start, end, style } = paragraph;
      const made = element("p", { className: style }, this.contract.text.slice(start, end));
      this.#elements.push(made);
      this.#paragraphs.set(made, paragraph);
      stretch.append(made);
      height += Math.ceil((end - start) / LINE_CHARACTERS) * LINE_HEIGHT + PARAGRAPH_GAP;
    }
    stretch.style.containIntrinsicHeight = `auto ${height}px`;
    return stretch;
  }

  #see(entries) {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) this.#near.delete(target);
      else if (!this.#near.has(target)) this.#paint(target);
    }
  }

  #paint(stretch) {
    this.#near.add(stretch);
    for (const made of stretch.children) {
      const paragraph = this.#paragraphs.get(made);
      const heading = { start: paragraph.start, end: paragraph.headingEnd, style: "bold" };
      const runs = this.marks.runs(paragraph, [heading]);
      made.replaceChildren(...runs.map((run) => drawn(run, this.contract.text.slice(run.start, run.end))));
    }
  }

  #selected() {
    const selection = getSelection();
    if (selection.isCollapsed) return null;
    const range = selection.getRangeAt(0);
    const start = this.#offsetOf(range.startContainer, range.startOffset);
    return this.contract.trimmed({ start, end: this.#offsetOf(range.endContainer, range.endOffset) });
  }

  /** A point between or outside the paragraphs counts as the end of the one before it. */
  #offsetOf(node, offset) {
    const range = new Range();
    range.setStart(node, offset);
    const index = countBefore(this.#elements, (each) => range.comparePoint(each, 0) <= 0) - 1;
    if (index < 0) return 0;
    const { start, end } = this.contract.paragraphs[index];
    if (!this.#elements[index].contains(node)) return end;
    range.setStart(this.#elements[index], 0);
    return start + range.toString().length;
  }
}
