// The name that is saved with each decision. This browser remembers it.

import { one } from "./dom.js";

export function reviewer() {
  return localStorage.getItem("reviewer") || document.body.dataset.reviewer;
}

export function showReviewer() {
  const input = one("#reviewer");
  const show = () => {
    const initials = reviewer().split(/[\s._-]+/).slice(0, 2).map(([first]) => first ?? "");
    Object.assign(one(".avatar"), { textContent: initials.join("").toUpperCase(), title: reviewer() });
  };
  input.value = reviewer();
  input.addEventListener("input", () => {
    localStorage.setItem("reviewer", input.value.trim());
    show();
  });
  show();
}
