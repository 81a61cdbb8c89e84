// The document's text and structure.
//
// The server counts code points, and JavaScript counts UTF-16 units, of which an emoji is two. Every offset
// is converted here as it comes in or goes out, so all other modules count units.

/** How many of the sorted items come before the first for which `isBefore` is false. */
export function countBefore(items, isBefore) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(items[middle], middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

export class Contract {
  #astral;
  #terms;

  constructor({ text, paragraphs, sentences, sections, definitions, references, pages }) {
    this.text = text;
    this.#astral = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map((match) => match.index);
    const named = ([start, end, name]) => ({ ...this.spanFrom([start, end]), name });
    this.paragraphs = paragraphs.map(([start, end, headingEnd, style]) => ({
      ...this.spanFrom([start, end]),
      headingEnd: this.#toUnits(headingEnd),
      style,
    }));
    this.sentences = sentences.map((span) => this.spanFrom(span));
    this.sections = sections.map(named);
    this.references = references.map(named);
    this.definitions = Map.groupBy(definitions.map(named), ({ name }) => name);
    this.pageStarts = pages.map((start) => this.#toUnits(start));
    const terms = [...this.definitions.keys()].sort((first, second) => second.length - first.length);
    const choices = terms.map((term) => escaped(term).replaceAll(" ", "\\s+")).join("|") || "(?!)";
    this.#terms = new RegExp(`(?<![\\p{L}\\p{N}])(${choices})s?(?![\\p{L}\\p{N}])`, "gu");
  }

  /** From the server's `[start, end]`. */
  spanFrom([start, end]) {
    return { start: this.#toUnits(start), end: this.#toUnits(end) };
  }

  /** To the server's `[start, end]`. */
  toServer({ start, end }) {
    return [start, end].map((offset) => offset - countBefore(this.#astral, (at) => at < offset));
  }

  quote({ start, end }) {
    return this.text.slice(start, end).replace(/\s+/g, " ").trim();
  }

  /** A span without the white space at its ends, or null if that is all it holds. */
  trimmed({ start, end }) {
    const words = this.text.slice(start, end);
    const first = end - words.trimStart().length;
    return first < end ? { start: first, end: start + words.trimEnd().length } : null;
  }

  /** Each use of a defined term in a span. */
  termsIn({ start, end }) {
    return [...this.text.slice(start, end).matchAll(this.#terms)].map((match) => ({
      start: start + match.index,
      end: start + match.index + match[0].length,
      name: match[1].replace(/\s+/g, " "),
    }));
  }

  /** The section that a reference means: the nearest with its number, since exhibits number afresh. */
  sectionFor(name, offset) {
    const named = this.sections.filter((section) => section.name === name);
    return named.sort((first, second) => Math.abs(first.start - offset) - Math.abs(second.start - offset))[0];
  }

  #toUnits(point) {
    return point + countBefore(this.#astral, (at, index) => at - index < point);
  }
}
