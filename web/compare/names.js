// What a comparison's runs are called, and its summary in parts.
import { deviceName, runName } from "../core/format.js";

/** @import { Comparison, RunHead } from "../core/types.js" */

/**
 * A run's name, with its commit or id if one of `all` has the same.
 * @param {RunHead} run
 * @param {RunHead[]} all
 */
export function distinctName(run, all) {
  const twins = all.filter((one) => one.id !== run.id && runName(one) === runName(run));
  if (twins.length === 0) return runName(run);
  const commit = twins.every((one) => one.commit !== run.commit) && run.commit?.slice(0, 7);
  return `${runName(run)} (${commit || run.id.slice(0, 8)})`;
}

/** @param {Comparison} comparison */
export function allRuns({ baseline, candidate }) {
  return [...baseline, ...candidate];
}

/**
 * "sponza on Apple M3", or each such setting if the runs differ.
 * @param {Comparison} comparison
 */
export function settingName(comparison) {
  const names = allRuns(comparison).map((run) => `${run.benchmark} on ${deviceName(run.device)}`);
  return [...new Set(names)].join(", and ");
}

/**
 * The first sentence, which is the answer, and the rest. A full stop within a name, as in
 * "2. Shadows", ends no sentence. A refusal may quote any label, so it stays whole.
 * @param {Comparison} comparison
 * @returns {[answer: string, rest: string]}
 */
export function summaryParts({ verdict, summary, series }) {
  const masked = series
    .flatMap(({ name, track }) => [name, track])
    .filter((name) => /\.( |$)/.test(name))
    .reduce((text, name) => text.replaceAll(name, "_".repeat(name.length)), summary);
  const stop = verdict === "incomparable" ? -1 : masked.indexOf(". ");
  return stop < 0 ? [summary, ""] : [summary.slice(0, stop + 1), summary.slice(stop + 2)];
}
