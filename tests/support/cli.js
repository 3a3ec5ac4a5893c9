// What the tests of the samegear command share.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { scratch } from "./daemon.js";

/** Writes text or bytes, or an object as JSON, to a new file, and gives its path. */
export function saved(name, content) {
  const path = join(scratch(), name);
  writeFileSync(
    path,
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return path;
}

/** A run file with one pass of about `ms`, on a GPU that is locked at one level. */
export function lockedRun(ms, more = {}) {
  const durations = Array.from({ length: 400 }, (_, i) => ms * (1 + 0.002 * Math.sin(i * i)));
  return {
    unit: "ms",
    device: { gpu: "Apple M3" },
    series: [{ name: "lighting", durations }],
    states: [{ start: 0, level: "medium", locked: true }],
    ...more,
  };
}

/** The stdout of a command that must end with `status`. */
export async function output(command, status = 0) {
  const result = await command;
  assert.equal(result.status, status, result.stdout + result.stderr);
  return result.stdout;
}

/** Asserts that a command fails with status 2, prints no result, and gives this reason. */
export async function refused(command, reason) {
  const { status, stdout, stderr } = await command;
  assert.match(stderr, reason);
  assert.deepEqual({ status, stdout }, { status: 2, stdout: "" });
}

/** Gives a launched command more CSV than a pipe holds, so it is in mid-import on return. */
export function feed({ child }, rows = 100_000) {
  const lines = Array.from({ length: rows }, (_, i) => `${(i * 7919) % 1_000_003},${i}\n`);
  return new Promise((done) => child.stdin.write(`a_ns,b_ns\n${lines.join("")}`, done));
}
