// Several candidates against one baseline: a line for each, which leads to its whole comparison.
import { here } from "../core/address.js";
import { h, spoken } from "../core/dom.js";
import { change } from "../core/format.js";
import { followLiveRuns } from "../core/live.js";
import { icon } from "../ui/icon.js";
import { tableHead, verdictBadge } from "../ui/labels.js";
import { errorText } from "../ui/notice.js";
import { intervalAxis, intervalPlot, scaleFor } from "./interval.js";
import { allRuns, distinctName } from "./names.js";
import { candidateLists, comparisonQuery, getComparison } from "./query.js";

/** @import { Scope } from "../core/region.js" */
/** @import { Comparison, RunHead } from "../core/types.js" */
/** @import { Scale } from "./interval.js" */

/**
 * A verdict that was forced, or is of a run still being recorded, must not pass for a plain one.
 * @param {Comparison} comparison
 */
function warningMark({ warnings }) {
  const text = warnings.join("\n");
  return text && h("span", { class: "caveat", title: text }, icon("warning"), spoken(text));
}

/**
 * @param {Comparison} comparison
 * @param {number} index
 * @param {{ shown: number, scale: Scale, runs: RunHead[] }} table
 */
function candidateRow(comparison, index, { shown, scale, runs }) {
  const { candidate, verdict, summary, total } = comparison;
  const current = index === shown;
  const more = candidate.length > 1 ? ` and ${candidate.length - 1} more` : "";
  const name = distinctName(candidate[0], runs) + more;
  const link = {
    id: `candidate-${index}`,
    href: here({ shown: index || null, candidate_run: null }),
  };
  return h(
    "tr",
    current ? "current" : null,
    h("td", { title: name }, h("a", { ...link, "aria-current": current && "true" }, name)),
    h("td", null, h("div", "line", verdictBadge(verdict), warningMark(comparison))),
    h("td", { class: "wide-only", title: summary }, summary),
    h("td", "number", h("strong", null, change(total?.change))),
    h("td", "interval-cell", total && intervalPlot(scale, total)),
  );
}

/**
 * @param {Scope} scope
 * @param {Comparison} known the one on show
 * @param {number} shown its index
 */
export async function candidatesTable({ signal }, known, shown) {
  // An address without a baseline would have the daemon pick one for each candidate.
  const baseline = known.baseline.map(({ id }) => id).join(",");
  /** @type {PromiseSettledResult<Comparison>[]} */
  const results = await Promise.allSettled(
    candidateLists().map((list, i) =>
      i === shown ? known : getComparison({ ...comparisonQuery(list), baseline, top: 1 }, signal),
    ),
  );
  signal.throwIfAborted();
  const made = results.flatMap((one) => (one.status === "fulfilled" ? one.value : []));
  const runs = made.flatMap(allRuns);
  followLiveRuns(
    signal,
    made.flatMap((one) => (one === known ? [] : one.candidate)),
  );
  const totals = made.flatMap(({ total }) => total ?? []);
  const scale = scaleFor(totals, known.threshold);
  const rows = results.map((one, i) =>
    one.status === "fulfilled"
      ? candidateRow(one.value, i, { shown, scale, runs })
      : h("tr", null, h("td", { class: "problem", colspan: 5 }, errorText(one.reason))),
  );
  const head = tableHead(
    ["Candidate", "label"],
    ["Verdict", "verdict-cell marked"],
    ["Summary", "wide-only"],
    ["Total GPU", "number"],
    [intervalAxis(scale), "interval-cell"],
  );
  return h("table", { class: "boxed", "aria-label": "Candidates" }, head, h("tbody", null, rows));
}
