// The middle of the table, shared by the game screen and the phone.
import { byId, setText } from "../dom.js";
import { current, later } from "../live.js";
import { complain } from "../toast.js";
import { showControls } from "./controls.js";
import { showPending } from "./pending.js";
import { prompt } from "./prompt.js";
import { showShop } from "./shop.js";
import { showTray } from "./tray.js";

const LONG_HEADLINE = 29;
const LONG_CHEER = 20;

let refusedId, aids;

/** Hints and win chances, whose code is fetched only for a game that has them. */
function showAids(state, mine) {
  const wanted = (state.hints || (state.chances && mine === undefined)) && state.phase !== "over";
  byId("aids").hidden = !wanted;
  if (!wanted) return;
  aids ??= later("aids", "aids").then((module) => {
    module.mountAids(byId("aids"));
    return module;
  });
  aids.then((module) => module.showAids(current(), mine));
}

/** `mine` is the seat of the phone's owner. The table's own screen has none, and serves everybody. */
export function showStage(state, mine) {
  byId("stage").dataset.mode = state.question ? "question" : state.phase;
  const [headline, help] = prompt(state, mine);
  setText(byId("headline"), headline);
  byId("headline").classList.toggle("long", headline.length > (state.phase === "over" ? LONG_CHEER : LONG_HEADLINE));
  setText(byId("help"), help);
  showTray(state, mine);
  showControls(state, mine);
  showPending(state, mine);
  showShop(state, mine);
  showAids(state, mine);
  if (state.refused && state.refused.id !== refusedId) complain(state.refused);
  refusedId = state.refused?.id;
}
