// Small helpers for the page.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** A new element. Strings among its children are always text. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Handle an event on every element that matches, also those added later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

/** Open a popover under a point, or over it where there is no room. */
export function popAt(popover, x, y, clearance = 0) {
  popover.showPopover();
  const { width, height } = popover.getBoundingClientRect();
  const fits = y + height < innerHeight - 8;
  popover.style.left = `${Math.max(8, Math.min(x, innerWidth - width - 8))}px`;
  popover.style.top = `${Math.max(8, fits ? y : y - height - clearance)}px`;
}

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** A click is lost if its control is replaced between the press and the release, so a refresh waits for this. */
export async function released(area) {
  while (area.matches(":active")) await pause(50);
}

/** A form's values by name, with null for the empty ones. */
export function valuesOf(form) {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, value || null]));
}

/** Disable a control while some work runs. */
export async function disabling(control, work) {
  control.disabled = true;
  try {
    return await work();
  } finally {
    control.disabled = false;
  }
}
