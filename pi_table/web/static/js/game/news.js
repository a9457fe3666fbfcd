// What was just undone or fixed, who gave up a purchase, and who came or went.
import { among } from "../dice.js";
import { nameOf, shortName } from "../names.js";
import { signed, t } from "../texts.js";

const FIXES = ["correct", "retract", "handover"];

const spell = (dice, except = []) => dice.filter((_, place) => !among(dice, except)[place]).join(" ");

function moveInWords(state, { type, seat, name, dice = [], was, take, next, timed_out: late }) {
  const values = {
    name: name ? shortName(name) : nameOf(state, seat),
    next: next === undefined ? "" : nameOf(state, next),
    dice: spell(dice, was),
    was: was && spell(was, dice),
    take,
  };
  const empty = !values.dice && { hold: "free", correct: "same" }[type];
  return t(`fixes.did_${late ? "run_out" : empty || type}`, values);
}

/** One or more sentences, or "" if the last thing that happened was ordinary play. */
export function newsInWords(state) {
  const { news, last_turn: turn } = state;
  if (!news) return "";
  const fix = FIXES.includes(news.type);
  const move = moveInWords(state, news);
  const kind = news.undone ? (fix ? "fix_undone" : "undone") : fix && "fixed";
  return [
    kind ? t(`fixes.${kind}`, { move }) : `${move}.`,
    ...news.refunds.map((refund) => t("fixes.refund", { ...refund, name: nameOf(state, refund.player) })),
    news.scored && t("fixes.scored", { name: nameOf(state, turn.seat), points: signed(turn.points) }),
    kind && news.device && t("fixes.device", { device: shortName(news.device) }),
  ]
    .filter(Boolean)
    .join(" ");
}
