import assert from "node:assert/strict";
import { test } from "node:test";
import { withDaemon } from "../support/daemon.js";

const steady = (ms) => Array.from({ length: 200 }, (_, frame) => ms + (frame % 5) * 1e-4);
const locked = (series) => ({
  unit: "ms",
  series,
  states: [{ start: 0, level: "medium", locked: true }],
});
const bare = locked([{ name: "lighting", durations: steady(1) }]);
const wrapped = (name, ms) =>
  locked([
    { name, kind: "command_buffer", durations: steady(ms) },
    { name: "lighting", parent: name, durations: steady(1) },
  ]);

test("a parent that only one side timed is no change, but a renamed one still compares", () =>
  withDaemon(async (daemon) => {
    const compare = async (a, b) =>
      daemon.get(`/compare?baseline=${await daemon.post(a)}&candidate=${await daemon.post(b)}`);
    const buffered = wrapped("main", 1.5);
    for (const result of [await compare(bare, buffered), await compare(buffered, bare)]) {
      assert.deepEqual([result.verdict, result.total.verdict], ["inconclusive", "inconclusive"]);
      assert.match(result.summary, /only one side timed a parent/);
      assert.match(result.total.reason, /Time the same things on both sides/);
    }
    assert.equal((await compare(buffered, wrapped("scene", 1.8))).verdict, "slower");
  }));

test("a time range that leaves a run without frames is named as the cause", () =>
  withDaemon(async (daemon) => {
    const post = (stepMs) => {
      const starts = steady(1).map((_, frame) => frame * stepMs);
      return daemon.post(locked([{ name: "lighting", durations: steady(1), starts }]));
    };
    const [short, long] = [await post(10), await post(1000)];
    for (const candidate of [short, long]) {
      const result = await daemon.get(
        `/compare?baseline=${short}&candidate=${candidate}&from_ns=${5e9}`,
      );
      assert.equal(result.verdict, "inconclusive");
      assert.match(result.summary, /^A run has no frames in this time range.* leave it out\.$/);
    }
  }));
