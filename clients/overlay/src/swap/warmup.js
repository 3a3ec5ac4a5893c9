// Shows an edit unrecorded until it has drawn, so that compiling and first use are in neither arm.
import { SwapError } from "./errors.js";

/** @import { Frames } from "../hook/frames.js" */
/** @import { Show } from "./show.js" */

const WARM_FRAMES = 3;
const CHECK_MS = 20;
/** For a page that draws no frames at all, or a browser that is still building twins. */
const PATIENCE_MS = 30_000;

/**
 * Why to give up, if it is time to.
 * @param {Show} show
 */
function whyCold(show) {
  const { name } = show.last.latest;
  if (show.isOutOfUse) {
    return `The page did not draw with "${name}": its pipelines are out of use. Bring what it draws into view, and try again.`;
  }
  if (performance.now() - show.idleSinceMs < PATIENCE_MS) return undefined;
  return show.last.pending > 0 || show.idleFrames > WARM_FRAMES
    ? `"${name}" was not ready for any frame in ${PATIENCE_MS / 1000} s. It compiles too slowly, or the page makes its pipelines anew in each frame.`
    : `The page drew nothing for ${PATIENCE_MS / 1000} s. Keep it drawing, and try again.`;
}

/**
 * Rejects with a SwapError if a twin cannot be built, or the shader does not run.
 * @param {Show} show on its last arm
 * @param {Frames} frames
 */
export async function warmUp(show, frames) {
  const stopWatching = frames.onEnd(() => show.endFrame());
  try {
    while (show.samples < WARM_FRAMES) {
      await new Promise((resolve) => setTimeout(resolve, CHECK_MS));
      if (show.error) throw show.error;
      const why = whyCold(show);
      if (why) throw new SwapError(why);
    }
    await Promise.allSettled([...show.devices].map(({ queue }) => queue.onSubmittedWorkDone()));
  } finally {
    stopWatching();
  }
}
