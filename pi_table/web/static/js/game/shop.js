// The shop's three dice with their prices and, while it is open, what each swap would do to the hand.
import { act, onMockPin, pressPin } from "../act.js";
import { die, pointsBadge } from "../dice.js";
import { byId, h, icon, paint } from "../dom.js";
import { current } from "../live.js";
import { signed, t } from "../texts.js";
import { mayChoose } from "./buzzers.js";

let picked;

/** The shop die that the buyer has typed. It is forgotten when the game moves on. */
export const pickedShopDie = (state) => (picked?.revision === state.revision ? picked.face : null);

export function pickShopDie(face) {
  picked = { face, revision: current().revision };
}

async function buy(state, { take, give }, mine) {
  const [shelf, place] = [state.shop.indexOf(take), state.hand.indexOf(give)];
  if (mine !== undefined || !onMockPin("shop", shelf) || !onMockPin("hold", place)) {
    await act({ type: "buy", player: state.claimant, take, give });
  } else if (await pressPin("shop", shelf)) {
    await pressPin("hold", place);
  }
}

/** The buyer's swaps or, during the race, those that anybody could make. */
function swapsOnShow(state, mine) {
  const seat = state.claimant ?? mine;
  const swaps = seat === undefined ? state.swaps.flat() : state.swaps[seat];
  return [...new Map(swaps.map((swap) => [`${swap.take}${swap.give}`, swap])).values()];
}

function offer(state, swap, mine) {
  const label = t("game.swap", { take: swap.take, give: swap.give, price: swap.price, points: signed(swap.points) });
  const content = [
    h("span", { class: "exchange" }, die(swap.give), icon("next"), die(swap.take)),
    pointsBadge(swap.points),
  ];
  if (!mayChoose(state, mine)) return h("span", { class: "swap", role: "img", "aria-label": label }, content);
  const attributes = {
    "data-key": `buy-${swap.take}-${swap.give}`,
    "aria-label": label,
    onclick: () => buy(state, swap, mine),
  };
  return h("button", { type: "button", class: "swap", ...attributes }, content);
}

export function showShop(state, mine) {
  const swaps = state.phase === "shop" && !state.question ? swapsOnShow(state, mine) : [];
  byId("shop").classList.toggle("open", swaps.length > 0);
  byId("shop").dataset.columns = Math.max(
    ...state.shop.map((face) => swaps.filter(({ take }) => take === face).length),
  );
  const chosen = pickedShopDie(state) ?? state.chosen;
  paint(byId("shop-dice"), [mine, state.shop, state.hand, swaps, state.claimant, chosen], () =>
    state.shop.map((face, shelf) => {
      const offers = swaps.filter(({ take }) => take === face).map((swap) => offer(state, swap, mine));
      return h(
        "li",
        { class: chosen === face ? "chosen" : "" },
        h(
          "span",
          { class: "shop-die" },
          die(face),
          h("span", { class: "price" }, t("common.points", { n: state.prices[shelf] })),
        ),
        swaps.length > 0 && h("div", { class: "swaps" }, offers.length ? offers : h("p", {}, t("game.too_dear"))),
      );
    }),
  );
}
