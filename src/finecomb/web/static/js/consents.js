// A consent's status and owner are saved as soon as they change. Until then they are marked `data-edited`.

import { afterDecisions, save } from "./decisions.js";
import { on, one } from "./dom.js";
import { holdingKeys } from "./keys.js";
import { base, part } from "./server.js";

const rowOf = (number) => one(`tr[data-document="${number}"]`);

afterDecisions(async (number) => {
  const row = rowOf(number);
  const query = new URLSearchParams({ number, layout: row.parentElement.dataset.layout });
  const fresh = one("tr", await part(`${base}/consents/rows?${query}`));
  Object.assign(row.dataset, fresh.dataset);
  // The controls stay in the page, since the reviewer may by now be typing in one.
  for (const cell of [...row.cells].slice(0, -1)) cell.replaceWith(fresh.cells[0]);
  for (const name of ["status", "owner"]) {
    const control = one(`[name=${name}]`, row);
    if (!("edited" in control.dataset)) control.value = one(`[name=${name}]`, fresh).value;
  }
  one("small", row.lastElementChild).replaceWith(one("small", fresh));
});

on("input", "tr[data-document] [name]", (control) => (control.dataset.edited = ""));

on("change", "tr[data-document] [name]", async (control) => {
  const row = control.closest("tr");
  // An earlier edit's refresh must pass first, or it would put back this control's old value.
  await holdingKeys(async () => {});
  delete control.dataset.edited;
  const { document: number, cell, basis, version } = row.dataset;
  const [status, owner] = ["status", "owner"].map((name) => one(`[name=${name}]`, row).value);
  try {
    await save(number, cell, "consent", { status, owner, basis, version: Number(version) }, "Schedule saved.");
  } catch (error) {
    if (error.status !== 409) control.dataset.edited = "";
    throw error;
  }
});
