// Mending: a misread die, a throw that was none, and one that was the next player's.
import { act, guardTap, paired } from "../act.js";
import { closeDialogs, openDialog } from "../dialog.js";
import { blankDie, die, HAND_SIZE } from "../dice.js";
import { button, fill, h, icon, paint } from "../dom.js";
import { current, watch } from "../live.js";
import { seatTag } from "../names.js";
import { t } from "../texts.js";
import { eraseKey, faceKeys } from "./entry.js";

function mendWith(action) {
  closeDialogs();
  return act(action);
}

/** A reading is one of the state's recent throws, or {dice, question}. */
function reread(reading, dice) {
  if (!reading.question) return mendWith({ type: "correct", dice, throw: reading.number });
  return mendWith({ type: reading.question.kind === "whose" ? "correct" : "answer", dice });
}

/** A dialog about one reading, which closes if that reading is replaced meanwhile. */
function openAbout(reading, title, ...content) {
  const dialog = openDialog(title, content);
  const { game } = current();
  watch((state) => {
    const now = reading.question ? state.question : state.recent_throws.find(({ number }) => number === reading.number);
    if (state.game !== game || String(now?.dice) !== String(reading.dice)) dialog.close();
  }, dialog);
}

export function enterAnew(reading) {
  closeDialogs();
  const faces = [];
  const row = h("div", { class: "sample" });
  const show = () =>
    fill(
      row,
      Array.from({ length: HAND_SIZE }, (_, place) => (faces[place] ? die(faces[place]) : blankDie())),
    );
  const add = (face) => (faces.push(face) === HAND_SIZE ? reread(reading, faces) : show());
  const erase = () => {
    faces.pop();
    show();
  };
  show();
  openAbout(reading, t("game.enter_anew"), row, h("div", { class: "keys" }, faceKeys(add), eraseKey(erase)));
}

function chooseValue(reading, place) {
  guardTap();
  const choose = (face) => {
    if (face === reading.dice[place]) return closeDialogs();
    return reread(
      reading,
      reading.dice.map((old, other) => (other === place ? face : old)),
    );
  };
  openAbout(
    reading,
    t("game.what_value"),
    h(
      "div",
      { class: "sample" },
      reading.dice.map((face, other) => h("span", { class: other === place ? "picked" : "" }, die(face))),
    ),
    h("div", { class: "keys" }, faceKeys(choose)),
    h(
      "div",
      { class: "row" },
      button("quiet", () => enterAnew(reading), {}, t("game.enter_anew")),
    ),
  );
}

export function mendableDie(reading, place) {
  const face = reading.dice[place];
  if (!paired || reading.by === "computer") return die(face);
  const attributes = {
    "data-key": `die-${reading.number ?? 0}-${place}`,
    "aria-label": t("game.change_die", { face }),
  };
  return h(
    "button",
    { type: "button", class: "die-key", onclick: () => chooseValue(reading, place), ...attributes },
    die(face),
  );
}

const recentThrow = (state, reading) =>
  h(
    "li",
    {},
    h(
      "div",
      {},
      seatTag(state, reading.seat),
      h(
        "small",
        {},
        reading.round ? t("game.round_throw", { round: reading.round, n: reading.throw }) : t("game.opening"),
      ),
    ),
    h(
      "div",
      { class: "keys" },
      reading.dice.map((_, place) => mendableDie(reading, place)),
    ),
  );

export function openMending() {
  guardTap();
  const body = h("div", { class: "mending" });
  const remedy = (state, type, picture) =>
    button(
      "",
      () => mendWith({ type }),
      { "data-key": type, disabled: !state.legal.includes(type) },
      icon(picture),
      t(`game.${type}`),
    );
  const build = (state) => [
    h("div", { class: "row" }, remedy(state, "retract", "close"), remedy(state, "handover", "next")),
    state.recent_throws.length > 0 && h("h3", {}, t("game.tap_to_change")),
    h(
      "ul",
      {},
      state.recent_throws.map((reading) => recentThrow(state, reading)),
    ),
  ];
  watch(
    (state) => paint(body, [state.legal, state.recent_throws], () => build(state)),
    openDialog(t("game.mend_title"), body),
  );
}
