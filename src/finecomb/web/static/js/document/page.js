// The document's page. Its address can name a finding (`?field=`) and a span (`#START-END`).

import { one } from "../dom.js";
import { currentItem, makeCurrent } from "../keys.js";
import "./definitions.js";
import "./find.js";
import { open, openCell, paint, showContext } from "./panel.js";
import { adjust } from "./selecting.js";
import { contract, marks, reveal, viewer } from "./viewer.js";

async function goToAddress() {
  const [, start, end, adjusting] = location.hash.match(/^#(\d+)-(\d+)(-adjust)?$/) ?? [];
  if (!start) return marks.set("sought", []);
  const span = contract.spanFrom([Number(start), Number(end)]);
  if (openCell()) await open(openCell(), Number(start));
  const isQuote = currentItem()?.dataset.span === `${start}-${end}`;
  marks.set("sought", isQuote ? [] : [{ ...span, style: "sought" }]);
  await reveal(span);
  if (adjusting && isQuote) adjust(currentItem());
}

paint();
addEventListener("hashchange", goToAddress);
if (location.hash) await goToAddress();
else if (openCell()) makeCurrent(one("#panel details[open] [data-item]"));
else viewer.focus();
await showContext();
