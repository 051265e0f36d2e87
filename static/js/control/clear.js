// A form with data-clear="name" empties that field once it was sent, unless more has been typed since.

import { on } from "./dom.js";

export function clearWhenSent() {
  on(document, "htmx:after:request", ({ ctx }) => {
    const { form, body } = ctx.request;
    const field = form?.dataset.clear && form.elements.namedItem(form.dataset.clear);
    if (field && ctx.response.status < 400 && field.value === body.get(field.name)) field.value = "";
  });
}
