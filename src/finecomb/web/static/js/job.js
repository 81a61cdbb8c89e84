// The bar that shows a running review, and the "revised" event that says the deal has changed.

import { one, pause } from "./dom.js";
import { base, get, post } from "./server.js";
import { complain } from "./toast.js";

const [BUSY, IDLE] = [500, 4000];
// As the page was made, since a short review can end before the first question to the server.
let seen = one("#job")?.dataset.seen;
let timer;

function show({ running, stage, done, total, error }) {
  const bar = one("#job");
  const [words, progress, stop] = bar.children;
  bar.hidden = !running && !error;
  bar.classList.toggle("failed", !running);
  progress.hidden = stop.hidden = !running;
  const count = total ? `: ${done.toLocaleString()} of ${total.toLocaleString()}` : "…";
  words.textContent = running ? stage + count : `The work stopped. ${error}`;
  progress.value = total ? done / total : 0;
  stop.onclick = () => post(`${base}/stop`);
}

export async function watchJob() {
  // A server that has gone is reported when the reviewer next asks something of it.
  const status = await get(`${base}/status`).catch(() => null);
  if (status) {
    show(status);
    if (seen !== status.state) document.dispatchEvent(new Event("revised"));
    seen = status.state;
  }
  clearTimeout(timer);
  timer = setTimeout(watchJob, status?.running ? BUSY : IDLE);
}

/**
 * Run `refresh` after each change to the deal, and with `now` at once too. Runs take turns, so that an older
 * reply never replaces a newer, and rest in between, so that a review keeps the processor.
 */
export function onRevision(refresh, { now = false } = {}) {
  let [busy, due] = [false, false];
  const run = async () => {
    due = true;
    while (due && !busy) {
      [busy, due] = [true, false];
      const start = performance.now();
      await refresh().catch(complain);
      await pause(4 * (performance.now() - start));
      busy = false;
    }
  };
  document.addEventListener("revised", run);
  if (now) run();
}
