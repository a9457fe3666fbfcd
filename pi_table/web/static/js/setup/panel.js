// A lamp for each wired button: bright while it is down, and marked once it has been tried.
import { pressPin } from "../act.js";
import { byId, h, paint } from "../dom.js";
import { t } from "../texts.js";

const tried = new Set();

function lamp({ demo, panel }, part, index) {
  const name = `${part}:${index}`;
  const look = panel.pressed.includes(name) ? "down" : tried.has(name) ? "tried" : "untried";
  const attributes = {
    class: `lamp ${look}`,
    "data-key": name,
    "aria-label": `${t(`setup.part_${part}`)} ${index + 1}: ${t(`setup.${look}`)}`,
  };
  if (!demo) return h("span", { role: "img", ...attributes }, index + 1);
  return h("button", { type: "button", onclick: () => pressPin(part, index), ...attributes }, index + 1);
}

export function showPanel(state) {
  const { parts, pressed } = state.panel;
  for (const name of pressed) tried.add(name);
  const wired = Object.entries(parts).filter(([, count]) => count > 0);
  const row = ([part, count]) =>
    h(
      "div",
      { class: "row" },
      h("b", {}, t(`setup.part_${part}`)),
      Array.from({ length: count }, (_, index) => lamp(state, part, index)),
    );
  paint(byId("panel"), [parts, pressed], () =>
    wired.length ? [h("p", {}, t("setup.press_each")), wired.map(row)] : h("p", {}, t("codes.no_panel")),
  );
}
