// The score sheet, as it would be kept on paper: a row for each round and a column for each player.
import { h } from "./dom.js";
import { seatTag } from "./names.js";
import { loadTexts, number, signed, t } from "./texts.js";

await loadTexts("sheet");

export function byRound(turns) {
  const rounds = new Map();
  for (const turn of turns) rounds.set(turn.round, [...(rounds.get(turn.round) ?? []), turn]);
  return [...rounds];
}

/** What one player did in one round, in order: points, purchases, and coming or going. */
function entries(turns, seating, seat) {
  const scored = turns.flatMap(({ number: at, purchase, ...turn }) => {
    if (turn.seat === seat) return [[at, signed(turn.points)]];
    return purchase?.player === seat ? [[at, `(${signed(-purchase.price)})`]] : [];
  });
  const moved = seating
    .filter((change) => change.seat === seat)
    .map(({ type, after_turn: after }) => [after + 0.5, h("i", {}, t(`sheet.${type}`))]);
  return [[...scored, ...moved].sort(([one], [other]) => one - other).map(([, words]) => [words, " "]), scored.length];
}

function cell(game, round, seat) {
  const turns = game.turns.filter((turn) => turn.round === round);
  const seating = game.seating.filter((change) => change.round === round);
  const [words, scored] = entries(turns, seating, seat);
  const score = scored > 0 && h("b", {}, number(turns[turns.length - 1].scores[seat]));
  return h("td", {}, words.length > 0 && h("small", {}, words), score);
}

export function scoreSheet(game) {
  if (!game.turns.length) return h("p", {}, t("common.no_turns"));
  const seats = [...game.players.keys()];
  const rounds = [...new Set([...game.turns, ...game.seating].map(({ round }) => round))].sort((a, b) => a - b);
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
      rounds.map((round) =>
        h(
          "tr",
          {},
          h("th", { scope: "row" }, round),
          seats.map((seat) => cell(game, round, seat)),
        ),
      ),
    ),
  );
  return [
    h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": t("common.sheet") }, table),
    h("p", { class: "muted" }, t("common.sheet_legend")),
  ];
}
