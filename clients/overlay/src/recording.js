// One recording, from the next frame until it is stopped.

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
 * @property {() => Promise<Outcome>} stop waits for the last GPU readings, then for the daemon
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
  /** @type {Promise<Outcome> | undefined} */
  let ending;

  async function end() {
    run.close(frames.hasWork ? frames.index : frames.index - 1);
    await hook.drained();
    const stored = await run.end();
    const { lost, reason } = run.link;
    return { id, url, stored, frames: run.frames, lost, problem: stored ? null : reason };
  }

  /** @type {Recording} */
  const recording = { id, url, stop: () => (ending ??= end()), file: () => run.file() };
  return { run, recording };
}
