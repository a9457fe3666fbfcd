// The game screen's strip of win chances, and its hint. Loaded only in a game that chose one of them.
import { get } from "./api.js";
import { openDialog } from "./dialog.js";
import { button, fill, h, paint } from "./dom.js";
import { estimateNote, margin, moveInWords, percent } from "./moves.js";
import { seatTag, shortName } from "./names.js";
import { t } from "./texts.js";
import { complain } from "./toast.js";

const SMALLEST_GAIN = 0.0005;
const RETRY_MS = 3000;

const strip = h("div", { id: "chances" });
const hintButton = button("", askForHint, { id: "hint" }, t("aids.hint"));
let state, asked, open;

export function mountAids(element) {
  document.head.append(h("link", { rel: "stylesheet", href: "/static/css/aids.css" }));
  fill(element, h("div", { class: "aids" }, strip, hintButton));
}

export function showAids(latest) {
  // The table reads its odds at the first request. Let that not be one made in the shop's few seconds.
  if (!state && !latest.chances) get("/api/hint").catch(() => {});
  state = latest;
  hintButton.hidden = !state.hints;
  hintButton.disabled = !personDecides();
  if (open && open.moment !== moment()) open.dialog.close();
  strip.hidden = !state.chances;
  if (state.chances && asked?.moment !== moment(state.claimant)) askForChances();
}

/** All that advice depends on. Holding a die, or buzzing, leaves a hint true. */
function moment(...more) {
  const { game, phase, active, scores, shop, hand, throws, barred, extra_turn_offered } = state;
  return JSON.stringify([game, phase, active, scores, shop, hand, throws, barred, extra_turn_offered, ...more]);
}

function personDecides() {
  const isPerson = (seat) => !state.computers[seat];
  if (state.question) return false;
  if (state.phase === "turn") return isPerson(state.active) && (state.hand.length > 0 || state.extra_turn_offered);
  if (state.claimant !== null) return isPerson(state.claimant);
  return state.swaps.some((swaps, seat) => swaps.length > 0 && isPerson(seat));
}

async function askForChances() {
  const request = (asked = { moment: moment(state.claimant) });
  try {
    const answer = await get("/api/chances");
    if (request === asked) showChances(answer);
  } catch {
    // Old chances would pass for current ones. The screen says by itself when the table is out of reach.
    if (request === asked) showChances({ chances: null });
    setTimeout(() => request === asked && (asked = null), RETRY_MS);
  }
}

function showChances({ chances, exact }) {
  paint(strip, [chances, exact, state.players], () => {
    if (chances?.length !== state.players.length) return [];
    const title = t(exact ? "aids.chances" : "aids.estimated_chances");
    // Only a finished game is certain, however the rounding falls.
    const words = (chance) => percent(Math.min(0.99, Math.max(0.01, chance)), exact, { digits: 0 });
    const label = chances.map((chance, seat) => `${shortName(state.players[seat])} ${words(chance)}`).join(", ");
    const share = (chance, seat) => h("span", { "data-seat": seat, vars: { "--share": chance } }, words(chance));
    return [
      h("small", { "aria-hidden": true }, title),
      h("div", { class: "shares", role: "img", "aria-label": `${title}: ${label}` }, chances.map(share)),
    ];
  });
}

async function askForHint() {
  const askedAt = moment();
  try {
    const { hints, exact } = await get("/api/hint");
    if (askedAt !== moment() || !hints.length || open?.dialog.open) return;
    const sections = hints.map((hint) => advice(hint, exact, hints.length === 1));
    const dialog = openDialog(t("aids.hint"), sections, estimateNote(exact));
    open = { dialog, moment: askedAt };
  } catch (refusal) {
    complain(refusal);
  }
}

/** When several people could buy, each has only seconds to find their line, so the other moves are left out. */
function advice({ seat, moves }, exact, alone) {
  const buying = moves[0].move === "buy";
  const gain = (buying ? moves.find(({ move }) => move === "pass") : moves[1]).cost;
  const verdict = buying ? t("aids.worth_buying", { gain: margin(gain) }) : t("aids.better", { gain: margin(gain) });
  const row = (move, place) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, moveInWords(move)),
      h("td", {}, percent(move.chance, exact)),
      h("td", { class: "muted" }, place ? margin(-move.cost || 0) : t("aids.best")),
    );
  const heads = [h("th", { scope: "col" }, t("aids.move")), h("th", { scope: "col", colspan: 2 }, t("aids.chance"))];
  return h(
    "section",
    { class: alone ? "advice" : "advice brief" },
    h("h3", {}, seatTag(state, seat)),
    h("p", { class: "best-move" }, moveInWords(moves[0])),
    h("p", {}, gain < SMALLEST_GAIN ? t("aids.level") : verdict),
    alone && h("table", { class: "sheet" }, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, moves.map(row))),
  );
}
