// Restoring a backup, and the pictures that players corrected.
import { get, request } from "../api.js";
import { byId, fill, h, setText } from "../dom.js";
import { explain, t } from "../texts.js";
import { complain } from "../toast.js";

const RESTORE_WITHIN_MS = 600_000;
const [chooser, outcome] = [byId("backup-file"), byId("restored")];

async function restore() {
  const [body] = chooser.files;
  if (!body) return;
  outcome.className = "";
  setText(outcome, t("setup.restoring"));
  try {
    const counts = await request(
      "/api/restore",
      { method: "POST", headers: { "Content-Type": "application/zip" }, body },
      RESTORE_WITHIN_MS,
    );
    setText(outcome, t("setup.restored", counts));
  } catch (refusal) {
    outcome.className = "fault";
    setText(outcome, explain(refusal));
  }
  chooser.value = "";
}

byId("restore").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", restore);

get("/api/misreads").then(({ count }) => {
  const link = h(
    "a",
    { class: "button", href: "/api/misreads.zip", download: true },
    t("setup.download_misreads", { n: count }),
  );
  fill(byId("misreads"), count ? link : h("p", { class: "muted" }, t("setup.no_misreads")));
}, complain);
