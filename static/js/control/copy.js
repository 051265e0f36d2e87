// A button with data-copy="selector" copies that element's text.

import { find } from "./dom.js";
import { toast } from "./toast.js";

export function copyOnPress() {
  document.addEventListener("click", async ({ target }) => {
    if (!(target instanceof HTMLElement) || !target.dataset.copy) return;
    const source = find(target.dataset.copy, HTMLElement);
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      toast("good", "Copied.");
    } catch {
      // Plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(source);
      toast("warn", "It is selected. Copy it with your keyboard or menu.");
    }
  });
}
