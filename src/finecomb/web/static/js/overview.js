// The overview follows the deal as results come in.

import { one, released } from "./dom.js";
import { onRevision } from "./job.js";
import { base, part } from "./server.js";

const summary = one("#summary");

async function refresh() {
  const fresh = await part(`${base}/summary`);
  await released(summary);
  summary.replaceChildren(fresh);
}

onRevision(refresh, { now: true });
