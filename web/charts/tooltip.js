// The box of details that follows the pointer over a chart.
import { fill, h } from "../core/dom.js";

/** @typedef {{ title: string, rows: [label: string, value: string][], hint?: string }} Details */

const GAP_PX = 14;
const box = document.body.appendChild(h("div", { class: "tooltip", hidden: true }));
box.ariaHidden = "true";

/** @param {Details["rows"]} rows */
function detailList(rows) {
  const items = rows.map(([label, value]) => [h("dt", null, label), h("dd", null, value)]);
  return h("dl", null, items);
}

/**
 * @param {Details} details
 * @param {number} x in the window
 * @param {number} y
 */
export function showTooltip({ title, rows, hint }, x, y) {
  fill(box, h("strong", null, title), detailList(rows), hint && h("p", "faint", hint));
  box.hidden = false;
  const place = (/** @type {number} */ at, /** @type {number} */ size, /** @type {number} */ end) =>
    Math.max(0, at + GAP_PX + size > end ? at - GAP_PX - size : at + GAP_PX);
  const left = place(x, box.offsetWidth, document.documentElement.clientWidth);
  box.style.translate = `${left}px ${place(y, box.offsetHeight, innerHeight)}px`;
}

export function hideTooltip() {
  box.hidden = true;
}
