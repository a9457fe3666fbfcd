// Keeps the game on one screen of a tablet, whatever its shape, its fonts and the length of the names.

const SMALLEST = 0.7;
const STEP = 0.025;
const tablet = matchMedia("(min-width: 600px) and (min-height: 500px)");
const main = document.querySelector("main");

let scale, fitted;

const setScale = (value) => document.documentElement.style.setProperty("--fit", (scale = value));

/** Shrink until nothing scrolls. The size then stays for as long as `setting` does, so it cannot jump with each throw. */
export function fit(setting) {
  const key = JSON.stringify([innerWidth, innerHeight, setting]);
  if (key !== fitted) setScale(1);
  fitted = key;
  while (setting && tablet.matches && scale > SMALLEST && main.scrollHeight > main.clientHeight) setScale(scale - STEP);
}
