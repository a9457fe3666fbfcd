// Drawn dice. They take their size from the font.
import { embedded, h, svg } from "./dom.js";
import { signed } from "./texts.js";

export const { faces: FACES, hand_size: HAND_SIZE } = embedded("constants");

export const die = (face) =>
  svg(
    "svg",
    { class: "die", viewBox: "0 0 20 20", role: "img", "aria-label": face },
    svg("use", { href: `#pips-${face}` }),
  );

export const blankDie = () => h("span", { class: "die blank" });

export const diceRow = (faces) =>
  h("span", { class: "dice", role: "img", "aria-label": faces.join(" ") }, faces.map(die));

export const pointsBadge = (points) => h("b", { class: `points ${points < 0 ? "minus" : "plus"}` }, signed(points));

/** For each die of a hand, whether it is among `some`. Of alike dice, the first ones are. */
export function among(hand, some) {
  const left = [...some];
  return hand.map((face) => left.includes(face) && left.splice(left.indexOf(face), 1).length > 0);
}
