// The part of a run that a page is limited to: `from_ns` and `to_ns` in the address.
import { go, here, numberParameter } from "../core/address.js";
import { h } from "../core/dom.js";
import { duration } from "../core/format.js";
import { button, field, iconButton } from "./controls.js";
import { ask } from "./dialog.js";

/**
 * @param {number | null} from
 * @param {number | null} to
 */
export function limitTo(from, to) {
  go(here({ from_ns: from, to_ns: to, from_frame: null, to_frame: null }));
}

/**
 * @param {string} name
 * @param {string} label
 */
function secondsField(name, label) {
  const ns = numberParameter(name);
  const value = ns === null ? null : ns / 1e9;
  return field(label, h("input", { name, type: "number", min: 0, max: 1e6, step: "any", value }));
}

function askRange() {
  const fields = h("div", "fields", secondsField("from_ns", "From"), secondsField("to_ns", "To"));
  fields.addEventListener("input", () => {
    const [from, to] = fields.querySelectorAll("input");
    to.setCustomValidity(to.valueAsNumber <= from.valueAsNumber ? "End after the start." : "");
  });
  const ns = (/** @type {string} */ text) => (text === "" ? null : Math.round(Number(text) * 1e9));
  return ask({
    title: "Time range",
    body: [
      h("p", "faint", "In seconds from the start of the run. Or drag across a chart."),
      fields,
    ],
    verb: "Apply",
    action: async (values) => limitTo(ns(values.from_ns), ns(values.to_ns)),
  });
}

/** Null for the whole run. */
export function rangeText() {
  const [from, to] = [numberParameter("from_ns"), numberParameter("to_ns")];
  const [first, end] = [numberParameter("from_frame"), numberParameter("to_frame")];
  if (first !== null && end !== null) return `frames ${first} to ${end - 1}`;
  if (from === null && to === null) return null;
  return `${from ? duration(from) : "start"} to ${to === null ? "end" : duration(to)}`;
}

export function rangeControl() {
  const text = rangeText();
  const open = button(text ?? "Time range…", askRange, { id: "range", class: text && "active" });
  const clear = text && iconButton("close", "Use the whole run", () => limitTo(null, null));
  return h("div", "line", open, clear);
}
