// The document as its real pages: a picture each, with marks drawn over the boxes of its words.

import { element } from "../dom.js";
import { get } from "../server.js";
import { countBefore } from "./contract.js";
import { drawn } from "./marks.js";

const WIDEST = 880;
/** Pages that are only scrolled past are not fetched. */
const LINGER = 80;

export class PageView {
  #near = new Set();
  #zoom = 1;
  #turn = Promise.resolve();

  /** Pictures start to load at once. `ready` brings `{contract, marks}`, which the marks wait for. */
  constructor(viewer, address, count, ready, { onSelect, onFailure }) {
    Object.assign(this, { viewer, address, ready, onFailure });
    this.pages = Array.from({ length: count }, (_, index) => ({
      number: index + 1,
      element: element("div", { className: "paper" }),
      layer: element("div", { className: "layer" }),
      words: [],
    }));
    this.element = element("div", {}, ...this.pages.map((page) => page.element));
    const pageOf = new Map(this.pages.map((page) => [page.element, page]));
    const see = ({ target, isIntersecting }) => this.#see(pageOf.get(target), isIntersecting);
    const observer = new IntersectionObserver((entries) => entries.forEach(see), { root: viewer, rootMargin: "400px" });
    for (const page of this.pages) observer.observe(page.element);
    this.element.addEventListener("pointerdown", (event) => this.#drag(event, onSelect));
    this.element.addEventListener("dblclick", (event) => {
      const word = this.#wordAt(event);
      if (word) onSelect({ start: word.start, end: word.end }, event);
    });
  }

  repaint() {
    for (const page of this.#near) this.#paint(page);
  }

  zoom(factor) {
    const share = this.viewer.scrollTop / this.viewer.scrollHeight;
    this.#zoom = Math.min(Math.max(this.#zoom * factor, 0.5), 2.5);
    this.element.style.setProperty("--zoom", this.#zoom);
    this.viewer.scrollTop = share * this.viewer.scrollHeight;
    for (const page of this.#near) this.load(page);
  }

  /** An element at the start of a span, for scrolling to. */
  async locate({ start }) {
    const { contract } = await this.ready;
    const page = this.pages[Math.max(countBefore(contract.pageStarts, (at) => at <= start) - 1, 0)];
    await this.load(page);
    const word = page.words.find(({ end }) => end > start);
    if (!word) return page.element;
    return page.layer.appendChild(placed(element("span"), word));
  }

  top() {
    const { top } = this.viewer.getBoundingClientRect();
    const page = this.pageAt(top + 1);
    const box = page.element.getBoundingClientRect();
    const word = page.words.find((each) => box.top + each.top * box.height > top) ?? page.words.at(-1);
    return word?.start ?? this.contract?.pageStarts[page.number - 1] ?? 0;
  }

  pageAt(y) {
    const above = countBefore(this.pages, (page) => page.element.getBoundingClientRect().bottom < y);
    return this.pages[Math.min(above, this.pages.length - 1)];
  }

  async load(page) {
    const width = Math.min(Math.round(WIDEST * this.#zoom * (devicePixelRatio > 1 ? 2 : 1.5)), 3000);
    if (!(page.width >= width)) Object.assign(page, { width, pictured: this.#picture(page, width) });
    page.worded ??= this.#words(page);
    const [words, picture] = await Promise.allSettled([page.worded, page.pictured]);
    if (!words.reason && !picture.reason) return this.#paint(page);
    page.width = page.worded = undefined;
    // A script is not told why a picture failed.
    this.onFailure(words.reason?.message ?? `Page ${page.number} cannot be drawn.`);
  }

  #see(page, isNear) {
    if (!isNear) return this.#near.delete(page);
    this.#near.add(page);
    // A page that is not on the screen yet must not slow the one that is.
    const inTurn = () => (this.#turn = this.#turn.then(() => this.element.isConnected && this.#near.has(page) && this.load(page)));
    if (page.width) inTurn();
    else setTimeout(inTurn, LINGER);
  }

  async #picture(page, width) {
    const src = `${this.address}/pages/${page.number}/image?width=${width}`;
    const image = element("img", { alt: `Page ${page.number}`, src });
    await image.decode();
    const shape = `${image.naturalWidth} / ${image.naturalHeight}`;
    page.element.style.setProperty("--shape", shape);
    // Pages that have not come yet are taken to be like the first that did.
    if (!this.element.style.getPropertyValue("--shape")) this.element.style.setProperty("--shape", shape);
    page.element.replaceChildren(image, page.layer);
  }

  async #words(page) {
    const [words, ready] = await Promise.all([get(`${this.address}/pages/${page.number}/words`), this.ready]);
    Object.assign(this, ready);
    page.words = words.map(([start, end, left, top, right, bottom]) => ({
      ...this.contract.spanFrom([start, end]),
      ...{ left, top, right, bottom },
    }));
  }

  #paint({ words, layer }) {
    if (!words.length) return;
    const runs = this.marks.runs({ start: words[0].start, end: words.at(-1).end }).filter((run) => run.marks.length);
    layer.replaceChildren(...runs.flatMap((run) => linesOf(run, words).map((box) => placed(drawn(run), box))));
  }

  /** The word nearest the pointer, taking its own line before any other. */
  #wordAt({ clientX, clientY }) {
    const { element: paper, words } = this.pageAt(clientY);
    const box = paper.getBoundingClientRect();
    const [x, y] = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
    const distance = (word) =>
      Math.max(word.left - x, x - word.right, 0) + 40 * Math.max(word.top - y, y - word.bottom, 0);
    return words.reduce((best, word) => (distance(word) < distance(best) ? word : best), words[0]);
  }

  #drag(down, onSelect) {
    const first = down.button === 0 && down.pointerType !== "touch" && this.#wordAt(down);
    if (!first) return;
    const dragging = new AbortController();
    let span;
    const move = (event) => {
      const last = this.#wordAt(event);
      if (!last || (!span && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < 5)) return;
      span = { start: Math.min(first.start, last.start), end: Math.max(first.end, last.end) };
      this.marks.set("selection", [{ ...span, style: "selected" }]);
      const { top, bottom } = this.viewer.getBoundingClientRect();
      this.viewer.scrollBy(0, Math.min(event.clientY - top - 24, 0) + Math.max(event.clientY - bottom + 24, 0));
    };
    const finish = (event) => {
      dragging.abort();
      if (span) setTimeout(() => onSelect(span, event));
    };
    addEventListener("pointermove", move, { signal: dragging.signal });
    addEventListener("pointerup", finish, { signal: dragging.signal });
  }
}

/** A box for each line of a run. It takes in the spaces that it covers, so that neighbouring runs meet. */
function linesOf({ start, end }, words) {
  const boxes = [];
  const across = (word, at) => word.left + ((word.right - word.left) * (at - word.start)) / (word.end - word.start);
  for (let index = Math.max(countBefore(words, (word) => word.start <= start) - 1, 0); index < words.length; index++) {
    const [word, next] = [words[index], words[index + 1]];
    if (word.start >= end) break;
    const spaced = end > word.end && next && follows(word, next);
    const left = across(word, Math.min(Math.max(start, word.start), word.end));
    const right = spaced ? next.left : across(word, Math.min(end, word.end));
    if (right <= left) continue;
    const line = boxes.at(-1);
    if (line && follows(line, word)) {
      Object.assign(line, { right, top: Math.min(line.top, word.top), bottom: Math.max(line.bottom, word.bottom) });
    } else boxes.push({ left, right, top: word.top, bottom: word.bottom });
  }
  return boxes;
}

function follows(box, word) {
  const middle = (word.top + word.bottom) / 2;
  return box.top < middle && middle < box.bottom && word.left > box.left;
}

function placed(made, { left, top, right, bottom }) {
  const edges = { left, top, width: right - left, height: bottom - top };
  for (const [name, share] of Object.entries(edges)) made.style[name] = `${100 * share}%`;
  return made;
}
