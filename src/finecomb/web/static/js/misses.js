// The queue of a topic's likeliest misses.

import { afterDecisions, refreshEvidence } from "./decisions.js";
import { one } from "./dom.js";
import { makeCurrent } from "./keys.js";
import { base, part } from "./server.js";

const queue = one("#likeliest");

afterDecisions(refreshEvidence);
queue.replaceChildren(await part(`${base}/misses/likeliest?${new URLSearchParams({ topic: queue.dataset.topic })}`));
makeCurrent(one("[data-item]"));
