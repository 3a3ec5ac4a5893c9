// Keeps a page current while its runs are being recorded.
import { redraw } from "./address.js";
import { get } from "./api.js";
import { poll } from "./connection.js";

/** @import { RunHead } from "./types.js" */

/**
 * Draws the page again whenever one of the runs that are still recording has grown or ended.
 * @param {AbortSignal} signal
 * @param {RunHead[]} heads
 */
export function followLiveRuns(signal, heads) {
  const live = heads.filter((run) => run.status === "recording");
  if (live.length === 0) return;
  let asked = false;
  poll(signal, async () => {
    /** @type {{ runs: RunHead[] }} */
    const { runs } = await get("/runs", { status: "recording" }, signal);
    const revisions = new Map(runs.map((run) => [run.id, run.revision]));
    // Asking again would cancel a slow redraw, time after time.
    if (asked || live.every((run) => revisions.get(run.id) === run.revision)) return;
    asked = true;
    redraw({ quiet: true });
  });
}
