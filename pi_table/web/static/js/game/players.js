// A card for each player: the score, what it lacks of the target, and a pawn on the track.
import { byId, h, icon, paint, setText } from "../dom.js";
import { seatTag } from "../names.js";
import { number, t } from "../texts.js";

// How far the track runs past its two posts, in points.
const [BELOW, ABOVE] = [2, 8];

function along({ target }, score) {
  const [from, to] = [-target - BELOW, target + ABOVE];
  return `${(100 * (Math.min(to, Math.max(from, score)) - from)) / (to - from)}%`;
}

function need(state, seat) {
  const n = state.needs[seat];
  if (n === 0) return t("game.on_target");
  return n > 0 ? t("game.needs", { n }) : t("game.too_many", { n: -n });
}

export function standing(state, seat) {
  if (state.winners.includes(seat)) return t("game.winner");
  if (state.loser === seat) return t("game.bust");
  if (state.away.includes(seat)) return t("game.away");
  if (state.phase === "over") return "";
  if (state.opening) {
    const place = state.opening.contenders.indexOf(seat);
    const n = state.opening.sixes[place];
    return n === undefined ? "" : t("game.sixes", { n });
  }
  return need(state, seat);
}

function role(state, seat) {
  if (seat === state.active) return t("game.their_turn");
  if (seat === state.claimant) return t("game.buying");
  return state.claimant === null && state.swaps[seat]?.length ? t("game.can_buy") : "";
}

const post = (state, score, look) =>
  h("span", { class: `post ${look}`, vars: { "--at": along(state, score) } }, number(score));

const card = (state, seat) =>
  h(
    "li",
    { class: "player", "data-seat": seat },
    seatTag(state, seat),
    h("b", { class: "score", "data-score-of": seat }),
    h("p", { class: "standing" }, h("span", { class: "role" }), h("span", { class: "need" })),
    h(
      "div",
      { class: "track", "aria-hidden": true },
      h("span", { class: "run" }),
      [post(state, -state.target, "edge"), post(state, 0, "start"), post(state, state.target, "goal")],
      icon("pawn"),
    ),
  );

export function showPlayers(state) {
  const list = byId("players");
  byId("game").dataset.seats = state.players.length;
  paint(list, [state.players, state.computers], () => state.players.map((_, seat) => card(state, seat)));
  state.scores.forEach((score, seat) => {
    const player = list.children[seat];
    player.classList.toggle("lit", seat === state.active || state.winners.includes(seat));
    player.classList.toggle("away", state.away.includes(seat));
    player.classList.toggle("below", score < 0);
    setText(player.querySelector(".score"), String(score));
    setText(player.querySelector(".role"), role(state, seat));
    setText(player.querySelector(".need"), standing(state, seat));
    const places = { "--at": score, "--from": Math.min(0, score), "--to": Math.max(0, score) };
    for (const [name, place] of Object.entries(places)) player.style.setProperty(name, along(state, place));
  });
}
