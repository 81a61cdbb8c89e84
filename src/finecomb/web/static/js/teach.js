// A lesson: one proposal at a time, with how the model stands beside it.

import { disabling, on, one, released } from "./dom.js";
import { onRevision, watchJob } from "./job.js";
import { holdingKeys, isSaving } from "./keys.js";
import { reviewer } from "./reviewer.js";
import { base, part, post } from "./server.js";

const WHILE_TRAINING = 400;
const query = new URLSearchParams({ field: one("#lesson").dataset.field });
const address = (path) => `${base}/teach/${path}?${query}`;
let [timer, asked] = [null, 0];

async function showStanding() {
  const turn = ++asked;
  const standing = await part(address("standing"));
  await released(one("#standing"));
  if (turn !== asked) return;
  one("#standing").replaceChildren(standing);
  clearTimeout(timer);
  if (one("[data-training]")) timer = setTimeout(showStanding, WHILE_TRAINING);
}

async function showProposal() {
  one("#proposal").replaceChildren(await part(address("proposal")));
  showStanding();
}

function send(form, { value: says, dataset }) {
  if (says === "undo") return post(address("undo"), { by: reviewer() });
  const proposal = JSON.parse(one("[data-proposal]", form).dataset.proposal);
  const ticked = says === "yes" ? new FormData(form).getAll("choice") : [];
  const choices = dataset.choice ? [dataset.choice] : ticked;
  return post(address("verdict"), { ...proposal, says, choices, by: reviewer() });
}

on("submit", ".proposal", (form, event) => {
  event.preventDefault();
  if (!isSaving()) holdingKeys(() => send(form, event.submitter).finally(showProposal));
});

on("click", "[data-job]", async (button) => {
  await disabling(button, () => post(address(button.dataset.job)));
  await watchJob();
});

onRevision(showStanding);
showProposal();
