// The daemon's verdict, worded and marked as in the dashboard.
import { h } from "../../../../web/core/dom.js";
import { sentence } from "../../../../web/core/format.js";
import { icon } from "../../../../web/ui/icon.js";

/** @import { Comparison } from "../../../../web/core/types.js" */

/** @param {Pick<Comparison, "verdict" | "summary">} comparison */
export function verdictLine({ verdict, summary }) {
  return h("p", `outcome ${verdict}`, h("span", "tile", icon(verdict)), sentence(summary));
}
