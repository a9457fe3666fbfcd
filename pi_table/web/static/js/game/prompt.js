// What the table is waiting for: a headline, and a line of help for someone who has never played.
import { nameOf } from "../names.js";
import { has, listOf, t } from "../texts.js";

function asking({ question }) {
  if (question.kind === "whose") return [t("game.ask_whose"), t("game.ask_whose_help")];
  if (question.kind === "turned") return [t("game.ask_turned"), t("game.ask_turned_help")];
  const doubt = `doubts.${question.doubt}`;
  return [t("game.ask_reading"), has(doubt) ? t(doubt) : t("game.ask_reading_help")];
}

function ending(state) {
  const names = listOf(state.winners.map((seat) => nameOf(state, seat)));
  const shared = state.winners.length > 1;
  const headline =
    state.winners.length > 2
      ? t("game.shared_win")
      : shared
        ? t("game.win_together", { names })
        : t("game.wins", { names });
  const cause =
    state.loser === null
      ? t("game.won_exactly")
      : t("game.won_by_bust", { name: nameOf(state, state.loser), n: state.scores[state.loser] });
  return [headline, cause];
}

function shopping(state) {
  const waiting = state.waiting.length > 0 && t("game.throw_waits");
  if (state.claimant === null) return [t("game.shop_open"), waiting || t("game.shop_open_help")];
  const help = state.computers[state.claimant]
    ? t("game.computer_chooses")
    : state.chosen
      ? t("game.choose_give")
      : t("game.choose_help");
  return [t("game.buzzed_first", { name: nameOf(state, state.claimant) }), waiting || help];
}

function throwing(state) {
  const name = nameOf(state, state.active);
  if (state.computers[state.active]) return [t("game.computer_plays", { name }), t("game.computer_help")];
  if (state.tray.missing) return [t("game.missing", { n: state.tray.missing }), t("game.missing_help")];
  const knocked = state.tray.turn_back;
  if (knocked.length) return [t("game.turn_back", { faces: listOf(knocked) }), t("game.turn_back_help")];
  if (state.opening) {
    const tie = state.recent_throws.length > state.opening.sixes.length;
    return [t("game.throw_five", { name }), tie ? t("game.opening_tie") : t("game.opening_help")];
  }
  if (state.extra_turn_offered) return [t("game.poker", { name }), t("game.poker_help")];
  if (state.throws === 0) return [t("game.throw_five", { name }), t("game.first_throw_help")];
  return [t("game.throw_or_stand", { name }), t("game.rethrow_help")];
}

export function prompt(state) {
  if (state.question) return asking(state);
  if (state.phase === "over") return ending(state);
  return state.phase === "shop" ? shopping(state) : throwing(state);
}
