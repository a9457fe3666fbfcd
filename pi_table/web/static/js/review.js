// The review of a finished game: how the chances went, what was luck, and what could have been played better.
import { get } from "./api.js";
import { lineChart } from "./chart.js";
import { diceRow } from "./dice.js";
import { byId, fill, h } from "./dom.js";
import { estimateNote, margin, moveInWords, percent } from "./moves.js";
import { nameTag, shortName } from "./names.js";
import { explain, listOf, number, t } from "./texts.js";

const page = byId("review");
const paper = (...content) => h("section", { class: "paper" }, content);
const tagOf = (review, seat) => nameTag(review.players[seat], seat, review.computers[seat]);

function course({ players, winners, chances, exact }) {
  const names = listOf(winners.map((seat) => shortName(players[seat])));
  return paper(
    h("h2", {}, t(exact ? "aids.chances" : "aids.estimated_chances")),
    h("p", {}, t(winners.length > 1 ? "review.winners" : "review.winner", { names })),
    lineChart({
      label: t("review.chart"),
      series: players.map((name, seat) => ({ name, seat, points: chances.map((all, turn) => [turn, all[seat]]) })),
      xLabel: t("review.turn_axis"),
      yTicks: [0, 0.25, 0.5, 0.75, 1],
      formatY: (chance) => percent(chance, true, { digits: 0 }),
    }),
    estimateNote(exact),
  );
}

function luckOrChoice(review) {
  const whole = (chance) => percent(chance, true, { digits: 0 });
  const change = (chance) => percent(chance, true, { digits: 0, signDisplay: "exceptZero" });
  const hundredths = (chance) => Math.round(chance * 100) / 100;
  const start = hundredths(1 / review.players.length);
  const row = (player, seat) => {
    const result = hundredths(review.chances[review.chances.length - 1][seat]);
    const luck = Math.sign(player.luck) * hundredths(Math.abs(player.luck));
    // From the rounded figures, so that the row adds up as it is shown.
    const cells = [whole(start), change(luck), change(result - start - luck), whole(result)];
    return h("tr", {}, h("th", { scope: "row" }, tagOf(review, seat)), cells.map((cell) => h("td", {}, cell)));
  };
  const heads = [t("review.player"), t("review.start"), t("review.luck"), t("review.choice"), t("review.result")];
  return paper(
    h("h2", {}, t("review.luck_or_choice")),
    h(
      "table",
      { class: "sheet", id: "luck" },
      h("thead", {}, h("tr", {}, heads.map((head) => h("th", { scope: "col" }, head)))),
      h("tbody", {}, review.seats.map(row)),
    ),
    h("p", { class: "muted" }, t("review.explained")),
    estimateNote(review.exact),
  );
}

function slip(review, seat, { turn, round, scores, active, throws, hand, shop, played, best, cost }) {
  const fact = (name, value) => [h("dt", {}, name), h("dd", {}, value)];
  const whose = active === seat ? t("review.after_throw", { n: throws }) : t("review.hand_of", { name: shortName(review.players[active]) });
  return h(
    "li",
    { class: "slip" },
    h("p", { class: "row" }, h("b", { class: "points minus" }, margin(-cost)), h("b", {}, t("review.when", { turn, round }))),
    h(
      "dl",
      {},
      fact(t("review.scores"), scores.map((score, place) => [place > 0 && " : ", h(place === seat ? "b" : "span", {}, number(score))])),
      fact(t("review.shop"), diceRow(shop)),
      hand.length > 0 && fact(whose, diceRow(hand)),
      fact(t("review.played"), moveInWords(played)),
      fact(t("review.better"), h("b", {}, moveInWords(best))),
    ),
  );
}

function decisions(review, { costliest, cost, decisions: n, best_decisions: best }, seat) {
  const accuracy = n > 0 && `${t("review.accuracy", { best, n })} `;
  const verdict = costliest.length ? t("review.given_away", { cost: margin(cost) }) : t("review.flawless");
  return paper(
    h("h2", {}, tagOf(review, seat)),
    h("p", {}, accuracy, verdict, !review.exact && ` ${t("review.estimated")}`),
    costliest.length > 0 && [
      h("h3", {}, t("review.costliest")),
      h("ol", { class: "slips" }, costliest.map((costly) => slip(review, seat, costly))),
    ],
  );
}

async function showReview() {
  try {
    const review = await get(`/api/games/${page.dataset.game}/review`);
    fill(
      page,
      course(review),
      luckOrChoice(review),
      review.seats.map((player, seat) => decisions(review, player, seat)),
      h("p", {}, h("a", { class: "button", href: `/history/${page.dataset.game}` }, t("review.sheet"))),
    );
  } catch (refusal) {
    fill(page, h("p", { class: "paper", role: "alert" }, explain(refusal)));
  }
  page.removeAttribute("aria-busy");
}

showReview();
