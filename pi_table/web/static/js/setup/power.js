// Restarting the table and shutting the Pi down.
import { get, post } from "../api.js";
import { ask } from "../dialog.js";
import { byId, setText } from "../dom.js";
import { loadTexts, t } from "../texts.js";
import { complain } from "../toast.js";

const STOPS_WITHIN_MS = 4000;
const ASK_EVERY_MS = 1000;

/** Takes the keys of its words. Resolves to whether the person agreed and the table took the request. */
async function order(path, title, question, outcome) {
  try {
    await loadTexts("machine");
    if (!(await ask(t(title), t(question), t(title)))) return false;
    await post(path);
  } catch (refusal) {
    complain(refusal);
    return false;
  }
  setText(byId("machine-state"), t(outcome));
  return true;
}

function reloadWhenBack() {
  get("/api/pair").then(
    () => location.reload(),
    () => setTimeout(reloadWhenBack, ASK_EVERY_MS),
  );
}

byId("restart")?.addEventListener("click", async () => {
  if (await order("/api/machine/restart", "machine.restart", "machine.ask_restart", "machine.restarting"))
    setTimeout(reloadWhenBack, STOPS_WITHIN_MS);
});

byId("shut-down")?.addEventListener("click", () =>
  order("/api/machine/shut-down", "machine.shut_down", "machine.ask_shut_down", "machine.shutting_down"),
);
