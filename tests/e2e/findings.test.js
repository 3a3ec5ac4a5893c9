import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { Daemon, ROOT } from "../support/daemon.js";

let daemon;

const recording = (name) => readFileSync(join(ROOT, "tests/data/chromium", name));
const summaryOf = async (file, query) => daemon.get(`/runs/${await daemon.post(file, query)}`);
const told = (run, type) => run.findings.find((finding) => finding.type === type)?.text;
const missedFor = (run, cause) => run.budget.missed_frames.filter((miss) => miss.cause === cause);

/** A minute of one series at ten frames a second, which takes 10% longer in its second half. */
function throttled(name, kind, ms) {
  const frames = Array.from({ length: 600 }, (_, frame) => frame);
  const durations = frames.map((frame) => (frame < 300 ? ms : 1.1 * ms) + (frame % 7) * 1e-5);
  return { name, kind, frames, durations, starts: frames.map((frame) => 100 * frame) };
}

describe("what a run shows by itself", () => {
  before(async () => (daemon = await Daemon.start()));
  after(() => daemon.stop());

  test("a phone that throttles has two states, and its drift is put down to the device", async () => {
    const series = [throttled("lighting", "pass", 4), throttled("alu", "probe", 0.1)];
    const run = await summaryOf({ unit: "ms", series });
    assert.match(told(run, "drift"), /^lighting is 10% slower after 30\.0 s.*this is the device/);
    assert.deepEqual(
      run.states.map((state) => [state.label, state.detail, state.first_frame]),
      [
        ["probe near 100 µs", "probe at 100% speed", 0],
        ["probe near 110 µs", "probe at 91% speed", 300],
      ],
    );
  });

  test("a command buffer that its dispatches do not fill has unaccounted time", async () => {
    const series = [
      { name: "main", kind: "command_buffer", durations: [0.211, 0.209] },
      { name: "lighting", kind: "draw", parent: ["main"], durations: [0.047, null] },
    ];
    const run = await summaryOf({ unit: "ms", series });
    assert.match(told(run, "unaccounted"), /78% is unaccounted for/);
    assert.equal(run.findings[0].series, run.series[0].id);
    assert.equal(run.series[0].unaccounted_ns, 164_000);
  });

  test("a DevTools trace names the JavaScript call that held up a frame", async () => {
    const run = await summaryOf(recording("devtools.json.gz"));
    assert.match(told(run, "over_budget"), /60 Hz.*JavaScript: [\d.]+ ms in writeTexture/);
    const [burst, ...others] = missedFor(run, "javascript");
    assert.deepEqual([burst.frame, burst.during, others], [40, "texture-burst", []]);
    assert.ok(missedFor(run, "gpu_process").some((miss) => miss.frame === 42));
    assert.equal(run.gpu.sum_ns, null);
    assert.equal(run.bound.by, "vsync");
  });

  for (const name of ["gpu.json.gz", "gpu.pftrace.gz"]) {
    test(`${name} names the pipeline whose compilation held up a later frame`, async () => {
      const run = await summaryOf(recording(name));
      assert.match(told(run, "over_budget"), /a shader compiling: [^.]+\.[^.]*hitch-pipeline/);
      assert.match(told(run, "shader_compile"), /hitch-pipeline.*held up a frame/);
      const frames = missedFor(run, "compile").map((miss) => miss.frame);
      assert.ok(frames.length > 0 && frames.every((frame) => frame >= 80 && frame <= 83), frames);
      assert.equal(told(run, "unaccounted"), undefined);
    });
  }

  test("a given budget replaces the display's", async () => {
    const run = await summaryOf(recording("devtools.json.gz"), { budget_ns: 200e6 });
    assert.equal(run.budget.source, "given");
    assert.deepEqual(
      run.budget.missed_frames.map((miss) => miss.culprit),
      ["writeTexture"],
    );
  });
});
