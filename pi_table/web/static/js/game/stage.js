// The middle of the table, shared by the game screen and the phone.
import { byId, setText } from "../dom.js";
import { toast } from "../toast.js";
import { explain } from "../texts.js";
import { showControls } from "./controls.js";
import { prompt } from "./prompt.js";
import { showShop } from "./shop.js";
import { showTray } from "./tray.js";

const LONG_HEADLINE = 29;
const LONG_CHEER = 20;

let refusedId;

/** `mine` is the seat of the phone's owner. The table's own screen has none, and serves everybody. */
export function showStage(state, mine) {
  byId("stage").dataset.mode = state.question ? "question" : state.phase;
  const [headline, help] = prompt(state);
  setText(byId("headline"), headline);
  byId("headline").classList.toggle("long", headline.length > (state.phase === "over" ? LONG_CHEER : LONG_HEADLINE));
  setText(byId("help"), help);
  showTray(state, mine);
  showControls(state, mine);
  showShop(state, mine);
  if (state.refused && state.refused.id !== refusedId) toast(explain(state.refused));
  refusedId = state.refused?.id;
}
