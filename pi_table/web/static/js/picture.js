// The camera's picture, fetched a frame at a time so that a slow screen never falls behind.
import { h } from "./dom.js";

const RETRY_MS = 1000;

export function livePicture(alt, { annotated = false, pauseMs = 200 }) {
  const image = h("img", { class: "picture", alt, draggable: "false" });
  const load = () => (image.src = `/api/camera.jpg?${annotated ? "annotated=1&" : ""}at=${Date.now()}`);
  const next = () => {
    if (!image.isConnected) return;
    if (document.hidden || !image.offsetParent) setTimeout(next, pauseMs);
    else load();
  };
  image.addEventListener("load", () => setTimeout(next, pauseMs));
  image.addEventListener("error", () => setTimeout(next, RETRY_MS));
  load();
  return image;
}
