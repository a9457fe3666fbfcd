// What may be fixed or undone from this screen. `mine` is a phone's seat: a phone keeps to its own player's moves.
import { guardTap, paired } from "../act.js";
import { die } from "../dice.js";
import { h } from "../dom.js";
import { later } from "../live.js";
import { t } from "../texts.js";
import { entered } from "./entry.js";

export const owns = (mine, seat) => !Number.isInteger(mine) || mine === seat;

export const mayUndo = (state, mine) =>
  entered(state).length > 0 || (state.undo !== null && owns(mine, state.undo.seat));

export const mayFix = (state, mine) =>
  state.fixable.some(({ seat, next }) => owns(mine, seat) || next === mine) ||
  (state.waiting.length > 0 && owns(mine, state.waiting_seat));

async function open(dialog, ...values) {
  guardTap();
  (await later("game/fix-dialogs"))[dialog](...values);
}

export const openFixes = (mine) => open("openFixes", mine);

/** A reading is one of the state's throws, {dice, question}, or {dice, waiting: true}. */
export const enterAnew = (reading) => open("enterAnew", reading);

export function fixableDie(reading, place, mine) {
  const face = reading.dice[place];
  if (!paired || reading.by === "computer" || !owns(mine, reading.seat ?? mine)) return die(face);
  const attributes = {
    "data-key": `die-${reading.number ?? 0}-${place}`,
    "aria-label": t("fixes.change_die", { face }),
    onclick: () => open("chooseValue", reading, place),
  };
  return h("button", { type: "button", class: "die-key", ...attributes }, die(face));
}
