// The score sheet, as it would be kept on paper: a row for each round and a column for each player.
import { h } from "./dom.js";
import { seatTag } from "./names.js";
import { number, signed, t } from "./texts.js";

export function byRound(turns) {
  const rounds = new Map();
  for (const turn of turns) rounds.set(turn.round, [...(rounds.get(turn.round) ?? []), turn]);
  return [...rounds];
}

function cell(turns, seat) {
  const changes = turns.flatMap((turn) => {
    if (turn.seat === seat) return [signed(turn.points)];
    return turn.purchase?.player === seat ? [`(${signed(-turn.purchase.price)})`] : [];
  });
  if (!changes.length) return h("td", {});
  return h("td", {}, h("small", {}, changes.join(" ")), h("b", {}, number(turns[turns.length - 1].scores[seat])));
}

export function scoreSheet(game) {
  if (!game.turns.length) return h("p", {}, t("common.no_turns"));
  const seats = [...game.players.keys()];
  const table = h(
    "table",
    { class: "sheet", vars: { "--seats": seats.length } },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        h("th", { scope: "col" }, t("common.round")),
        seats.map((seat) => h("th", { scope: "col" }, seatTag(game, seat))),
      ),
    ),
    h(
      "tbody",
      {},
      byRound(game.turns).map(([round, turns]) =>
        h(
          "tr",
          {},
          h("th", { scope: "row" }, round),
          seats.map((seat) => cell(turns, seat)),
        ),
      ),
    ),
  );
  return [
    h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": t("common.sheet") }, table),
    h("p", { class: "muted" }, t("common.sheet_legend")),
  ];
}
