// Long lists come in stretches, as their end comes near the screen.
//
// The end has the next stretch's address in `data-more`, and that stretch brings the next end. Or it stays,
// and holds the numbers of the documents that are still to come in `data-rest`.

import { all } from "./dom.js";
import { part } from "./server.js";

const STRETCH = 25;
const loading = new WeakSet();
const ends = new IntersectionObserver(
  (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && extend(target)),
  { scrollMargin: "250px" },
);

async function extend(end) {
  if (loading.has(end)) return;
  loading.add(end);
  ends.unobserve(end);
  const rest = end.dataset.rest?.split(" ") ?? [];
  const numbers = rest.splice(0, STRETCH).map((number) => `&number=${number}`);
  end.before(await part(end.dataset.more + numbers.join("")));
  if (rest.length) end.dataset.rest = rest.join(" ");
  else end.remove();
  loading.delete(end);
  watchEnds();
}

export function watchEnds() {
  for (const end of all("[data-more]")) ends.observe(end);
}
