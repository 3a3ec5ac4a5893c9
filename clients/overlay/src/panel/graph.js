// Recent frames against the budget: a bar for each frame, and lines for its GPU and script time.
import { h } from "../../../../web/core/dom.js";
import { duration } from "../../../../web/core/format.js";
import { setText } from "./view.js";

/** @import { Costs } from "../bound.js" */
/** @typedef {Record<"frame" | "gpu" | "script", ArrayLike<number>>} Histories oldest first */

const FRAMES = 90;
const HEIGHT = 100;
const SVG = "http://www.w3.org/2000/svg";

/**
 * The time at the top of the graph. It doubles rather than slides, so that the picture holds still,
 * and one hitch is cut off rather than flattening the rest.
 * @param {ArrayLike<number>} frames
 * @param {number} budgetNs
 */
function ceiling(frames, budgetNs) {
  const sorted = Float64Array.from(frames).slice(-FRAMES).filter(Number.isFinite).sort();
  const usual = sorted[Math.floor(0.9 * sorted.length)] ?? 0;
  return 1.6 * budgetNs * 2 ** Math.max(0, Math.ceil(Math.log2(usual / (1.5 * budgetNs))));
}

/**
 * @param {ArrayLike<number>} values
 * @param {(x: number, ns: number) => string} mark
 */
function trace(values, mark) {
  let path = "";
  for (let x = 0; x < FRAMES; x++) {
    const ns = values[values.length - FRAMES + x];
    if (ns >= 0) path += mark(x + 0.5, ns);
  }
  return path;
}

/** @type {(look: string, name: string) => [HTMLElement, HTMLElement]} */
function legendEntry(look, name) {
  const value = h("dd");
  return [h("div", null, h("dt", null, h("span", `mark ${look}`), name), value), value];
}

export function frameGraph() {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", `0 0 ${FRAMES} ${HEIGHT}`);
  svg.setAttribute("preserveAspectRatio", "none");
  const [frame, late, budget, script, gpu] = ["frame", "late", "budget", "script", "gpu"].map(
    (look) => {
      const path = svg.appendChild(document.createElementNS(SVG, "path"));
      path.setAttribute("class", look);
      return path;
    },
  );
  const described = { class: "graph", role: "img", "aria-label": "Recent frames and the budget" };
  const keys = [
    legendEntry("frame", "Frame"),
    legendEntry("gpu", "GPU"),
    legendEntry("script", "Script"),
    legendEntry("budget", "Budget"),
  ];
  const legend = h(
    "dl",
    "legend",
    keys.map(([entry]) => entry),
  );

  /** @type {(histories: Histories, budgetNs: number) => void} */
  function draw(histories, budgetNs) {
    const topNs = ceiling(histories.frame, budgetNs);
    const y = (/** @type {number} */ ns) => Math.round(HEIGHT * Math.max(0, 1 - ns / topNs));
    /** @param {boolean} isLate */
    const bars = (isLate) =>
      trace(histories.frame, (x, ns) =>
        ns > 1.5 * budgetNs === isLate ? `M${x} ${HEIGHT}V${y(ns)}` : "",
      );
    /** @param {ArrayLike<number>} values */
    const line = (values) => trace(values, (x, ns) => `L${x} ${y(ns)}`).replace("L", "M");
    frame.setAttribute("d", bars(false));
    late.setAttribute("d", bars(true));
    budget.setAttribute("d", `M0 ${y(budgetNs)}H${FRAMES}`);
    gpu.setAttribute("d", line(histories.gpu));
    script.setAttribute("d", line(histories.script));
  }
  /** @type {(costs: Costs | null, budgetNs: number) => void} */
  function drawLegend(costs, budgetNs) {
    const means = [costs?.frameNs, costs?.gpuNs, costs?.scriptNs, budgetNs];
    keys.forEach(([, value], index) => setText(value, duration(means[index])));
  }
  return { element: h("div", null, h("div", described, svg), legend), draw, drawLegend };
}
