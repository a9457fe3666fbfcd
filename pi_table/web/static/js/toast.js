// A short message that goes away by itself.
import { byId, fill, h } from "./dom.js";
import { canExplain, explain, loadTexts } from "./texts.js";

const SHOWN_MS = 5000;
const shelf = byId("toast");
let timer;

export function toast(text) {
  // An open dialog covers everything outside it.
  const dialog = [...document.querySelectorAll("dialog[open]")].pop();
  (dialog ?? document.body).append(shelf);
  fill(shelf, h("p", {}, text));
  clearTimeout(timer);
  timer = setTimeout(() => fill(shelf), SHOWN_MS);
}

export async function complain(refusal) {
  // If the words do not come, the table's own message will do.
  if (!canExplain(refusal)) await loadTexts("codes").catch(() => {});
  toast(explain(refusal));
}
