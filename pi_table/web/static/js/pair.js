// Pairing this screen: by a typed code, by the one that a scanned link carries, or by a button held on the table.
import { get, post } from "./api.js";
import { byId, setText } from "./dom.js";
import { explain, t } from "./texts.js";

const [form, refused] = [byId("pairing"), byId("pairing-refused")];

async function pair(proof, ifWrong) {
  const submit = form.querySelector("button");
  submit.disabled = true;
  try {
    const { guest } = await post("/api/pair", { ...proof, name: form.elements.device.value.trim() });
    location.replace(guest ? "/phone" : "/");
  } catch (refusal) {
    setText(refused, (refusal.code === "wrong_code" && ifWrong) || explain(refusal));
    refused.scrollIntoView({ block: "nearest" });
    submit.disabled = false;
  }
}

/** Gives whether the address had a code. */
function useScannedCode() {
  const code = location.hash.slice(1);
  if (!code) return false;
  history.replaceState(null, "", "/pair"); // The code must not stay in the browser's history.
  if (form) pair({ code }, t("pair.old_code"));
  else location.replace("/phone");
  return true;
}

addEventListener("hashchange", useScannedCode);
const scanned = useScannedCode();

if (form) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    pair({ code: form.elements.code.value });
  });
  const byButton = byId("by-button");
  byButton.querySelector("button").addEventListener("click", () => pair({ button: true }));
  // The form works without these answers.
  Promise.all([get("/api/pair"), get("/api/state")]).then(
    ([{ revoked }, { panel }]) => {
      byButton.hidden = panel.state !== "ok";
      if (revoked && !scanned && !refused.textContent) setText(refused, t("pair.revoked"));
    },
    () => {},
  );
}
