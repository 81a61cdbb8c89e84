// Reading one topic down the room.

import { afterDecisions, refreshEvidence } from "./decisions.js";
import { one } from "./dom.js";
import { makeCurrent } from "./keys.js";

afterDecisions(refreshEvidence);
makeCurrent(one("[data-item]"));
