// Past games, the latest first, and who has won most.
import { get } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { summary } from "./summary.js";
import { t } from "./texts.js";
import { complain } from "./toast.js";

const more = byId("more");
let before;

function showWins(players) {
  const most = Math.max(1, ...players.map(({ wins }) => wins));
  const row = ({ name, wins, played }) =>
    h(
      "li",
      {},
      h("b", { class: "name-tag" }, h("bdi", {}, name)),
      h("i", { vars: { "--share": wins / most } }),
      h("span", {}, t("history.wins_of", { wins, played })),
    );
  byId("wins").hidden = players.length === 0;
  fill(byId("wins"), h("h2", {}, t("history.wins")), h("ol", { class: "wins" }, players.map(row)));
}

const card = (game) =>
  h(
    "li",
    { class: "paper summary" },
    summary(
      game,
      t("history.game_n", { n: String(game.id) }),
      h("a", { class: "button", href: `/history/${game.id}` }, t("history.turn_by_turn")),
    ),
  );

async function load() {
  more.disabled = true;
  try {
    const page = await get(before ? `/api/games?before=${before}` : "/api/games");
    showWins(page.wins);
    byId("games").append(...(page.total ? page.games.map(card) : [h("li", { class: "paper" }, t("history.none"))]));
    before = page.next;
    more.hidden = before === null;
  } catch (refusal) {
    complain(refusal);
  }
  more.disabled = false;
}

more.addEventListener("click", load);
load();
