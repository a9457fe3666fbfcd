// Entering a throw by hand: a tap, or a key from 1 to 6, for each die that is not held.
import { act, interceptActions } from "../act.js";
import { die, FACES, HAND_SIZE } from "../dice.js";
import { button, byId, h, icon } from "../dom.js";
import { current, redraw } from "../live.js";
import { t } from "../texts.js";
import { toast } from "../toast.js";

const typedAhead = [];
let draft = { faces: [] };

const moment = (state) => JSON.stringify([state.game, state.phase, state.active, state.recent_throws[0], state.held]);

/** The dice entered so far. They are forgotten when the game moves on without them. */
export const entered = (state) => (draft.moment === moment(state) ? draft.faces : []);

function change(faces) {
  draft = { faces, moment: moment(current()) };
  redraw();
}

const complete = (state) => state.held.length + entered(state).length >= HAND_SIZE;

async function submit() {
  const sent = draft;
  const taken = await act({ type: "throw", dice: [...current().held, ...sent.faces] });
  // The stream can show the throw before its answer comes, and the next one may be under way by then.
  if (draft === sent) change(taken ? [] : entered(current()).slice(0, -1));
  if (taken && byId("keypad") && !complete(current())) enter();
  else typedAhead.length = 0;
}

/** Dice that are typed while a throw is on its way to the table wait, and begin the next one. */
function enter(...faces) {
  typedAhead.push(...faces);
  while (typedAhead.length && !complete(current())) {
    change([...entered(current()), typedAhead.shift()]);
    if (complete(current())) submit();
  }
}

// A throw that is being entered hides the hand before it, so Done and Undo are about that throw.
interceptActions((type) => {
  if (!entered(current()).length || !["undo", "stand", "decline"].includes(type)) return false;
  if (type !== "undo") toast(t("fixes.half_typed"));
  else if (!complete(current())) change([]);
  return true;
});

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
  const within = [...document.querySelectorAll("dialog[open]")].pop() ?? byId("keypad");
  const name = key === "Backspace" ? "erase" : FACES.includes(Number(key)) && `face-${key}`;
  if (name && within?.offsetWidth) within.querySelector(`[data-key="${name}"]`)?.click();
});

// A mouse's click is lost if the keypad is drawn again between press and release, as it is after each throw.
let pressed;
const faceKeyAt = ({ target }) => target.closest('#keypad [data-key^="face-"]');
addEventListener("pointerdown", (event) => (pressed = event.pointerType === "mouse" && faceKeyAt(event)));
addEventListener("pointerup", (event) => {
  const key = faceKeyAt(event);
  if (pressed && !pressed.isConnected && key?.dataset.key === pressed.dataset.key) key.click();
});
