// A game on the game screen: this hands each state to the parts that show it.
import { announce } from "./announcer.js";
import { showFooter } from "./footer.js";
import "./keys.js";
import { showPlayers } from "./players.js";
import { showStage } from "./stage.js";
import { say } from "./voice.js";

export function showGame(state) {
  showPlayers(state);
  showStage(state);
  showFooter(state);
  say(announce(state));
}
