// The frames that missed the budget by most, and what each waited on.
import { address } from "../core/address.js";
import { h } from "../core/dom.js";
import { duration, integer, words } from "../core/format.js";
import { panel, tableHead } from "../ui/labels.js";

/** @import { MissedFrame, Run } from "../core/types.js" */

const WORST_FRAMES = 6;
const CAUSES = new Map([
  ["javascript", "JavaScript"],
  ["cpu", "CPU"],
  ["gpu_process", "GPU process"],
  ["compile", "shader compile"],
  ["gpu", "GPU"],
]);

/**
 * @param {Run} run
 * @param {MissedFrame} missed
 */
function missedRow(run, { frame, start_ns: from, duration_ns: ns, cause, culprit, culprit_ns }) {
  const place = frame === null && from !== null ? { from_ns: from, to_ns: from + ns } : { frame };
  const href = address(`/runs/${run.id}/timeline`, place);
  const blame = culprit && `${duration(culprit_ns)} in ${culprit}`;
  return h(
    "tr",
    null,
    h("td", null, h("a", { href }, frame === null ? `At ${duration(from)}` : `Frame ${frame}`)),
    h("td", "number", duration(ns)),
    h("td", null, CAUSES.get(cause) ?? words(cause)),
    h("td", { class: "wide-only faint", title: blame }, blame),
  );
}

/** @param {Run} run */
export function missedPanel(run) {
  if (!run.budget?.missed) return null;
  const longest = [...run.budget.missed_frames].sort((a, b) => b.duration_ns - a.duration_ns);
  const rows = longest.slice(0, WORST_FRAMES).map((missed) => missedRow(run, missed));
  const head = tableHead(
    ["Frame", "verdict-cell"],
    ["Took", "number narrow"],
    ["Waited on", "verdict-cell"],
    ["Longest part", "wide-only"],
  );
  const aside = `${rows.length} of ${integer(run.budget.missed)}`;
  return panel("Worst frames", aside, h("table", null, head, h("tbody", null, rows)));
}
