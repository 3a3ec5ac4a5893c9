// The hook's tests prove little unless the mock stops what Metal would.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { launchApp, ON_MOCK } from "../support/metal.js";

describe("the mock of Metal", ON_MOCK, () => {
  for (const [misuse, message, env] of [
    ["late-handler", /Completed handler provided after commit call/],
    ["open-encoder", /uncommitted encoder/],
    ["index-beyond", /sample index 2 is beyond 2/],
    ["equal-indices", /sample index 1 is used twice/],
    ["early-release", /SampleBuffer that the GPU still needs/],
    ["over-release", /sent to a released object/],
    ["unknown-selector", /unrecognized selector commit/],
    ["profiling", /cannot sample at stage boundaries/, { MOCK_METAL_COUNTERS: "none" }],
  ]) {
    test(`aborts on ${misuse}`, async () => {
      const { signal, stderr } = await launchApp(misuse, 1, { env }).finished;
      assert.equal(signal, "SIGABRT");
      assert.match(stderr, message);
    });
  }
});
