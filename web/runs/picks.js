// The runs that are ticked: as baseline, as candidate, or to be deleted. The address holds them.
import { listParameter, parameter, remember } from "../core/address.js";
import { ApiError, get } from "../core/api.js";

/** @import { RunHead } from "../core/types.js" */
/** @typedef {"baseline" | "candidate" | "selected"} List */

export class Picks extends EventTarget {
  /** @type {Map<string, RunHead>} */
  #heads = new Map();

  /** Whether ticks choose runs to delete. */
  get selecting() {
    return parameter("mode") === "select";
  }

  /** @param {RunHead[]} runs */
  learn(runs) {
    for (const run of runs) this.#heads.set(run.id, run);
  }

  /** @param {List} list */
  ids(list) {
    return listParameter(list);
  }

  /**
   * A run stands on one side at most.
   * @param {List} list
   * @param {string[]} ids
   * @param {boolean} ticked
   */
  set(list, ids, ticked) {
    const without = (/** @type {List} */ name) => this.ids(name).filter((id) => !ids.includes(id));
    const other = list === "baseline" ? "candidate" : "baseline";
    if (ticked && list !== "selected") remember({ [other]: without(other).join(",") });
    remember({ [list]: [...without(list), ...(ticked ? ids : [])].join(",") });
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Asks the daemon for those on other pages. A run that has been deleted is unticked.
   * @param {List} list
   * @param {AbortSignal} signal
   */
  async runs(list, signal) {
    const unknown = this.ids(list).filter((id) => !this.#heads.has(id));
    await Promise.all(unknown.map((id) => this.#fetch(list, id, signal)));
    return this.ids(list).flatMap((id) => this.#heads.get(id) ?? []);
  }

  /**
   * @param {List} list
   * @param {string} id
   * @param {AbortSignal} signal
   */
  async #fetch(list, id, signal) {
    try {
      this.#heads.set(id, await get(`/runs/${encodeURIComponent(id)}`, { top: 1 }, signal));
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
      this.set(list, [id], false);
    }
  }
}
