// What samegear.json makes of a comparison: whether a build would pass, and each budget.
import { h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { icon } from "../ui/icon.js";
import { notes } from "../ui/notice.js";

/** @import { Comparison, GateStatus } from "../core/types.js" */
/** @import { IconName } from "../ui/icon.js" */

/** @type {Record<GateStatus, { title: string, tone: string, icon: IconName }>} */
const LOOKS = {
  pass: { title: "The gate passes", tone: "faster", icon: "tick" },
  fail: { title: "The gate fails", tone: "slower", icon: "close" },
  undecided: { title: "The gate is undecided", tone: "inconclusive", icon: "inconclusive" },
  error: { title: "The gate cannot judge this", tone: "incomparable", icon: "warning" },
};

/**
 * @param {GateStatus} status
 * @param {string} text
 */
function line(status, text) {
  return h("li", `note ${LOOKS[status].tone}`, icon(LOOKS[status].icon), h("span", null, text));
}

/**
 * Without a config the gate only repeats the headline, so nothing is shown.
 * @param {Comparison} comparison
 */
export function gatePanel({ gate: { status, reasons, budgets, rules }, summary }) {
  const errors = status === "error" && reasons[0] !== summary ? [reasons[0]] : [];
  if (!rules && errors.length === 0) return null;
  const look = LOOKS[status];
  const source =
    rules && `${rules.applied} of ${counted(rules.count, "rule")} in samegear.json applied`;
  return h(
    "section",
    `gate ${look.tone}`,
    h("div", "line", h("h2", null, look.title), h("span", "faint", source)),
    notes([
      ...errors.map((text) => line("error", text)),
      ...budgets.map((budget) => line(budget.status, budget.text)),
    ]),
  );
}
