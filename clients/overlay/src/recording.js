// One recording, from the first frame that has not begun until it is stopped.

/** @import { Parts } from "./api.js" */
/** @import { Fields } from "./options.js" */

/**
 * @typedef {object} Outcome
 * @property {string} id
 * @property {string} url the run's page in the dashboard
 * @property {boolean} stored whether the daemon has all of it
 * @property {number} frames
 * @property {number} lost samples that were dropped
 * @property {string | null} problem why it is not stored
 */

/**
 * @typedef {object} Recording
 * @property {string} id
 * @property {string} url
 * @property {() => Promise<Outcome>} stop waits for the last GPU readings, then for the daemon.
 *   If the run is not stored, a later call tries again.
 * @property {() => Blob | null} file the run as a file for `samegear import`
 */

/**
 * @param {Pick<Parts, "recorder" | "hook" | "frames">} parts
 * @param {Fields} fields
 */
export function startRecording({ recorder, hook, frames }, fields) {
  const hasBegun = frames.hasWork || frames.inCallback;
  const run = recorder.start({ firstFrame: frames.index + Number(hasBegun), fields });
  const { id, url } = run;
  /** @type {Promise<void> | undefined} */
  let draining;

  async function stop() {
    run.close(frames.hasWork ? frames.index : frames.index - 1);
    await (draining ??= hook.drained());
    const stored = await run.end();
    const { lost, reason } = run.link;
    return { id, url, stored, frames: run.frames, lost, problem: stored ? null : reason };
  }

  /** @type {Recording} */
  const recording = { id, url, stop, file: () => run.file() };
  return { run, recording };
}
