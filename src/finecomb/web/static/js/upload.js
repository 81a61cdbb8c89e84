// Choosing or dropping files, and sending them to a deal, which is made first if need be.

import { disabling, on, one, valuesOf } from "./dom.js";
import { base, post, request, root } from "./server.js";

/** Pairs of a path and a file. */
let chosen = [];
let deal = base;

async function* filesUnder(entry) {
  if (entry.isFile) {
    yield [entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))];
    return;
  }
  const reader = entry.createReader();
  // A folder gives at most a hundred entries at a time.
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const inner of some) yield* filesUnder(inner);
  }
}

async function dropped(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const files = [];
  for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
    if (entry) for await (const found of filesUnder(entry)) files.push(found);
    else files.push([file.name, file]);
  }
  return files;
}

function choose(files) {
  if (!files.length) return;
  const [top] = files[0][0].split("/");
  // A single folder is the room, so names start inside it.
  const isRoom = files.every(([path]) => path.startsWith(`${top}/`));
  chosen = files.map(([path, file]) => [isRoom ? path.slice(top.length + 1) : path, file]);
  const megabytes = (files.reduce((sum, [, file]) => sum + file.size, 0) / 1e6).toFixed(1);
  const what = files.length === 1 ? files[0][0] : `${isRoom ? `${top}: ` : ""}${files.length.toLocaleString()} files`;
  one("[data-chosen]").textContent = `${what}, ${megabytes} MB`;
  one(".drop").classList.add("filled");
  const { name } = one("[data-upload]").elements;
  if (name && !name.value) name.value = top.replace(/\.\w+$/, "");
}

async function send(form) {
  if (!chosen.length) throw new Error("Drop in a folder, a ZIP or some files first.");
  const { password, ...settings } = valuesOf(form);
  deal ||= (await post(`${root}/deals`, settings)).base;
  const { batch } = await post(`${deal}/uploads`);
  const progress = Object.assign(one("progress", form), { hidden: false, max: chosen.length, value: 0 });
  for (const [name, file] of chosen) {
    await request(`${deal}/uploads/${batch}?${new URLSearchParams({ name })}`, { method: "PUT", body: file });
    progress.value += 1;
  }
  await post(`${deal}/review`, { batch, password });
}

export function acceptUploads() {
  const zone = one(".drop");
  if (!zone) return;
  on("click", "[data-picks]", (button) => one(`[data-picker=${button.dataset.picks}]`).click());
  on("change", "[data-picker]", ({ files }) => {
    choose([...files].map((file) => [file.webkitRelativePath || file.name, file]));
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, async (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type !== "drop") return;
      if (base && !one("#adding").open) one("#adding").showModal();
      choose(await dropped(event.dataTransfer));
    });
  }
  on("submit", "[data-upload]", async (form, event) => {
    event.preventDefault();
    const warn = (leaving) => leaving.preventDefault();
    addEventListener("beforeunload", warn);
    await disabling(one(".primary", form), () => send(form)).finally(() => removeEventListener("beforeunload", warn));
    location.assign(`${deal}/`);
  });
}
