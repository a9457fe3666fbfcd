// The game screen's keys. A USB or Bluetooth button that acts as a keyboard works in the same way.
import { act, onMockPin, paired, pressPin, send } from "../act.js";
import { FACES } from "../dice.js";
import { byId, keyId } from "../dom.js";
import { current, redraw } from "../live.js";
import { recall } from "../memory.js";
import { t } from "../texts.js";
import { toast } from "../toast.js";
import { mayChoose } from "./buzzers.js";
import { entered } from "./entry.js";
import { pickShopDie, pickedShopDie } from "./shop.js";

let tabbedAt;

function done(state) {
  if (entered(state).length) toast(t("fixes.half_typed"));
  else if (onMockPin("done", 0)) pressPin("done", 0);
  else send("/api/done", {});
}

/** People hammer a buzzer, so a press that can claim nothing gets no answer. */
function buzz({ claimant, swaps, computers }, player) {
  if (claimant === null && swaps[player]?.length && !computers[player]) act({ type: "claim", player });
}

/** The buyer types the shop's die, and then the die of the hand that it replaces. */
function choose(state, face) {
  const take = pickedShopDie(state);
  const swaps = state.swaps[state.claimant];
  if (take) act({ type: "buy", player: state.claimant, take, give: face });
  pickShopDie(!take && swaps.some((swap) => swap.take === face) ? face : null);
  redraw();
}

function meaning(event, state) {
  const keys = recall("keys") ?? {};
  const use = event.key === " " ? "done" : Object.keys(keys).find((name) => keys[name].id === keyId(event));
  if (use) return () => (use === "done" ? done(state) : buzz(state, Number(use)));
  if (!mayChoose(state) || state.question) return null;
  if (FACES.includes(Number(event.key))) return () => choose(state, Number(event.key));
  return event.key === "Escape" ? () => act({ type: "cancel" }) : null;
}

function onKey(event) {
  const state = current();
  if (event.key === "Tab") tabbedAt = state.revision;
  if (event.ctrlKey || event.altKey || event.metaKey) return;
  if (byId("game").hidden || document.querySelector("dialog[open]")) return;
  // Somebody who has just moved to a button with Tab means to press that one.
  if (tabbedAt === state.revision && [" ", "Enter"].includes(event.key) && event.target.matches("a, button")) return;
  const action = meaning(event, state);
  if (!action) return;
  event.preventDefault();
  if (event.type === "keydown" && !event.repeat) action();
}

if (paired) {
  // Firefox presses the focused button when Space comes up.
  for (const type of ["keydown", "keyup"]) addEventListener(type, onKey);
  addEventListener("pointerdown", () => (tabbedAt = null));
}
