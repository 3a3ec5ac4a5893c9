// What the address asks to have compared. Commas join repeats of one thing, as in the API.
// Each `also` is a further candidate, which gets a comparison of its own with the baseline.
import { listParameter, numberParameter, parameter, parameters } from "../core/address.js";
import { get } from "../core/api.js";

/** @import { Comparison } from "../core/types.js" */

export function candidateLists() {
  return [listParameter("candidate").join(","), ...parameters("also")];
}

/** @param {string} candidate */
export function comparisonQuery(candidate) {
  return {
    baseline: listParameter("baseline").join(","),
    candidate,
    run: parameter("run"),
    threshold: parameter("threshold"),
    force: parameter("force"),
    sequential: parameter("sequential"),
    from_ns: parameter("from_ns"),
    to_ns: parameter("to_ns"),
  };
}

/** The comparison on show, with its candidate's place in the lists. Null if no run is named. */
export function shownComparison() {
  if (!["baseline", "candidate", "run"].some(parameter)) return null;
  const lists = candidateLists();
  const shown = Math.max(0, Math.min(lists.length - 1, Math.floor(numberParameter("shown") ?? 0)));
  return { shown, query: comparisonQuery(lists[shown]) };
}

/**
 * A page that follows a live run looks again and again, so that takes the sequential verdict.
 * @param {ComparisonQuery & { top?: number }} query
 * @param {AbortSignal} signal
 * @returns {Promise<Comparison>}
 */
export async function getComparison(query, signal) {
  /** @type {Comparison} */
  const first = await get("/compare", query, signal);
  const live = [...first.baseline, ...first.candidate].some((run) => run.status === "recording");
  return live && !query.sequential
    ? get("/compare", { ...query, sequential: "true" }, signal)
    : first;
}

/** @typedef {ReturnType<typeof comparisonQuery>} ComparisonQuery */
