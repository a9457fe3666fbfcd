// What just happened, in words, and the buttons that take it back.
import { act } from "../act.js";
import { byId, setText } from "../dom.js";
import { nameOf } from "../names.js";
import { signed, t } from "../texts.js";
import { openMending } from "./mend.js";

const MENDS = ["undo", "correct", "retract", "handover"];

function lastEvent(state) {
  const turn = state.last_turn;
  if (turn) {
    const scored = t("game.scored", { name: nameOf(state, turn.seat), points: signed(turn.points) });
    if (!turn.purchase) return `${scored}.`;
    const { player, take, price } = turn.purchase;
    return `${t("game.bought", { name: nameOf(state, player), die: t(`game.a_${take}`), price })}; ${scored}.`;
  }
  if (!state.opening) return t("game.goes_first", { name: nameOf(state, state.opener) });
  return state.recent_throws.length ? t("game.opening_goes_on") : t("game.begun");
}

export function showFooter(state) {
  const type = state.last_action?.type;
  setText(byId("story"), MENDS.includes(type) ? `${t(`game.after_${type}`)} ${lastEvent(state)}` : lastEvent(state));
  byId("undo").disabled = !state.legal.includes("undo");
  byId("mend").disabled = !state.legal.includes("retract");
}

byId("undo").addEventListener("click", () => act({ type: "undo" }));
byId("mend").addEventListener("click", openMending);
