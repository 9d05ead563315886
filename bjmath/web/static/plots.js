// Small plots, drawn as SVG that scales with its panel.

import { el, svg } from "./dom.js";
import { signed } from "./format.js";

const [WIDTH, LEFT, RIGHT, TOP, BOTTOM] = [340, 44, 10, 8, 20];
const brief = (value) => value.toLocaleString("en-US", { notation: "compact" }).replace("-", "−");

/** Round numbers from `low` to `high`, about `wanted` of them. */
function ticks(low, high, wanted) {
  const rough = (high - low) / wanted || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step) || 0;
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

/** A figure with axes that take in `xs`, `ys` and zero. `marks` draws with the two scales. */
function plot({ title, height, xs, ys, xLabel, yLabel }, marks) {
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  const [low, high] = [Math.min(0, ...ys), Math.max(0, ...ys)];
  const x = (value) => LEFT + ((value - left) / (right - left)) * (WIDTH - LEFT - RIGHT);
  const y = (value) => TOP + ((high - value) / (high - low || 1)) * (height - TOP - BOTTOM);
  const level = (value) => [
    svg("line", { class: value ? "grid" : "zero", x1: LEFT, x2: WIDTH - RIGHT, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 6, y: y(value) + 3.5, "text-anchor": "end" }, yLabel(value)),
  ];
  const label = (value) => svg("text", { x: x(value), y: height - 5, "text-anchor": "middle" }, xLabel(value));
  return el("figure", {},
    el("figcaption", {}, title),
    svg("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": title },
      ticks(low, high, 4).map(level), marks(x, y), ticks(left, right, 7).map(label)));
}

/** A bar for each [count, value]. */
export function barPlot(title, points, format) {
  const xs = points.flatMap(([count]) => [count - 0.5, count + 0.5]);
  const ys = points.map(([, value]) => value);
  const xLabel = (count) => (Number.isInteger(count) ? signed(count) : "");
  const yLabel = (value) => format(value, Math.max(...ys.map(Math.abs)) < 0.04 ? 1 : undefined);
  return plot({ title, height: 135, xs, ys, xLabel, yLabel }, (x, y) =>
    points.map(([count, value]) => svg("rect", {
      class: value < 0 ? "below" : "above",
      x: x(count - 0.38),
      width: x(0.76) - x(0),
      y: y(Math.max(value, 0)),
      height: Math.abs(y(value) - y(0)),
    })));
}

/** A mean inside bands of one and two standard deviations. */
export function bandPlot(title, xs, means, deviations) {
  const edge = (reach) => means.map((mean, n) => mean + reach * deviations[n]);
  const ys = [...edge(-2), ...edge(2)];
  return plot({ title, height: 190, xs, ys, xLabel: brief, yLabel: brief }, (x, y) => {
    const points = (reach) => edge(reach).map((value, n) => `${x(xs[n])},${y(value)}`);
    const band = (reach) =>
      svg("polygon", { class: "band", points: [...points(reach), ...points(-reach).reverse()].join(" ") });
    return [band(2), band(1), svg("polyline", { class: "mean", points: points(0).join(" ") })];
  });
}
