// The race for the shop: the countdown, and a buzzer for each player who can buy.
import { act, onMockPin, paired, pressPin } from "../act.js";
import { button, h, setText } from "../dom.js";
import { ageSeconds, current } from "../live.js";
import { seatTag } from "../names.js";
import { t } from "../texts.js";

const digits = h("b", {});
const clock = h("div", { class: "countdown", role: "timer", "aria-label": t("game.seconds_left") }, digits);

/** Only the table's clock closes the shop. This one just fills in between its messages. */
export const secondsLeft = (state) => state.window && Math.max(0, state.window.seconds_left - ageSeconds());

function tick() {
  const state = current();
  if (!state.window) return;
  setText(digits, String(Math.ceil(secondsLeft(state))));
  clock.style.setProperty("--left", secondsLeft(state) / state.window.seconds);
}

setInterval(tick, 100);

function buzzer(state, player, mine) {
  const buzz = () =>
    mine === undefined && onMockPin("buzzer", player) ? pressPin("buzzer", player) : act({ type: "claim", player });
  const disabled = !paired || Boolean(state.computers[player]);
  return h(
    "button",
    { type: "button", class: "buzzer", "data-seat": player, "data-key": `buzz-${player}`, disabled, onclick: buzz },
    h("b", {}, t("game.buzz")),
    mine === undefined && seatTag(state, player),
  );
}

export const mayChoose = (state, mine) =>
  paired && state.claimant !== null && !state.computers[state.claimant] && (mine ?? state.claimant) === state.claimant;

export function buzzers(state, mine) {
  tick();
  if (state.claimant !== null) {
    const cancel =
      mayChoose(state, mine) && button("", () => act({ type: "cancel" }), { "data-key": "cancel" }, t("game.give_up"));
    return [clock, h("div", { class: "claimant" }, seatTag(state, state.claimant), cancel)];
  }
  const buyers = state.players
    .map((_, seat) => seat)
    .filter((seat) => state.swaps[seat].length && (mine ?? seat) === seat);
  return [
    clock,
    h(
      "div",
      { class: "buzzers" },
      buyers.map((seat) => buzzer(state, seat, mine)),
    ),
  ];
}
