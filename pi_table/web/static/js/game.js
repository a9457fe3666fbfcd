// The game screen: it hands each state to the parts that draw it.
import { paired } from "./act.js";
import { byId } from "./dom.js";
import { fit } from "./game/fit.js";
import { showFooter } from "./game/footer.js";
import { showPlayers } from "./game/players.js";
import { playSounds } from "./game/sounds.js";
import { showStage } from "./game/stage.js";
import { showStatus } from "./game/status.js";
import { current, later, redraw, watch } from "./live.js";

let aids, lobby;

function showAids(state) {
  const wanted = (state.hints || state.chances) && state.phase !== "over";
  byId("aids").hidden = !wanted;
  if (!wanted) return;
  aids ??= later("aids").then((module) => {
    module.mountAids(byId("aids"));
    return module;
  });
  aids.then((module) => module.showAids(current()));
}

watch((state) => {
  const inLobby = state.phase === "lobby" || (paired && location.hash === "#new");
  document.body.classList.toggle("in-lobby", inLobby);
  byId("lobby").hidden = !inLobby;
  byId("game").hidden = inLobby;
  showStatus(state);
  if (inLobby) (lobby ??= later("lobby")).then((module) => module.showLobby(current()));
  showPlayers(state);
  if (state.phase !== "lobby") {
    showStage(state);
    showFooter(state);
    showAids(state);
    playSounds(state);
  }
  fit(!inLobby && [state.game, byId("banner").textContent]);
});

addEventListener("hashchange", redraw);
addEventListener("resize", redraw);
