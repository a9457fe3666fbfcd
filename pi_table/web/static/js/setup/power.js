// Restarting the table and shutting the Pi down.
import { get, post } from "../api.js";
import { ask } from "../dialog.js";
import { byId, setText } from "../dom.js";
import { loadTexts, t } from "../texts.js";
import { complain } from "../toast.js";

await loadTexts("machine");

const STOPS_WITHIN_MS = 4000;
const ASK_EVERY_MS = 1000;

/** Resolves to whether the person agreed and the table took the request. */
async function order(path, title, question, outcome) {
  if (!(await ask(title, question, title))) return false;
  try {
    await post(path);
  } catch (refusal) {
    complain(refusal);
    return false;
  }
  setText(byId("machine-state"), outcome);
  return true;
}

function reloadWhenBack() {
  get("/api/pair").then(
    () => location.reload(),
    () => setTimeout(reloadWhenBack, ASK_EVERY_MS),
  );
}

byId("restart")?.addEventListener("click", async () => {
  if (await order("/api/machine/restart", t("machine.restart"), t("machine.ask_restart"), t("machine.restarting")))
    setTimeout(reloadWhenBack, STOPS_WITHIN_MS);
});

byId("shut-down")?.addEventListener("click", () =>
  order("/api/machine/shut-down", t("machine.shut_down"), t("machine.ask_shut_down"), t("machine.shutting_down")),
);
