// Databases as large as the dashboard must cope with, filled from the recorded samples.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ROOT, run } from "../support/daemon.js";

/** @typedef {import("../support/daemon.js").Daemon} Daemon */

export const RUNS = 10_000;
export const SAMPLES = 10_000_000;
export const SERIES = 30_000;

/** What `tests/bench/fill` and its neighbours read from stdin. */
export const recorded = execFileSync("tar", ["-xzOf", join(ROOT, "tests/data/h100.tar.gz")], {
  maxBuffer: 64 << 20,
});

/**
 * Sends runs of one shape, as tests/bench/fill.c describes them, and gives their ids.
 * @param {Daemon} daemon
 * @param {"runs" | "samples" | "series"} shape
 * @param {number} count
 * @param {number} firstFrame Where in the recordings to start
 */
export async function fill(daemon, shape, count, firstFrame = 0) {
  const args = [daemon.zmq, shape, String(count), String(firstFrame)];
  const result = await run("tests/bench/fill", args, { input: recorded });
  if (result.status !== 0) throw new Error(`fill: ${result.stderr}`);
  return result.stdout.trim().split("\n");
}

/**
 * Fills the daemon with many short runs, two long ones and a wide one, and waits until they are
 * summarised.
 * @param {Daemon} daemon
 */
export async function stock(daemon) {
  const short = await fill(daemon, "runs", RUNS);
  const long = [
    ...(await fill(daemon, "samples", SAMPLES)),
    ...(await fill(daemon, "samples", SAMPLES, 5000)),
  ];
  const [wide] = await fill(daemon, "series", SERIES);
  for (const id of [...long, wide, ...short]) await daemon.get(`/runs/${id}`);
  return { short, long, wide };
}
