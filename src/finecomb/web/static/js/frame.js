// What every page does: errors, dialogs, plain forms, exports and long lists.

import { disabling, on, one, valuesOf } from "./dom.js";
import { watchJob } from "./job.js";
import "./keys.js";
import { watchEnds } from "./lists.js";
import { showReviewer } from "./reviewer.js";
import { base, post } from "./server.js";
import { complain, toast } from "./toast.js";
import { acceptUploads } from "./upload.js";

addEventListener("unhandledrejection", (event) => complain(event.reason));

// The cookie holds the token from here on, so it need not show on a shared screen.
if (new URLSearchParams(location.search).has("token")) history.replaceState(null, "", location.pathname);

on("click", "[data-opens]", (button) => one(`#${button.dataset.opens}`).showModal());
on("click", "[data-closes]", (button) => button.closest("dialog").close());

on("submit", "form[data-post]", async (form, event) => {
  event.preventDefault();
  const reply = await disabling(one("button", form), () => post(form.dataset.post, valuesOf(form)));
  const next = reply.next ?? form.dataset.then;
  if (next) location.assign(next);
  else location.reload();
});

on("click", "[data-export]", async (button) => {
  const address = `${base}/exports/${button.dataset.export}`;
  one("#exports").togglePopover(false);
  toast("Writing the export…", { lasting: true });
  await disabling(button, () => post(address));
  Object.assign(document.createElement("a"), { href: address, download: "" }).click();
  toast("The export is ready.");
});

watchEnds();
acceptUploads();
one(".side [aria-current]")?.scrollIntoView({ block: "nearest" });

if (base) {
  showReviewer();
  watchJob();
  one('[data-go="c"]').search = localStorage.getItem(`columns ${base.split("/").pop()}`) ?? "";
}
