// Acting on the table, once for each thing that a person meant.
import { post } from "./api.js";
import { accept, current } from "./live.js";
import { complain } from "./toast.js";

const DOUBLE_TAP_MS = 450;
const FINGER_PX = 24;

export const paired = document.body.dataset.paired === "yes";

let latestTap, guardedTap;

// The answer to a tap can be back before the finger's second bounce, which would land on the next state.
addEventListener(
  "click",
  (event) => {
    const { left, top } = event.target.getBoundingClientRect();
    // A key press has no place of its own.
    const [x, y] = event.detail ? [event.clientX, event.clientY] : [left, top];
    latestTap = { x, y, at: performance.now() };
    if (!guardedTap || latestTap.at - guardedTap.at > DOUBLE_TAP_MS) return;
    if (Math.hypot(x - guardedTap.x, y - guardedTap.y) > FINGER_PX) return;
    guardedTap = latestTap; // People hammer a buzzer, and go on after it has gone.
    event.stopPropagation();
    event.preventDefault();
  },
  true,
);

addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault(), true);

/** Ignore a second tap on the spot just tapped, where something else is about to be. */
export function guardTap() {
  guardedTap = latestTap;
}

/** Resolves to the table's answer, or to nothing after saying why it refused. */
export async function send(path, body) {
  guardTap();
  try {
    return await post(path, body);
  } catch (refusal) {
    // A screen whose pairing was revoked comes back as one that watches.
    if (refusal.code === "not_paired") location.reload();
    // Whoever loses the race for the shop is about to see who won it.
    else if (refusal.code !== "stale" || body.type !== "claim") complain(refusal);
    return null;
  }
}

/** An action on the state that is on the screen: the table refuses it if that state has passed. */
export async function act(action) {
  const next = await send("/api/actions", { ...action, revision: current().revision });
  if (next?.revision > current().revision) accept(next);
  return Boolean(next);
}

/** Whether a button on the screen stands for a mock pin, as it does in the demo. */
export const onMockPin = (part, index) => current().demo && index < current().panel.parts[part];

export const pressPin = (part, index) => send("/api/demo/press", { part, index, long: false });
