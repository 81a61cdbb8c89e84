// A line at the foot of the window. An error stays until it is dismissed or replaced.

import { one } from "./dom.js";

const box = one("#toast");
const [words, button] = box.children;
let timer;

export function toast(message, { label = "", action = () => {}, lasting = false, failed = false } = {}) {
  words.textContent = message;
  button.textContent = label;
  button.hidden = !label;
  button.onclick = () => {
    box.hidePopover();
    action();
  };
  box.classList.toggle("failed", failed);
  // Shown afresh, so that it lies over any open dialog.
  box.togglePopover(false);
  box.showPopover();
  clearTimeout(timer);
  if (!lasting) timer = setTimeout(() => box.togglePopover(false), 4000);
}

export function complain(error) {
  toast(error.message, { label: "Dismiss", lasting: true, failed: true });
}
