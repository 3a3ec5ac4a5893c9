// What a process takes from the machine, as Linux reports it.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const TICKS_A_SECOND = 100;

/** @param {string} path @param {RegExp} names */
function sumOfFields(path, names) {
  const lines = readFileSync(path, "utf8").split("\n");
  return lines.reduce((sum, line) => sum + (names.test(line) ? Number(line.match(/\d+/)) : 0), 0);
}

/** @param {number} pid @param {"VmRSS" | "VmHWM"} field Resident now, or at the peak. */
export function megabytes(pid, field) {
  return (sumOfFields(`/proc/${pid}/status`, new RegExp(`^${field}:`)) * 1024) / 1e6;
}

/** @param {number} pid Includes the children that have ended. */
export function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_A_SECOND;
}

/** @param {number} pid How often its threads have gone to sleep. */
export function wakeUps(pid) {
  const of = (/** @type {string} */ thread) =>
    sumOfFields(`/proc/${pid}/task/${thread}/status`, /^voluntary_ctxt_switches/);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + of(thread), 0);
}

/** @param {string} path A file, or a folder with all that is in it. @returns {number} */
export function diskBytes(path) {
  const stats = statSync(path);
  if (!stats.isDirectory()) return stats.size;
  return readdirSync(path).reduce((sum, name) => sum + diskBytes(join(path, name)), 0);
}
