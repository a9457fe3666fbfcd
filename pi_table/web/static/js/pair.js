// Pairing this screen, by a typed code or by the one that a scanned link carries.
import { post } from "./api.js";
import { byId, setText } from "./dom.js";
import { explain } from "./texts.js";

const form = byId("pairing");

/** A guess at the device, so that the list of paired ones can be told apart. */
const deviceName = () =>
  /iPhone|iPad|Android|Windows|Mac|Linux/.exec(navigator.userAgent.replace("Linux; ", ""))?.[0] ?? "";

async function pair(code, destination) {
  const submit = form.querySelector("button");
  submit.disabled = true;
  try {
    await post("/api/pair", { code, name: form.elements.device.value.trim() || deviceName() });
    location.replace(destination);
  } catch (refusal) {
    setText(byId("pairing-refused"), explain(refusal));
    submit.disabled = false;
  }
}

function useScannedCode() {
  const code = location.hash.slice(1);
  if (!code) return;
  history.replaceState(null, "", "/pair"); // The code must not stay in the browser's history.
  if (form) pair(code, "/phone");
  else location.replace("/phone");
}

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  pair(form.elements.code.value, "/");
});
addEventListener("hashchange", useScannedCode);
useScannedCode();
