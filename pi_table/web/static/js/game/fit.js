// Keeps the game on one screen of a tablet, whatever its shape, its fonts and the length of the names.
import { fitNames } from "../names.js";

const SMALLEST = 0.7;
const STEP = 0.025;
const tablet = matchMedia("(min-width: 600px) and (min-height: 500px)");
const main = document.querySelector("main");

let scale, fitted;

function setScale(value) {
  scale = value;
  document.documentElement.style.setProperty("--fit", scale);
  fitNames();
}

/** Shrink until nothing scrolls. The size then stays for as long as `setting` does, so it cannot jump with each throw. */
export function fit(setting) {
  const key = JSON.stringify([innerWidth, innerHeight, setting]);
  if (key !== fitted) setScale(1);
  fitted = key;
  const scrolls = () => setting && tablet.matches && main.scrollHeight > main.clientHeight;
  if (scrolls()) fitNames();
  while (scale > SMALLEST && scrolls()) setScale(scale - STEP);
}
