// Where each command buffer's time goes. What its parts do not explain gets a bar of its own.
import { go, here, parameter } from "../core/address.js";
import { h } from "../core/dom.js";
import { counted, duration, share } from "../core/format.js";
import { menu } from "../ui/controls.js";
import { bar, panel } from "../ui/labels.js";

/** @import { Breakdown, Run, Series } from "../core/types.js" */
/** @typedef {Series & { breakdown: Breakdown }} Parent */

const MAX_PARTS = 8;
const IN_VIEW = 3;
const MAX_CHOICES = 200;

/**
 * @param {Breakdown} whole
 * @param {string} name
 * @param {number | null} totalNs
 * @param {string} [look]
 */
function part(whole, name, totalNs, look = "") {
  const fraction = totalNs === null || !whole.total_ns ? null : totalNs / whole.total_ns;
  return h(
    "tr",
    look,
    h("th", { scope: "row", title: name }, name),
    h("td", "bar-cell", bar(fraction, look)),
    h("td", "number narrow", duration(totalNs === null ? null : totalNs / whole.count)),
    h("td", "number narrow faint", share(fraction)),
  );
}

/** @param {Breakdown} whole */
function whereabouts(whole) {
  if (whole.rest === "not_measurable") return "Its parts could not be timed on this device.";
  const places = /** @type {const} */ ([
    [whole.before_ns, "before the first part"],
    [whole.between_ns, "between parts"],
    [whole.after_ns, "after the last"],
    [whole.childless_ns, "with no timed part"],
  ]);
  const told = places.flatMap(([ns, text]) => (ns ? `${duration(ns / whole.count)} ${text}` : []));
  return told.length > 0 && `Unaccounted: ${told.join(", ")}.`;
}

/**
 * @param {Run} run
 * @param {Parent} parent
 */
function breakdown({ series }, parent) {
  const [whole, index] = [parent.breakdown, series.indexOf(parent)];
  const children = series.filter((one) => one.parent === index).sort(byTotal);
  const others = children.slice(MAX_PARTS);
  const omitted = parent.children_omitted ?? { count: 0, total_ns: 0 };
  const otherCount = others.length + omitted.count;
  const othersNs = others.reduce((sum, one) => sum + (one.total_ns ?? 0), omitted.total_ns);
  const rows = [
    ...children.slice(0, MAX_PARTS).map((one) => part(whole, one.name, one.total_ns)),
    otherCount > 0 && part(whole, counted(otherCount, "other"), othersNs),
    whole.rest === "unaccounted" && part(whole, "unaccounted", whole.rest_ns, "unaccounted"),
  ];
  const mean = h("span", "hint", `${duration(parent.mean_ns)} each time`);
  const title = h(
    "caption",
    null,
    h("div", "line", h("strong", "name", parent.path.join(" › ")), mean),
  );
  return [
    h("table", "breakdown", title, h("tbody", null, rows)),
    h("p", "caption", whereabouts(whole)),
  ];
}

/**
 * @param {Series} a
 * @param {Series} b
 */
function byTotal(a, b) {
  return (b.total_ns ?? 0) - (a.total_ns ?? 0);
}

/**
 * Such as a label around one dispatch.
 * @param {Run} run
 * @param {Series} parent
 */
function hasOnePart({ series }, parent) {
  if (parent.breakdown?.rest_ns !== 0 || parent.children_omitted) return false;
  const index = series.indexOf(parent);
  return series.filter((one) => one.parent === index).length === 1;
}

/** @param {Run} run */
export function breakdownPanel(run) {
  const found = run.series.filter(
    (one) => one.breakdown?.count && one.breakdown.rest !== "self" && !hasOnePart(run, one),
  );
  const parents = /** @type {Parent[]} */ (found).sort(byTotal);
  if (parents.length === 0) return null;
  const chosen = parents.filter(({ id }) => id === parameter("breakdown"));
  /** @type {[string, string][]} */
  const names = parents.slice(0, MAX_CHOICES).map(({ id, path }) => [id, path.join(" › ")]);
  const choose = (/** @type {string} */ id) => go(here({ breakdown: id }));
  const chooser =
    parents.length > IN_VIEW &&
    menu("breakdown", "Break down", [["", "The costliest"], ...names], chosen[0]?.id, choose);
  const shown = chosen.length > 0 ? chosen : parents.slice(0, IN_VIEW);
  return panel(
    "Where the GPU time goes",
    chooser,
    shown.map((one) => breakdown(run, one)),
  );
}
