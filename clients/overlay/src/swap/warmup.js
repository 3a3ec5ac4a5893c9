// Shows an edit unrecorded until it has drawn, so that compiling and first use are in neither arm.
import { SwapError } from "./errors.js";

/** @import { Frames } from "../hook/frames.js" */
/** @import { Show } from "./show.js" */

const WARM_FRAMES = 3;
const CHECK_MS = 20;
/** How long the page may go without drawing with the shader. */
export const PATIENCE_MS = 5000;
/** The same, while the browser is still building twins. */
const BUILD_PATIENCE_MS = 60_000;

/** @param {Show} show */
function whyCold(show) {
  const { name } = show.last.latest;
  if (show.devices.size > 0 || show.last.built > 1) {
    return `"${name}" is seldom ready in time: the page makes its pipelines anew, or has stopped drawing. Keep it drawing, with pipelines that last.`;
  }
  return `The page did not draw with "${name}" for ${PATIENCE_MS / 1000} s. Its pipelines are out of use, or the page is paused. Bring what it draws into view, and try again.`;
}

/**
 * Rejects with a SwapError if a twin cannot be built, or the shader does not run.
 * @param {Show} show on its last arm
 * @param {Frames} frames
 */
export async function warmUp(show, frames) {
  let cleanFrames = 0;
  let cleanMs = performance.now();
  let busyMs = cleanMs;
  const stopWatching = frames.onEnd(() => {
    if (show.endFrame()) (cleanFrames++, (busyMs = cleanMs = performance.now()));
  });
  try {
    while (cleanFrames < WARM_FRAMES || show.error) {
      if (show.error) throw show.error;
      const now = performance.now();
      if (show.last.pending > 0) busyMs = now;
      if (now - busyMs > PATIENCE_MS || now - cleanMs > BUILD_PATIENCE_MS) {
        throw new SwapError(whyCold(show));
      }
      await new Promise((resolve) => setTimeout(resolve, CHECK_MS));
    }
  } finally {
    stopWatching();
  }
  await Promise.allSettled([...show.devices].map(({ queue }) => queue.onSubmittedWorkDone()));
}
