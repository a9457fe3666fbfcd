// The lobby: who plays, in what order, and by which house rules.
import { act, paired } from "./act.js";
import { get } from "./api.js";
import { ask } from "./dialog.js";
import { diceRow } from "./dice.js";
import { byId, fill, h, paint } from "./dom.js";
import { invitation } from "./invite.js";
import { current, redraw } from "./live.js";
import { seatedPlayers, seatPlayers, suggestNames } from "./seats.js";
import { explain, t } from "./texts.js";
import { complain, toast } from "./toast.js";

const RULES = ["shop_seconds", "choose_seconds", "bust_at"];
const AIDS = ["chances", "hints"];
const form = byId("new-game");

let shownGame;

function leave() {
  history.replaceState(null, "", "/");
  redraw();
}

async function start(event) {
  event.preventDefault();
  const wrong = RULES.map((name) => form.elements[name]).find((field) => !field.value || !field.checkValidity());
  if (wrong) {
    form.querySelector("details").open = true;
    wrong.focus();
    return toast(t("lobby.bad_seconds", { from: Number(wrong.min), to: Number(wrong.max) }));
  }
  const unfinished = !["lobby", "over"].includes(current().phase);
  if (unfinished && !(await ask(t("lobby.replace_title"), t("lobby.replace_text"), t("lobby.replace_yes"))))
    return null;
  const rules = Object.fromEntries(RULES.map((name) => [name, Number(form.elements[name].value)]));
  const aids = Object.fromEntries(AIDS.map((name) => [name, form.elements[name].checked]));
  return (await act({ type: "new", ...seatedPlayers(), rules, ...aids })) && leave();
}

/** The form starts as the latest game was set up, which makes Start a rematch. */
function prefill(state) {
  seatPlayers(state);
  for (const name of RULES) form.elements[name].value = state.rules[name];
  for (const name of AIDS) form.elements[name].checked = state[name];
  byId("leave-lobby").hidden = state.phase === "lobby";
  get("/api/names").then(({ names }) => suggestNames(names), complain);
  fill(byId("lobby-invitation"), invitation());
}

function status({ demo, camera, tray, notices }) {
  const trial = tray.dice.length ? [t("game.sees"), " ", diceRow(tray.dice)] : t("lobby.try_camera");
  return [
    demo ? h("p", {}, t("lobby.demo")) : camera.state === "ok" && h("p", {}, trial),
    notices.map((notice) => h("p", {}, explain(notice))),
  ];
}

export function showLobby(state) {
  if (paired && shownGame !== state.game) prefill(state);
  shownGame = state.game;
  paint(byId("lobby-status"), [state.camera.state, state.tray.dice, state.notices], () => status(state));
}

if (paired) {
  form.addEventListener("submit", start);
  byId("leave-lobby").addEventListener("click", leave);
}
