// What the address asks to have compared. Commas join repeats of one thing, as in the API.
// Each `also` is a further candidate, which gets a comparison of its own with the baseline.
import { listParameter, parameter, parameters } from "../core/address.js";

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
    from_ns: parameter("from_ns"),
    to_ns: parameter("to_ns"),
  };
}

/** @typedef {ReturnType<typeof comparisonQuery>} ComparisonQuery */
