// Keeps the screen on, where the browser allows it.
import { h } from "./dom.js";

const FRAME_MS = 5000;

let video;

/** Browsers stay awake for a video that fills the page. This one is blank, and cannot be seen. */
function stillVideo() {
  const canvas = h("canvas", { width: 2, height: 2 });
  const draw = () => canvas.getContext("2d").fillRect(0, 0, 2, 2);
  draw();
  setInterval(draw, FRAME_MS);
  const element = h("video", { id: "awake", playsinline: true, "aria-hidden": true });
  element.muted = true;
  element.srcObject = canvas.captureStream?.();
  document.body.append(element);
  return element;
}

/** A device may refuse either way, and there is nothing else to try. */
function stayAwake(tapped) {
  if (document.hidden) return;
  // Only a secure page has a wake lock, and a table on the home network is not one.
  if (navigator.wakeLock) navigator.wakeLock.request("screen").catch(() => {});
  else if (tapped || video) (video ??= stillVideo()).play().catch(() => {});
}

export function keepAwake() {
  document.addEventListener("visibilitychange", () => stayAwake(false));
  for (const type of ["click", "keydown"]) addEventListener(type, () => stayAwake(true), { once: true });
  stayAwake(false);
}
