// What a stored database must say in every later version. New members of a reply, and better
// statistics, must not change these.
import { createHash } from "node:crypto";

const pick = (object, keys) => Object.fromEntries(keys.split(" ").map((key) => [key, object[key]]));
const hash = (value) => createHash("sha256").update(JSON.stringify(value)).digest("hex");

const HEAD =
  "project benchmark title branch commit tags conditions pinned samples lost warnings started_at samples_dropped_at";
const MOST_EXPORTED = 100_000;

async function exported(daemon, id) {
  const { series, states = [], shaders = {} } = await daemon.get(`/runs/${id}/export`);
  const columns = series.map((one) => pick(one, "name durations starts frames arms"));
  return { samples: hash(columns), states: states.length, shaders: Object.keys(shaders) };
}

async function answersOfRun(daemon, id) {
  const run = await daemon.get(`/runs/${id}`);
  const exports = !run.samples_dropped_at && run.samples <= MOST_EXPORTED;
  return {
    ...pick(run, HEAD),
    gpu: run.device?.gpu,
    series: run.series.map((one) => Object.values(pick(one, "kind path count total_ns")).join(" ")),
    ...(exports && { export: await exported(daemon, id) }),
  };
}

async function answersOfHistory(daemon) {
  const { commits, steps, trend } = await daemon.get("/history?benchmark=stepped");
  return {
    commits: commits.map(({ commit }) => commit),
    cost_ms: trend.raw_ns.map((ns) => Math.round(ns / 1e5) / 10),
    steps: [
      ...new Set(steps.map((step) => `${step.commit} ${step.verdict} ${step.accepted?.note}`)),
    ],
  };
}

export async function answersOf(daemon) {
  const runs = {};
  for (const { id } of (await daemon.get("/runs")).runs) runs[id] = await answersOfRun(daemon, id);
  const { verdict } = await daemon.get("/compare?baseline=pinned&candidate=main&benchmark=stepped");
  return JSON.parse(JSON.stringify({ runs, history: await answersOfHistory(daemon), verdict }));
}
