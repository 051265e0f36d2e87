// The sheet opens when htmx swaps something into #sheet-content. It closes on a press outside it, and
// when one of its forms succeeds with an answer meant for elsewhere, such as a toast.

import { find, on } from "./dom.js";

export function runSheet() {
  const sheet = find("#sheet", HTMLDialogElement);
  const content = find("#sheet-content", HTMLElement);
  const toasts = find("#toasts", HTMLElement);

  on(document, "htmx:after:swap", ({ ctx }) => {
    if (!ctx.response) return;
    if (ctx.target === content) {
      if (!sheet.open) sheet.showModal();
      sheet.append(toasts); // A modal dialog would hide a refusal that stayed behind it.
    } else if (ctx.target === toasts || ctx.target === "#toasts") {
      if (ctx.response.status < 400 && sheet.contains(ctx.sourceElement)) sheet.close();
    }
  });
  sheet.addEventListener("close", () => document.body.append(toasts));
  sheet.addEventListener("mousedown", ({ target, detail: presses, clientX: x, clientY: y }) => {
    const box = sheet.getBoundingClientRect();
    const outside = x < box.left || x > box.right || y < box.top || y > box.bottom;
    if (target === sheet && outside && presses < 2) sheet.close();
  });
}
