// Numbers and runs as text. What is unknown is a dash, never a zero.

/** @import { Device, RunHead } from "./types.js" */
/** @typedef {number | null | undefined} Figure */

export const UNKNOWN = "–";
const MINUS = "−";
const UNITS = ["ns", "µs", "ms", "s"];
// Marked pure so that the overlay, which bundles this file, makes only the formats that it uses.
const INTEGER = /* @__PURE__ */ new Intl.NumberFormat("en");

/**
 * The unit that suits a time.
 * @param {number} ns
 */
export function unitOf(ns) {
  let index = 0;
  while (index < UNITS.length - 1 && Math.abs(ns) >= 999.5 * 1000 ** index) index++;
  return { name: UNITS[index], ns: 1000 ** index };
}

/**
 * "1.12 ms". Three digits, unless more are asked for.
 * @param {Figure} ns
 */
export function duration(ns, digits = 3) {
  if (ns == null) return UNKNOWN;
  const unit = unitOf(ns);
  const value = Math.abs(ns) / unit.ns;
  const whole = value >= 99.95 ? 3 : value >= 9.995 ? 2 : 1;
  const text = value.toFixed(unit.ns === 1 ? 0 : Math.max(0, digits - whole));
  return `${ns < 0 ? MINUS : ""}${text} ${unit.name}`;
}

/**
 * A time on an axis, with as many decimals as the step between ticks needs.
 * @param {number} ns
 * @param {number} stepNs
 * @param {number} largestNs picks one unit for the whole axis
 */
export function tick(ns, stepNs, largestNs) {
  if (ns === 0) return "0";
  const unit = unitOf(largestNs);
  const step = Number((stepNs / unit.ns).toPrecision(3));
  let decimals = 0;
  while (decimals < 9 && Number(step.toFixed(decimals)) !== step) decimals++;
  return `${(ns / unit.ns).toFixed(decimals).replace("-", MINUS)} ${unit.name}`;
}

/**
 * A signed fraction: "−5.0%".
 * @param {Figure} fraction
 */
export function change(fraction) {
  if (fraction == null) return UNKNOWN;
  const size = Math.min(Math.abs(100 * fraction), 1e9);
  const text = size.toFixed(size >= 99.95 ? 0 : 1);
  return `${Number(text) === 0 ? "" : fraction < 0 ? MINUS : "+"}${text}%`;
}

/** @param {{ low?: Figure, high?: Figure }} estimate */
export function interval({ low, high }) {
  if (low == null || high == null) return UNKNOWN;
  return `${change(low).slice(0, -1)} to ${change(high)}`;
}

/** @param {Figure} fraction */
export function share(fraction) {
  if (fraction == null) return UNKNOWN;
  const percent = 100 * fraction;
  return `${percent.toFixed(percent === 0 || percent >= 9.95 ? 0 : percent >= 0.995 ? 1 : 2)}%`;
}

/** @param {Figure} number */
export function integer(number) {
  return number == null ? UNKNOWN : INTEGER.format(Math.round(number));
}

/**
 * "1 run", "1,200 runs"
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun, plural = `${noun}s`) {
  return `${integer(number)} ${number === 1 ? noun : plural}`;
}

const THIS_YEAR = /* @__PURE__ */ new Intl.DateTimeFormat("en", {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
});
const OTHER_YEAR = /* @__PURE__ */ new Intl.DateTimeFormat("en", { dateStyle: "medium" });

/** @param {string | null} timestamp */
export function moment(timestamp) {
  if (!timestamp) return UNKNOWN;
  const date = new Date(timestamp);
  return (date.getFullYear() === new Date().getFullYear() ? THIS_YEAR : OTHER_YEAR).format(date);
}

/** @param {RunHead} run */
export function runName(run) {
  return run.title || run.variant || run.id.slice(0, 8);
}

/** @param {Pick<Device, "gpu" | "machine"> | null} device */
export function deviceName(device) {
  return [device?.gpu, device?.machine].filter(Boolean).join(", ") || "Unknown device";
}

/** @param {RunHead} run */
export function revisionName({ branch, commit, dirty }) {
  return [branch, commit && commit.slice(0, 7) + (dirty ? "+" : "")].filter(Boolean).join(" ");
}

/**
 * "command_buffer" as "command buffer".
 * @param {string} key
 */
export function words(key) {
  return key.replaceAll("_", " ");
}

/**
 * The daemon's messages are clauses, made to follow "samegear: ".
 * @param {string} message
 */
export function sentence(message) {
  const text = message.replace(/^(the|there|an?|this|no|cannot)\b/, (word) => {
    return word[0].toUpperCase() + word.slice(1);
  });
  return /[.?!]$/.test(text) ? text : `${text}.`;
}
