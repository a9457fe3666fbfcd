// A player's phone: their seat, their score and their buzzer.
import { guardTap, paired } from "./act.js";
import { button, byId, h, icon, paint } from "./dom.js";
import { need } from "./game/players.js";
import { showStage } from "./game/stage.js";
import { redraw, watch } from "./live.js";
import { recall, remember } from "./memory.js";
import { seatTag } from "./names.js";
import { number, t } from "./texts.js";

/** The seat follows its owner's name into the next game, wherever they sit in it. */
function mySeat({ players, computers }) {
  const { name, seat } = recall("seat") ?? {};
  const found = players[seat] === name ? seat : players.indexOf(name);
  return found >= 0 && !computers[found] ? found : undefined;
}

function sit(place) {
  guardTap();
  remember("seat", place);
  redraw();
}

function seating(state) {
  if (!paired)
    return [
      h("h2", {}, t("common.pair")),
      h("p", {}, t("phone.unpaired")),
      h("a", { class: "button gold large", href: "/pair" }, t("phone.enter_code")),
    ];
  if (state.phase === "lobby")
    return [
      h("h2", {}, t("phone.no_game")),
      h("p", {}, t("phone.no_game_help")),
      h("a", { class: "button", href: "/" }, t("common.new_game")),
    ];
  const seats = state.players.map(
    (name, seat) => !state.computers[seat] && button("large", () => sit({ name, seat }), {}, seatTag(state, seat)),
  );
  return [h("h2", {}, t("phone.who_are_you")), seats];
}

watch((state) => {
  const mine = paired ? mySeat(state) : undefined;
  const seated = mine !== undefined;
  byId("seating").hidden = seated;
  byId("seated").hidden = byId("change-seat").hidden = !seated;
  if (!seated) return paint(byId("seating"), [state.players, state.computers], () => seating(state));

  paint(byId("change-seat"), [mine, state.players], () => [
    seatTag(state, mine),
    h("span", { class: "unseen" }, t("phone.change_seat")),
    icon("pencil"),
  ]);
  paint(byId("mine"), state.scores[mine], () => [
    t("phone.your_score"),
    h("b", {}, number(state.scores[mine])),
    h("span", { class: "muted" }, need(state, mine)),
  ]);
  byId("idle-buzzer").hidden = state.phase !== "turn" || state.active === mine || Boolean(state.question);
  return showStage(state, mine);
});

byId("change-seat").addEventListener("click", () => sit(null));
