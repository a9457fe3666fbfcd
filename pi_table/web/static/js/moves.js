// Moves and win chances in words, for hints and the review.
import { diceRow } from "./dice.js";
import { h } from "./dom.js";
import { language, t } from "./texts.js";

/** A chance as a percentage. An estimate has no decimals, and says that it is one. */
export function percent(chance, exact, { digits = 1, signDisplay = "auto" } = {}) {
  const places = exact ? digits : 0;
  const style = { style: "percent", minimumFractionDigits: places, maximumFractionDigits: places, signDisplay };
  return (exact ? "" : "≈") + chance.toLocaleString(language, style).replace("-", "−");
}

/** A difference between two chances. It keeps its decimal in an estimate too, as most would round to nothing. */
export const margin = (difference) => percent(difference, true);

const WORDS = {
  hold: ({ dice }) => (dice.length ? [t("aids.hold"), diceRow(dice)] : t("aids.throw_all")),
  stand: () => t("aids.stand"),
  buy: ({ take, give }) => [t("aids.buy"), diceRow([take]), t("aids.instead_of"), diceRow([give])],
  pass: () => t("aids.pass"),
  extra_turn: () => t("aids.extra_turn"),
  decline: () => t("aids.decline"),
};

export const moveInWords = (move) => h("span", { class: "move" }, WORDS[move.move](move));

export const estimateNote = (exact) => !exact && h("p", { class: "muted estimate" }, t("aids.estimate"));
