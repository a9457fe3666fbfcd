// Dialogs. The browser keeps the focus inside one, and closes it on Escape.
import { button, h, icon } from "./dom.js";
import { t } from "./texts.js";

export function openDialog(title, ...content) {
  const close = () => dialog.close();
  const dialog = h(
    "dialog",
    { class: "paper", "aria-label": title, onclose: () => dialog.remove() },
    h(
      "header",
      {},
      h("h2", {}, title),
      button("quiet round", close, { "aria-label": t("common.close") }, icon("close")),
    ),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

/** Resolves to whether the person agreed. */
export function ask(title, text, yes) {
  return new Promise((resolve) => {
    const dialog = openDialog(
      title,
      h("p", {}, text),
      h(
        "div",
        { class: "row" },
        button("gold", () => dialog.close("yes"), {}, yes),
        button("quiet", () => dialog.close(), {}, t("common.cancel")),
      ),
    );
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}
