// A line chart with a line for each seat. Each has a mark of its own shape, so colour is not needed.
import { h, svg } from "./dom.js";
import { number } from "./texts.js";

const MARKS = [
  "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
  "M-4.5-4.5h9v9h-9z",
  "M0-6.5 6 4.5H-6z",
  "M0-6.5 6.5 0 0 6.5-6.5 0z",
  "M0 6.5 6-4.5H-6z",
  "M-2-6h4v4h4v4H2v4h-4V2h-4v-4h4z",
];
const MARGIN = { left: 62, right: 16, top: 14, bottom: 46 };
const MARK_SPACING_PX = 22;

const mark = (seat, x, y) => svg("path", { class: "mark", d: MARKS[seat], transform: `translate(${x} ${y})` });

const legend = (series) =>
  h(
    "figcaption",
    {},
    series.map(({ name, seat }) =>
      h(
        "span",
        { class: "name-tag", "data-seat": seat },
        svg("svg", { class: "icon", viewBox: "-8 -8 16 16", "aria-hidden": true }, mark(seat, 0, 0)),
        h("bdi", {}, name),
      ),
    ),
  );

/** `series` is [{name, seat, points: [[x, y], ...]}], with x from 0 to a whole number. `yTicks` ascend and span the chart. */
export function lineChart({ label, series, xLabel, yTicks, formatY = number, goal }) {
  const width = Math.min(860, innerWidth - 56);
  const height = Math.min(320, width * 0.8);
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const lastX = Math.max(1, ...series.map(({ points }) => points[points.length - 1]?.[0] ?? 0));
  const [low, high] = [yTicks[0], yTicks[yTicks.length - 1]];
  const across = (x) => MARGIN.left + (x / lastX) * (right - MARGIN.left);
  const up = (y) => bottom - ((y - low) / (high - low)) * (bottom - MARGIN.top);
  const stride = (px) => Math.ceil((lastX * px) / (right - MARGIN.left));
  const xTicks = Array.from({ length: Math.floor(lastX / stride(40)) + 1 }, (_, index) => index * stride(40));

  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    yTicks.map((y) => [
      svg("path", { class: y === goal ? "rule goal" : "rule", d: `M${MARGIN.left} ${up(y)}H${right}` }),
      svg("text", { x: MARGIN.left - 10, y: up(y) + 5, "text-anchor": "end" }, formatY(y)),
    ]),
    xTicks.map((x) => svg("text", { x: across(x), y: bottom + 21, "text-anchor": "middle" }, x)),
    svg("text", { x: across(lastX / 2), y: height - 5, "text-anchor": "middle" }, xLabel),
    series.map(({ seat, points }) =>
      svg(
        "g",
        { "data-seat": seat },
        svg("polyline", { points: points.map(([x, y]) => `${across(x)},${up(y)}`).join(" ") }),
        points
          .filter((_, index) => index % Math.ceil((points.length * MARK_SPACING_PX) / (right - MARGIN.left)) === 0)
          .map(([x, y]) => mark(seat, across(x), up(y))),
      ),
    ),
  );
  return h("figure", { class: "chart" }, picture, legend(series));
}
