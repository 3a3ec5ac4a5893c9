// What holds the frame rate back, from the rolling statistics.
import { duration } from "../../../web/core/format.js";

/** @typedef {"gpu" | "javascript" | "uploads" | "compiling" | "display" | "unknown"} Cause */
/** @typedef {{ by: Cause, text: string }} Bound */

/**
 * Means for each frame. `gpuNs` is null without timestamps. `stallNs` is the time over budget in the
 * frames that follow a compile.
 * @typedef {Record<"frameNs" | "budgetNs" | "scriptNs" | "uploadNs" | "compileNs" | "stallNs", number>
 *   & { gpuNs: number | null }} Costs
 */

// Work that takes this share of the frame leaves no time to wait for anything else.
const FILLS = 0.8;
// Frame intervals jitter, so their mean may pass the budget by this much with no frame missed.
const ON_TIME = 1.1;

/** @type {Record<string, string>} */
const WORK = {
  gpu: "Passes take",
  javascript: "Scripts take",
  uploads: "Uploads take",
  compiling: "Compiles take",
};

/**
 * @param {Costs | null} costs null when no frames are being drawn
 * @returns {Bound}
 */
export function boundOf(costs) {
  if (!costs) return { by: "unknown", text: "The page is drawing no frames." };
  const { frameNs, budgetNs, gpuNs } = costs;
  const [by, ns] = largestCost(costs);
  const isOnTime = frameNs <= ON_TIME * budgetNs;
  // Work just over the budget waits for the next refresh, and so fills only half of its frame.
  const missesRefresh = !isOnTime && ns >= budgetNs && ns >= frameNs / 2;
  if (missesRefresh || ns >= FILLS * frameNs) return blame(by, ns, frameNs);
  if (isOnTime) return { by: "display", text: "Frames are on time, and wait for the display." };

  const [call, callNs] = largestCall(costs);
  const lateNs = frameNs - budgetNs;
  if (callNs >= lateNs / 2) return blame(call, callNs, frameNs);
  if (costs.stallNs >= lateNs / 2)
    return { by: "compiling", text: "The late frames follow new shaders or pipelines." };
  const rest = gpuNs === null ? "the GPU, which cannot be timed here" : "the browser or other work";
  const timed = `Timed work explains ${duration(ns)} of each ${duration(frameNs)}`;
  return { by: "unknown", text: `${timed}. The rest may be ${rest}.` };
}

/** @type {(by: Cause, ns: number, frameNs: number) => Bound} */
function blame(by, ns, frameNs) {
  return { by, text: `${WORK[by]} ${duration(ns)} of each ${duration(frameNs)}.` };
}

/** @type {(costs: Costs) => [Cause, number]} */
function largestCall({ uploadNs, compileNs }) {
  return uploadNs > compileNs ? ["uploads", uploadNs] : ["compiling", compileNs];
}

/** @type {(costs: Costs) => [Cause, number]} */
function largestCost(costs) {
  // Uploads and compiles are usually part of the frame's script, but need not be.
  const cpuNs = Math.max(costs.scriptNs, costs.uploadNs + costs.compileNs);
  if (costs.gpuNs !== null && costs.gpuNs >= cpuNs) return ["gpu", costs.gpuNs];
  const call = largestCall(costs);
  return call[1] > cpuNs / 2 ? call : ["javascript", cpuNs];
}
