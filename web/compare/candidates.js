// Several candidates against one baseline: a line for each, which leads to its whole comparison.
import { here } from "../core/address.js";
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { change, runName } from "../core/format.js";
import { tableHead, verdictBadge } from "../ui/labels.js";
import { errorText } from "../ui/notice.js";
import { intervalAxis, intervalPlot, scaleFor } from "./interval.js";
import { candidateLists, comparisonQuery } from "./query.js";

/** @import { Scope } from "../core/region.js" */
/** @import { Comparison } from "../core/types.js" */
/** @import { Scale } from "./interval.js" */

/**
 * @param {Comparison} comparison
 * @param {number} index
 * @param {boolean} current
 * @param {Scale} scale
 */
function candidateRow({ candidate, verdict, summary, total }, index, current, scale) {
  const name =
    runName(candidate[0]) + (candidate.length > 1 ? ` and ${candidate.length - 1} more` : "");
  const link = {
    id: `candidate-${index}`,
    href: here({ shown: index || null, candidate_run: null }),
  };
  return h(
    "tr",
    current ? "current" : null,
    h("td", null, h("a", { ...link, "aria-current": current && "true" }, name)),
    h("td", null, verdictBadge(verdict)),
    h("td", { class: "wide-only", title: summary }, summary.split(/(?<=\.) /)[0]),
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
  /** @type {PromiseSettledResult<Comparison>[]} */
  const results = await Promise.allSettled(
    candidateLists().map((list, i) =>
      i === shown ? known : get("/compare", { ...comparisonQuery(list), top: 1 }, signal),
    ),
  );
  signal.throwIfAborted();
  const totals = results.flatMap((one) => (one.status === "fulfilled" && one.value.total) || []);
  const scale = scaleFor(totals, known.threshold);
  const rows = results.map((one, i) =>
    one.status === "fulfilled"
      ? candidateRow(one.value, i, i === shown, scale)
      : h("tr", null, h("td", { class: "problem", colspan: 5 }, errorText(one.reason))),
  );
  const head = tableHead(
    ["Candidate", "label"],
    ["Verdict", "verdict-cell"],
    ["Summary", "wide-only"],
    ["Total GPU", "number"],
    [intervalAxis(scale), "interval-cell"],
  );
  return h("table", { class: "boxed", "aria-label": "Candidates" }, head, h("tbody", null, rows));
}
