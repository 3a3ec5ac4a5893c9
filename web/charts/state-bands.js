// A run's states as shaded, labelled bands behind a chart. The slower the state, the deeper.
import { faded, palette } from "./palette.js";

/** @import uPlot from "/vendor/uplot.js" */
/** @import { Stretch } from "../core/types.js" */
/** @typedef {{ from: number, to: number, state: Stretch }} Band */

/**
 * @param {Stretch[]} states
 * @param {"time" | "frame"} axis
 * @returns {Band[]}
 */
export function bandsOf(states, axis) {
  if (states.length === 1 && states[0].label === "unknown") return [];
  return states.flatMap((state) => {
    const from = axis === "time" ? state.start_ns : state.first_frame;
    const to = axis === "time" ? state.end_ns : state.end_frame;
    return from === null || to === null ? [] : [{ from, to, state }];
  });
}

/** @param {Stretch} state */
export function stateName({ label, detail }) {
  if (label === "unknown") return detail ?? "state unknown";
  return detail && !detail.includes("100%") ? `${label} (${detail})` : label;
}

/**
 * Where speeds are unknown, neighbours alternate.
 * @param {Stretch} state
 * @param {number} index
 */
function depth({ speed }, index) {
  return speed === null ? 0.07 * (index % 2) : Math.min(0.15, 0.8 * (1 - speed));
}

/**
 * The longest of its names that fits.
 * @param {CanvasRenderingContext2D} context
 * @param {Stretch} state
 * @param {number} width
 */
function fittingName(context, state, width) {
  const brief =
    state.speed === null || state.detail === null ? "" : `${Math.round(100 * state.speed)}% speed`;
  const names = [stateName(state), state.label === "unknown" ? "" : state.label, brief];
  return names.find((name) => name && context.measureText(name).width < width) ?? "";
}

/**
 * @param {Band[]} bands
 * @param {boolean} labelled
 * @returns {uPlot.Plugin}
 */
export function stateBands(bands, labelled) {
  const colours = palette();
  const drawClear = (/** @type {uPlot} */ plot) => {
    const [{ ctx, bbox }, scale] = [plot, devicePixelRatio];
    const place = (/** @type {number} */ x) =>
      Math.round(
        Math.min(bbox.left + bbox.width, Math.max(bbox.left, plot.valToPos(x, "x", true))),
      );
    ctx.save();
    ctx.font = `${10.5 * scale}px ${colours.family}`;
    [ctx.textAlign, ctx.textBaseline] = ["left", "top"];
    bands.forEach(({ from, to, state }, index) => {
      const [left, width] = [place(from), place(to) - place(from)];
      ctx.fillStyle = faded(colours.warn, depth(state, index));
      ctx.fillRect(left, bbox.top, width, bbox.height);
      ctx.fillStyle = colours.grid;
      if (index > 0 && width > 0) ctx.fillRect(left, bbox.top, scale, bbox.height);
      ctx.fillStyle = colours.faint;
      const name = labelled ? fittingName(ctx, state, width - 8 * scale) : "";
      ctx.fillText(name, left + 5 * scale, bbox.top + 4 * scale);
    });
    ctx.restore();
  };
  return { hooks: { drawClear } };
}
