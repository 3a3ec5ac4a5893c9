// Turns run fields and state readings, as people write them, into what the wire takes.

/** @typedef {string | number | boolean | null | undefined} Plain */
/**
 * The fields of a run file, or the keys of schema/wire.md.
 * @typedef {Record<string, Plain | string[] | Record<string, Plain>>} Fields
 */

/** In the order of schema/wire.md, each with its words. @type {Record<string, string[]>} */
const STATES = {
  level: ["minimum", "medium", "maximum"],
  locked: [],
  clock_mhz: [],
  memory_mhz: [],
  thermal: ["nominal", "fair", "serious", "critical"],
  temperature_c: [],
  power_w: [],
  low_power: [],
  throttle: ["none", "power", "thermal", "other"],
};

/** @param {Fields} fields @returns {string[][]} keys and values */
export function fieldPairs(fields) {
  return Object.entries(fields).flatMap(([key, value]) => {
    if (value == null) return [];
    if (key === "tags" || key === "tag") return [value].flat().map((tag) => ["tag", String(tag)]);
    if (typeof value !== "object" || Array.isArray(value)) return [[key, fieldText(key, value)]];
    const prefix = key === "conditions" ? "condition." : "";
    return fieldPairs(value).map(([name, text]) => [prefix + name, text]);
  });
}

/** @param {string} key @param {unknown} value */
export function fieldText(key, value) {
  const isBudget = key === "budget_ns" && typeof value === "number";
  return String(isBudget ? Math.round(value) : (value ?? ""));
}

/**
 * The field's number and the value's. Null, or a word that the field lacks, is unknown.
 * @param {string} field @param {Plain} value
 */
export function readingNumbers(field, value) {
  const number = Object.keys(STATES).indexOf(field);
  if (number < 0) throw new TypeError(`"${field}" is not a field of the GPU's state`);
  if (typeof value !== "string") return [number, Number(value ?? NaN)];
  return [number, STATES[field].includes(value) ? STATES[field].indexOf(value) : NaN];
}
