// The tray's place in the picture, as [left, top, right, bottom] in fractions: dragged, or set by sliders.
import { send } from "../act.js";
import { byId } from "../dom.js";
import { t } from "../texts.js";
import { toast } from "../toast.js";

const WHOLE = [0, 0, 1, 1];
const GRIP_PX = 36;
const TAP_PX = 8;
const viewfinder = byId("viewfinder");
const sliders = [...document.querySelectorAll("[data-edge]")];

let saved = WHOLE;
let drag;

function draw(region) {
  const [left, top, right, bottom] = region.map((edge) => 100 * edge);
  byId("region").style.setProperty("--inset", `${top}% ${100 - right}% ${100 - bottom}% ${left}%`);
  sliders.forEach((slider, edge) => (slider.value = 100 * region[edge]));
}

export function showRegion(region) {
  saved = region ?? WHOLE;
  draw(saved);
}

async function save(region) {
  const settings = await send("/api/settings", { region });
  showRegion(settings ? settings.region : saved);
  if (settings) toast(t("setup.saved"));
}

function pointAt({ clientX, clientY }) {
  const box = viewfinder.getBoundingClientRect();
  return [(clientX - box.left) / box.width, (clientY - box.top) / box.height].map((share) =>
    Math.min(1, Math.max(0, share)),
  );
}

const between = ([x, y], [otherX, otherY]) => [
  Math.min(x, otherX),
  Math.min(y, otherY),
  Math.max(x, otherX),
  Math.max(y, otherY),
];
const distancePx = ([x, y], [otherX, otherY]) =>
  Math.hypot((x - otherX) * viewfinder.clientWidth, (y - otherY) * viewfinder.clientHeight);

viewfinder.addEventListener("pointerdown", (event) => {
  const start = pointAt(event);
  const [left, top, right, bottom] = saved;
  const corners = [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
  // A gripped corner moves against the opposite one. Anywhere else starts a new frame.
  const gripped = corners.findIndex((corner) => distancePx(corner, start) < GRIP_PX);
  drag = { start, anchor: gripped < 0 ? start : corners[(gripped + 2) % 4] };
  viewfinder.setPointerCapture(event.pointerId);
});

viewfinder.addEventListener("pointermove", (event) => drag && draw(between(drag.anchor, pointAt(event))));

for (const type of ["pointerup", "pointercancel"]) {
  viewfinder.addEventListener(type, (event) => {
    if (drag && type === "pointerup" && distancePx(drag.start, pointAt(event)) > TAP_PX)
      save(between(drag.anchor, pointAt(event)));
    else draw(saved);
    drag = null;
  });
}

const slid = () => sliders.map(({ value }) => value / 100);
for (const slider of sliders) {
  slider.addEventListener("input", () => draw(slid()));
  slider.addEventListener("change", () => save(slid()));
}

byId("whole-picture").addEventListener("click", () => save(null));
