// Made-up histories.
import { createHash } from "node:crypto";
import { lockedRun } from "./cli.js";

const HOUR_MS = 3_600_000;

export function commitId(number) {
  return createHash("sha1").update(String(number)).digest("hex");
}

/** The fields of a run at that commit of main. */
export function commitFields(number) {
  return {
    branch: "main",
    commit: commitId(number),
    parent_commit: commitId(number - 1),
    committed_at: new Date(Date.UTC(2026, 2, 1) + number * HOUR_MS).toISOString(),
  };
}

/** Stores a run at each commit whose cost in ms is not null, and gives their ids. */
export async function postHistory(daemon, costs, fields = {}) {
  const ids = [];
  for (const [number, ms] of costs.entries())
    ids.push(ms && (await daemon.post(lockedRun(ms), { ...commitFields(number), ...fields })));
  return ids;
}
