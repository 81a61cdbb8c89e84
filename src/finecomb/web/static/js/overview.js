// The overview follows the deal as results come in.

import { one } from "./dom.js";
import { onRevision } from "./job.js";
import { base, part } from "./server.js";

async function refresh() {
  one("#summary").replaceChildren(await part(`${base}/summary`));
}

onRevision(refresh);
refresh();
