// What the table is waiting for: a headline, and a line of help for someone who has never played.
import { nameOf } from "../names.js";
import { has, listOf, t } from "../texts.js";

function words(help, ask, yes = "game.reading_right", no = "game.not_a_throw") {
  return { ask: t(ask), help: t(help), yes: t(yes), no: t(no) };
}

/** The open question, why it is asked, and its two answers. */
export function questionWords({ question: { kind, doubt }, hand }) {
  if (kind === "turned") return words("game.ask_turned_help", "game.ask_turned", undefined, "game.nothing_changed");
  if (kind === "whose") return words("game.ask_whose_help", "game.ask_whose");
  const help = has(`doubts.${doubt}`) ? `doubts.${doubt}` : "doubts.unsure";
  if (doubt === "hidden") return words(help, "game.ask_hidden", "game.count_it");
  if (doubt === "which_kept") return words(help, "game.ask_kept");
  if (doubt !== "uncounted") return words(help, "game.ask_reading");
  return words(help, "game.ask_uncounted", "game.count", hand.length ? "game.stand_on_older" : "game.decline");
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

function shopHelp(state, mine) {
  const { claimant, active } = state;
  if (claimant === null) {
    if (mine === undefined || state.swaps[mine].length) return t("game.shop_open_help");
    return mine === active ? t("phone.others_may_buy") : t("phone.cannot_buy");
  }
  if (state.computers[claimant]) return t("game.computer_chooses");
  if ((mine ?? claimant) !== claimant) return t("phone.other_chooses", { name: nameOf(state, claimant) });
  return state.chosen ? t("game.choose_give") : t("game.choose_help");
}

function shopping(state, mine) {
  const { claimant, waiting } = state;
  const headline = claimant === null ? t("game.shop_open") : t("game.buzzed_first", { name: nameOf(state, claimant) });
  return [headline, waiting.length ? t("game.throw_waits") : shopHelp(state, mine)];
}

/** What is wrong with the dice in the tray, if anything. */
export function trayTrouble({ tray, computers, active, offer }) {
  if (computers[active]) return null;
  if (tray.outside && !offer) return [t("game.outside", { n: tray.outside }), t("game.outside_help")];
  if (tray.missing && !offer) return [t("game.missing", { n: tray.missing }), t("game.missing_help")];
  if (!tray.turn_back.length) return null;
  return [t("game.turn_back", { faces: listOf(tray.turn_back) }), t("game.turn_back_help")];
}

function throwing(state, mine) {
  const name = nameOf(state, state.active);
  if (state.computers[state.active]) return [t("game.plays", { name }), t("game.computer_help")];
  if ((mine ?? state.active) !== state.active) return [t("game.plays", { name }), ""];
  if (state.standing) return [t("game.row"), t("game.row_stands")];
  if (state.offer) return [t("game.offer"), t("game.offer_help")];
  if (state.opening) {
    const tie = state.recent_throws.length > state.opening.sixes.length;
    return [t("game.throw_five", { name }), tie ? t("game.opening_tie") : t("game.opening_help")];
  }
  if (state.extra_turn_offered) return [t("game.poker", { name }), t("game.poker_help")];
  if (state.throws === 0) return [t("game.throw_five", { name }), t("game.first_throw_help")];
  return [t("game.throw_or_stand", { name }), state.stand_by_row ? t("game.rethrow_or_row") : t("game.rethrow_help")];
}

export function prompt(state, mine) {
  if (state.question) {
    const { ask, help } = questionWords(state);
    return [ask, help];
  }
  if (state.phase === "over") return ending(state);
  return state.phase === "shop" ? shopping(state, mine) : (trayTrouble(state) ?? throwing(state, mine));
}
