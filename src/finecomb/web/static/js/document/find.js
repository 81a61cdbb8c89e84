// Finding words in the open document. The browser's own search cannot see into pictures of pages.

import { one } from "../dom.js";
import { escaped } from "./contract.js";
import { contract, marks, reveal, topOffset } from "./viewer.js";

const MOST = 2000;
const form = one("#find");
const [input, tally] = form.children;
let [matches, index] = [[], 0];

function show() {
  const count = `${index + 1} of ${matches.length}${matches.length === MOST ? "+" : ""}`;
  tally.textContent = matches.length ? count : input.value.trim() && "None";
  marks.set("matches", matches.map((span, at) => ({ ...span, style: at === index ? "sought" : "match" })));
  if (matches.length) reveal(matches[index]);
}

input.addEventListener("input", () => {
  const pattern = escaped(input.value.trim())
    .replace(/\s+/g, "\\s+")
    .replace(/["“”]/g, '["“”]')
    .replace(/['‘’]/g, "['‘’]");
  matches = [];
  for (const { index: start, 0: words } of pattern ? contract.text.matchAll(new RegExp(pattern, "giu")) : []) {
    if (matches.push({ start, end: start + words.length }) === MOST) break;
  }
  const top = topOffset();
  index = Math.max(matches.findIndex(({ start }) => start >= top), 0);
  show();
});

input.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  index = (index + (event.shiftKey ? matches.length - 1 : 1)) % (matches.length || 1);
  show();
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "f" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  input.focus();
  input.select();
});
