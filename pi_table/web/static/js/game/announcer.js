// What a friend who keeps the score would say. The voice and a screen reader get the same sentences.
import { byId, fill, h } from "../dom.js";
import { nameOf } from "../names.js";
import { listOf, t } from "../texts.js";
import { newsInWords } from "./news.js";
import { questionWords, trayTrouble } from "./prompt.js";

let before;

// Voices skip a sign or call it a dash.
const amount = (n) => (n < 0 ? t("voice.minus", { n: -n }) : String(n));
const gain = (n) => (n > 0 ? t("voice.plus", { n }) : amount(n));
const faces = (dice) => dice.join(", ");

function total(state, seat) {
  const [score, n] = [state.scores[seat], state.needs[seat]];
  if (n === 0) return t("voice.on_target");
  const values = { score: amount(score), points: score, n: Math.abs(n) };
  if (state.phase === "over") return t("voice.total", values);
  return n > 0 ? t("voice.total_needs", values) : t("voice.total_over", values);
}

function scored(state) {
  const { seat, points, purchase } = state.last_turn;
  const buyer = purchase && { name: nameOf(state, purchase.player), die: t(`game.a_${purchase.take}`) };
  return [
    purchase && `${t("voice.bought", buyer)} ${total(state, purchase.player)}`,
    t("voice.scored", { name: nameOf(state, seat), points: gain(points) }),
    total(state, seat),
  ];
}

function thrown(state, { dice, round }) {
  if (!round) return [`${faces(dice)}.`, t(`voice.sixes_${dice.filter((face) => face === 6).length}`)];
  if (!state.hand.length) return `${faces(dice)}.`;
  const hand = t(`common.hand_${state.combination}`).replace("!", "");
  const last = state.phase === "turn" && state.throws === state.throws_per_turn - 1;
  return [`${faces(dice)}.`, `${hand}, ${gain(state.points)}.`, last && t("voice.one_left")];
}

function turn(state) {
  const name = nameOf(state, state.active);
  if (state.extra_turn_offered) return t("voice.extra_turn", { name });
  return state.hand.length || state.computers[state.active] ? t("voice.plays", { name }) : t("voice.turn", { name });
}

function shop(state) {
  if (state.claimant !== null) return t("voice.claimed", { name: nameOf(state, state.claimant) });
  return t("voice.shop", { dice: faces(state.shop) });
}

function win(state) {
  const names = state.winners.map((seat) => nameOf(state, seat));
  return t("voice.wins", { names: listOf(names), n: names.length });
}

/** What has happened. Each fact is [what it depends on, its words], and is said once. */
function events(state) {
  const { hand, last_turn: last, recent_throws: throws } = state;
  return {
    dice: throws.length > 0 && [[throws[0].number, throws[0].dice], !hand.length && thrown(state, throws[0])],
    score: last && [last, scored(state)],
  };
}

/** How things stand now, as facts of the same form. */
function situation(state) {
  const { question, hand, held, active, last_turn: last, phase, offer, opener } = state;
  const [latest] = state.recent_throws;
  const person = !question && ["opening", "turn"].includes(phase) && !state.computers[active];
  const trouble = person && trayTrouble(state);
  const asked = question && questionWords(state).ask;
  return {
    opener: !last && !state.opening && [opener, t("voice.goes_first", { name: nameOf(state, opener) })],
    lastRound: state.last_round && phase !== "over" && [true, t("game.last_round")],
    turn: phase !== "over" && [[active, last?.number, state.opening], turn(state)],
    hand: hand.length > 0 && !question && [[latest.number, hand], thrown(state, latest)],
    held: person && held.length > 0 && [held, t("voice.held", { dice: faces(held) })],
    shop: state.window && !question && [[state.claimant, state.barred, hand], shop(state)],
    trouble: trouble && [trouble, `${trouble[0]}.`],
    offer: offer && !question && [offer.dice, t("voice.offer", { dice: faces(offer.dice) })],
    question: question && [[asked, question.dice], `${faces(question.dice)}. ${asked}`],
    win: phase === "over" && [state.winners, win(state)],
  };
}

function changes(factsOf, was, now) {
  const known = was ? factsOf(was) : {};
  const isNew = ([name, fact]) => fact && JSON.stringify(fact[0]) !== JSON.stringify(known[name]?.[0]);
  return Object.entries(factsOf(now))
    .filter(isNew)
    .map(([, [, words]]) => words);
}

function whatHappened(was, now) {
  if (!now.news || now.news.id === was.news?.id) return changes(events, was, now);
  // A fix can bring an old turn back to the top, and that turn is no news. What it does to the scores is.
  const changed = (score, seat) => score !== (was.scores[seat] ?? score) && `${nameOf(now, seat)}. ${total(now, seat)}`;
  return [newsInWords(now), now.scores.map(changed)];
}

/** Put what is new in this state into the page's live region, and give it as one text, which may be empty. */
export function announce(state) {
  const was = before?.game === state.game && before;
  before = state;
  const said = [was && whatHappened(was, state), changes(situation, was, state)];
  const text = said.flat(Infinity).filter(Boolean).join(" ");
  // A new element is read out even if its words are the same.
  if (text) fill(byId("news"), h("p", {}, text));
  return text;
}
