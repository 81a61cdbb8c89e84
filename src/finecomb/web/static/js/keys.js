// The keyboard. A control names its key in `data-key`, and j and k walk the `data-item`s.

import { all, on, one } from "./dom.js";
import { complain } from "./toast.js";

const handlers = new Map();
let going = false;
let pressed = Promise.resolve();
let saving = null;

/** Give a key a meaning that no control has, or that comes before theirs. */
export function bind(key, handle) {
  handlers.set(key, handle);
}

/** Keys pressed during this work wait for it, so that a fast typist acts on what it brings. */
export async function holdingKeys(work) {
  while (saving) await saving;
  const running = work();
  saving = running.catch(() => {}).then(() => (saving = null));
  return running;
}

export const isSaving = () => saving !== null;
export const currentItem = () => one("[data-item].current");

export function makeCurrent(item, { focus = true } = {}) {
  if (!item) return;
  currentItem()?.classList.remove("current");
  item.classList.add("current");
  if (focus) item.focus({ preventScroll: true });
  item.scrollIntoView({ block: "nearest" });
  item.dispatchEvent(new Event("current", { bubbles: true }));
}

/** Go to the next item or the one before, and say whether there was one. */
export function step(by) {
  const items = all("[data-item]");
  const index = items.indexOf(currentItem());
  const next = items[index < 0 ? 0 : index + by];
  makeCurrent(next);
  return Boolean(next);
}

/** The key's control in the current item, else around it, else the page's own. Never another item's. */
function controlFor(key) {
  const [item, selector] = [currentItem(), `[data-key="${CSS.escape(key)}"]`];
  const free = (control) => !control.closest("[data-item]") && control.checkVisibility();
  const around = item?.closest(".evidence") ?? item?.closest(".finding");
  if (key === "o" && item?.href) return item;
  return (
    (item ? one(selector, item) : null) ??
    (around ? all(selector, around).find(free) : null) ??
    all(selector).find((control) => free(control) && !control.closest(".evidence, .finding, #context"))
  );
}

function act(key) {
  if (going) {
    going = false;
    return one(`[data-go="${CSS.escape(key)}"]`)?.click();
  }
  if (handlers.has(key)) return handlers.get(key)();
  const control = controlFor(key);
  const ticks = control?.matches(".proposal [type=checkbox]");
  if (ticks || !control?.matches("input, select, textarea")) return control?.click();
  control.focus();
  control.select?.();
}

async function actWhenSaved(key) {
  while (saving) await saving;
  await act(key);
}

bind("j", () => step(1));
bind("k", () => step(-1));
bind("g", () => (going = true));
bind("?", () => one("#keys")?.showModal());

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  // AltGr, which some keyboards need for [ and ], shows as Ctrl with Alt.
  if (event.defaultPrevented || event.metaKey || event.ctrlKey !== event.altKey) return;
  if (one("dialog[open], [popover]:popover-open:not(#toast, #definition)")) return;
  if (target.matches("textarea, select, input:not([type=radio], [type=checkbox])")) {
    if (key === "Escape") target.blur();
    return;
  }
  if (key === "Enter" && target.matches("[data-item]:not(a)")) return act("o");
  if ((key.length > 1 && key !== "Escape") || key === " ") return;
  // A key held down may move, but never decides.
  if (event.repeat && !"jk".includes(key)) return;
  if (key !== "Escape") event.preventDefault();
  pressed = pressed.then(() => actWhenSaved(key)).catch(complain);
});

for (const type of ["focusin", "click"]) {
  on(type, "[data-item]", (item) => item.isConnected && item !== currentItem() && makeCurrent(item, { focus: false }));
}
