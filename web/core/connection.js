// Says so when the daemon has gone away, and notices when it is back.
import { DAEMON_LOST, get } from "./api.js";
import { fill, h } from "./dom.js";

const RETRY_MS = 1000;
const POLL_MS = 1000;

/** @param {number} ms */
function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * @param {HTMLElement} banner
 * @param {() => void} onReturn
 */
export function watchConnection(banner, onReturn) {
  addEventListener(DAEMON_LOST, async () => {
    if (banner.hasChildNodes()) return;
    fill(banner, h("strong", null, "The daemon is not answering."), [
      " Start ",
      h("code", null, "samegeard"),
      " again, and this page will carry on.",
    ]);
    do await sleep(RETRY_MS);
    while (!(await get("/health").catch((error) => error.status === 401)));
    fill(banner);
    onReturn();
  });
}

/** Redrawing now would take something from under the user's hands. */
function userIsBusy() {
  const selecting = getSelection()?.isCollapsed === false;
  const held = "dialog[open], main :active, main :is(select, input:not([type=checkbox])):focus";
  // The list of runs is redrawn apart from its filters.
  return selecting || !!document.querySelector(`:is(${held}):not(.filters *)`);
}

/**
 * Calls `check` about once a second while the tab is in view, until `signal` ends. A slow check is
 * called less often, so that watching a large run leaves the daemon mostly idle.
 * @param {AbortSignal} signal
 * @param {() => Promise<unknown>} check
 */
export async function poll(signal, check) {
  for (let tookMs = 0; ;) {
    await sleep(Math.max(POLL_MS, 4 * tookMs));
    if (signal.aborted) return;
    if (document.hidden || userIsBusy()) continue;
    const began = performance.now();
    // The banner reports a daemon that is gone, and the next turn tries again.
    await check().catch(() => {});
    tookMs = performance.now() - began;
  }
}
