// Entering a throw by hand: a tap, or a key from 1 to 6, for each die that is not held.
import { act } from "../act.js";
import { die, FACES, HAND_SIZE } from "../dice.js";
import { button, h, icon } from "../dom.js";
import { current, redraw } from "../live.js";
import { t } from "../texts.js";

let draft = { faces: [] };

const moment = (state) => JSON.stringify([state.game, state.phase, state.active, state.recent_throws[0], state.held]);

/** The dice entered so far. They are forgotten when the game moves on without them. */
export const entered = (state) => (draft.moment === moment(state) ? draft.faces : []);

function change(faces) {
  draft = { faces, moment: moment(current()) };
  redraw();
}

async function enter(face) {
  const state = current();
  const dice = [...state.held, ...entered(state), face];
  if (dice.length > HAND_SIZE) return;
  change([...entered(state), face]);
  if (dice.length < HAND_SIZE) return;
  const sent = draft;
  const taken = await act({ type: "throw", dice });
  // The stream can show the throw before its answer comes, and the next one may be under way by then.
  if (draft === sent) change(taken ? [] : entered(current()).slice(0, -1));
}

export const faceKeys = (choose, disabled) =>
  FACES.map((face) =>
    h(
      "button",
      { type: "button", class: "die-key", "data-key": `face-${face}`, disabled, onclick: () => choose(face) },
      die(face),
    ),
  );

export const eraseKey = (erase) =>
  button("quiet round", erase, { "data-key": "erase", "aria-label": t("game.erase") }, icon("erase"));

const erase = () => change(entered(current()).slice(0, -1));

export function keypad(state) {
  const n = HAND_SIZE - state.held.length;
  const label = n ? t("game.enter_dice", { n }) : t("game.all_held");
  return h(
    "div",
    { class: "keypad", id: "keypad", role: "group", "aria-label": label },
    h("p", {}, label),
    h("div", { class: "keys" }, faceKeys(enter, n === 0), eraseKey(erase)),
  );
}

addEventListener("keydown", ({ key, repeat, ctrlKey, altKey, metaKey }) => {
  if (repeat || ctrlKey || altKey || metaKey) return;
  const within = [...document.querySelectorAll("dialog[open]")].pop() ?? document.getElementById("keypad");
  const name = key === "Backspace" ? "erase" : FACES.includes(Number(key)) && `face-${key}`;
  if (name && within?.offsetWidth) within.querySelector(`[data-key="${name}"]`)?.click();
});
