// The screen's voice: the browser's own, and off until it is asked for.
import { byId } from "../dom.js";
import { recall, remember } from "../memory.js";
import { language, t } from "../texts.js";
import { toast } from "../toast.js";

// Some browsers list their voices only a moment after they are first asked.
const VOICES_DUE_MS = 1500;

const speech = window.speechSynthesis;

/** One that needs no internet, if there is one, and then the browser's own dialect or its default. */
function chooseVoice() {
  const tag = (voice) => voice.lang.toLowerCase().replace("_", "-");
  const rank = (voice) =>
    4 * voice.localService + 2 * (tag(voice) === navigator.language.toLowerCase()) + Boolean(voice.default);
  const voices = speech?.getVoices().filter((voice) => tag(voice).split("-")[0] === language);
  return voices?.sort((one, other) => rank(other) - rank(one))[0];
}

export const hush = () => speech?.cancel();

const sayLatest = () => say(byId("news").textContent || t("voice.voice_on"));

/** Most browsers speak only after a tap, and Safari only once it has spoken in answer to one. */
function askForTap() {
  toast(t("voice.tap_for_voice"));
  addEventListener("click", sayLatest, { once: true });
}

/** Newer news replaces older, so that speech never falls behind play. */
export function say(text) {
  if (!text || !speech || !recall("voice") || recall("muted")) return;
  const voice = chooseVoice();
  // Another language's voice would be nonsense. But a browser that lists none at all may still speak.
  if (!voice && speech.getVoices().length) return;
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = voice?.lang ?? language;
  if (voice) utterance.voice = voice;
  utterance.onerror = ({ error }) => error === "not-allowed" && askForTap();
  speech.cancel();
  speech.speak(utterance);
}

const switches = document.querySelectorAll("input[data-voice]");

function setVoice(on) {
  remember("voice", on);
  for (const box of switches) box.checked = on;
  if (!on) hush();
  else if (!chooseVoice())
    setTimeout(() => recall("voice") && !chooseVoice() && toast(t("voice.no_voice")), VOICES_DUE_MS);
}

for (const box of switches) {
  box.addEventListener("change", () => {
    if (box.checked && recall("muted")) byId("mute").click();
    setVoice(box.checked);
    say(t("voice.voice_on"));
  });
}

const asked = new URLSearchParams(location.search).get("voice");
setVoice(asked === null ? Boolean(recall("voice")) : asked === "1");
