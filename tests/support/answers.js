// What a stored database must say in every later version. A reply may gain members, and statistics
// may get better, so figures are kept only where they are plain facts or can never be made again.
import { createHash } from "node:crypto";

import { Writer } from "./wire.js";

/** An upload that every kept database has had, and the writer that still records into each. */
export const KEYED = { body: "lighting_ms\n1\n", headers: { "Idempotency-Key": "k" } };
export const LIVE = new Writer(null, { id: "1111111111111111", writer: 7n });

/** Benchmarks with one run at two commits. At the second, its samples were dropped. */
export const TWINNED = ["probed", "clocked"];

const pick = (object, keys) => Object.fromEntries(keys.split(" ").map((key) => [key, object[key]]));
const hash = (value) => createHash("sha256").update(JSON.stringify(value)).digest("hex");

function hashColumns(series) {
  const short = (value) => (Array.isArray(value) && value.length > 8 ? hash(value) : value);
  return Object.fromEntries(Object.entries(series).map(([key, value]) => [key, short(value)]));
}

async function answersOfRun(daemon, id) {
  const run = await daemon.get(`/runs/${id}`);
  if (run.samples_dropped_at) return { ...run, url: undefined, revision: undefined };
  const file = await daemon.get(`/runs/${id}/export`);
  return {
    ...pick(run, "pinned samples received_at samples_dropped_at"),
    series: run.series.map((one) => Object.values(pick(one, "kind path count total_ns")).join(" ")),
    export: { ...file, version: undefined, series: file.series.map(hashColumns) },
  };
}

async function answersOfHistory(daemon, benchmark) {
  const history = await daemon.get(`/history?benchmark=${benchmark}`);
  const steps = history.steps.map(
    (step) => `${step.commit} ${step.verdict} ${step.accepted?.note}`,
  );
  return {
    commits: history.commits.map((commit) => pick(commit, "commit runs")),
    series: history.series.map((one) => `${one.id} ${one.commits} ${one.path}`).sort(),
    cost_ms: history.trend.raw_ns.map((ns) => Math.round(ns / 1e5) / 10),
    steps: [...new Set(steps)],
  };
}

/** These come from tables that are derived, but are not made again at each start. */
async function answersOfIndexes(daemon) {
  const found = {};
  for (const query of ["q=morning", "tag=nightly", "benchmark=long", "pinned=true", "branch=main"])
    found[query] = (await daemon.get(`/runs?${query}`)).runs.map(({ id }) => id);
  const timeline = `/runs/${found["benchmark=long"][0]}/timeline`;
  const { devices } = await daemon.get("/devices");
  return {
    found,
    devices: devices.map((device) => pick(device, "id gpu machine runs benchmarks")),
    whole: pick(await daemon.get(timeline), "first_ns last_ns"),
    part: (await daemon.get(`${timeline}?from_ns=400000000&to_ns=400003000`)).frames,
  };
}

export async function answersOf(daemon) {
  const [runs, histories] = [[], {}];
  for (const { id } of (await daemon.get("/runs")).runs)
    runs.push({ id, ...(await answersOfRun(daemon, id)) });
  for (const name of ["stepped", ...TWINNED])
    histories[name] = await answersOfHistory(daemon, name);
  const { verdict } = await daemon.get("/compare?baseline=pinned&candidate=main&benchmark=stepped");
  const indexes = await answersOfIndexes(daemon);
  return JSON.parse(JSON.stringify({ runs, histories, indexes, verdict }));
}

/** `answers` without the members that `earlier` lacks, at any depth. */
export function asKnownTo(earlier, answers) {
  if ([earlier, answers].some((value) => value === null || typeof value !== "object"))
    return answers;
  if (Array.isArray(answers)) return answers.map((item, i) => asKnownTo(earlier[i], item));
  const keys = Object.keys(earlier);
  return Object.fromEntries(keys.map((key) => [key, asKnownTo(earlier[key], answers[key])]));
}
