// The Vulkan layer under the habits of tests/vulkan/app: on the fake GPU, whose times are exact, and
// on lavapipe itself. Validation watches every run but those of extensions that the fake only plays.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { saved } from "../support/cli.js";
import { Daemon, launch, ROOT, scratch } from "../support/daemon.js";
import { reportAt } from "../support/report.js";
import { compile } from "../support/spirv.js";
import { AWKWARD, layered, ON_FAKE_GPU, ON_VULKAN, recordVulkan } from "../support/vulkan.js";

const UNVALIDATED = { ...ON_FAKE_GPU, VK_INSTANCE_LAYERS: "VK_LAYER_SAMEGEAR_fake_gpu" };

const times = (count, us) => Array(count).fill(us);
const TO_TWELVE = Array.from({ length: 12 }, (_, i) => i + 1);

/** A buffer that has one pass of 3 + 6 vertices and then 10 groups, and runs twice. */
const rendered = (name) => ({
  [name]: [19, 19],
  [`${name} > render pass`]: [9, 9],
  [`${name} > work`]: [10, 10],
});

/**
 * For each habit, the microseconds that the app asked for, by path. Null is a reading that cannot
 * be had, since the same queries were written again before they could be copied.
 * @type {Record<string, Record<string, (number | null)[]>>}
 */
const HABITS = {
  reuse: { reused: times(20, 11), "reused > step > work": times(20, 11) },
  rerecord: { rerecorded: TO_TWELVE, "rerecorded > work": TO_TWELVE },
  simultaneous: { overlapped: times(10, 12), doubled: [null, 13] },
  secondaries: {
    "first caller > calls > shared > work": times(3, null),
    "first caller > calls > own > work": times(3, 5),
    "second caller": times(3, 10),
    "second caller > work": times(3, 7),
    "second caller > shared > work": times(3, 3),
    "calls twice > shared > work": [null, 3],
  },
  dispatches: { dispatches: [63], "dispatches > work": [20, 21, 22], crowded: [200] },
  labels: {
    "opens > work": [1],
    "opens > across": [2],
    "closes > across": [4],
    "closes > work": [8],
    "labelled > on the queue > outer": [48],
    'labelled > on the queue > outer > <b>%s/"é"': [16],
    "deep > down": [6],
    "deep > back up": [9],
  },
  barriers: {
    guarded: [126],
    "guarded > at the head": [31],
    "guarded > at the head > inner": [14],
    "guarded > later": [31],
    "guarded > later > inner": [14],
    "guarded > later > inner > work": [4],
  },
  submit2: { batched: [31, 32, 33] },
  gated: { gate: [40], queued: times(100, 2) },
  threads: Object.fromEntries([..."ABCD"].map((id, i) => [`thread ${id}`, times(25, 50 + i)])),
  families: { "family A > step": times(3, 60) },
  forks: { "around a fork": [70, 71] },
  render_passes: {
    ...rendered("first version"),
    "second version > render pass": [12],
    "astride > ends inside > render pass": [9],
    "astride > begins inside > work": [10],
  },
  dynamic_rendering: rendered("dynamic"),
  suspended: {
    suspends: [24],
    "suspends > render pass": [21],
    "suspends and resumes > render pass": [21],
  },
  multiview: { ...rendered("views"), ...rendered("dynamic views") },
  pass_secondaries: { "delegates > render pass": [9], "delegates views > render pass": [9] },
};

describe("the Vulkan layer under an awkward program", ON_VULKAN, () => {
  let daemon, fake, real, extended;
  before(async () => {
    daemon = await Daemon.start();
    const habits = [...Object.keys(HABITS), "two_queues"];
    [fake, real, extended] = await Promise.all([
      record(habits, ON_FAKE_GPU),
      record(habits),
      record(["shader_objects", "rebinds", "generated"], UNVALIDATED),
    ]);
  });
  after(() => daemon.stop());

  /** The run's summary, with the samples in each series, and a way to list them by path. */
  async function record(habits, env) {
    const run = await recordVulkan(daemon, AWKWARD, habits, env);
    const file = await daemon.get(`/runs/${run.id}/export`);
    const series = run.series.map((summary, i) => ({ ...file.series[i], ...summary }));
    const at = (path) => series.filter((each) => each.path.join(" > ") === path);
    const us = (path) => at(path).flatMap((each) => each.durations.map((ns) => ns && ns / 1000));
    return { ...run, series, at, us };
  }

  for (const [habit, expected] of Object.entries(HABITS))
    it(`times ${habit}`, () => {
      const lost = (durations) => durations.map((us) => us === null);
      for (const [path, durations] of Object.entries(expected)) {
        assert.deepEqual(fake.us(path), durations, path);
        assert.deepEqual(lost(real.us(path)), lost(durations), `${path}, on lavapipe`);
      }
    });

  it("reads each run of a reused buffer afresh, and places it within the run", () => {
    for (const run of [fake, real])
      for (const path of ["reused", "overlapped", "second caller"]) {
        const [{ starts }] = run.at(path);
        assert.equal(new Set(starts).size, starts.length, path);
        // A wrap of the fake's counter that went unnoticed would move a start by 71 minutes.
        assert.ok(Math.max(...starts.map(Math.abs)) < 600e9, `${path}: ${starts}`);
      }
  });

  it("leaves out what was recorded but never submitted", () => {
    assert.deepEqual(fake.at("rerecorded > never submitted"), []);
  });

  it("gives each queue a track", () => {
    const track = (path) => fake.at(path)[0].track;
    assert.equal(track("thread A"), track("thread C"));
    assert.equal(new Set(["thread A", "thread B", "family B"].map(track)).size, 3);
    assert.deepEqual(fake.us("family B > step"), times(3, 61));
  });

  it("gives no wrong time for a buffer that is pending on two queues", () => {
    const durations = fake.us("on two queues");
    assert.equal(durations.length, 10);
    assert.deepEqual(new Set([...durations, null, 14]), new Set([null, 14]));
    if (durations.includes(null)) assert.match(fake.warnings.join(), /on two queues at once/);
    assert.equal(real.at("on two queues")[0].count, 10);
  });

  it("credits a pipeline with no work once other shaders have taken its place", () => {
    const shaders = (path) => extended.at(path)[0].shaders?.map((name) => name.split("@")[0]) ?? [];
    assert.deepEqual(extended.us("objects > work"), [1, 2, 4]);
    assert.deepEqual(extended.us("objects > dispatch"), [3]);
    assert.deepEqual(shaders("objects > dispatch"), []);
    const passes = ["pipeline", "object", "first group", "second group"];
    assert.deepEqual(
      passes.map((label) => shaders(`rebinds > ${label} > render pass`)),
      [["nowhere"], [], ["nowhere"], []],
    );
  });

  it("times generated commands apart from the pipeline that is bound", () => {
    assert.deepEqual(extended.us("generates > generated commands"), [5]);
    assert.deepEqual(extended.us("generates > work"), [6]);
  });

  it("refuses to swap a shader that generated commands run", async (t) => {
    const own = compile("comp", readFileSync(join(ROOT, "tests/vulkan/app/nothing.comp"), "utf8"));
    const report = join(scratch(), "report");
    const swap = { SAMEGEAR_SWAP: saved("edit.spv", own), SAMEGEAR_REPORT: report };
    const env = layered(daemon.zmq, { ...UNVALIDATED, ...swap });
    const { child } = launch(AWKWARD, ["ever_generated"], { env });
    t.after(() => child.kill("SIGKILL"));
    assert.match(await reportAt(report).told("error"), /runs work@\w+ through .*generated/);
  });

  it("ends the run of a program that exits from a signal handler inside the layer", async () => {
    const run = await record(["reuse", "interrupted"]);
    assert.equal(run.status, "complete");
    assert.equal(run.us("reused").length, 20);
    assert.match(run.warnings.join(), /exited in the middle of a Vulkan call/);
  });

  it("says what it could not time", () => {
    const warnings = fake.warnings.join("\n");
    assert.match(warnings, /ran twice in one submit/);
    assert.match(warnings, /Labels nest over/);
    assert.match(warnings, /queue.*timestamps/);
    for (const path of ["family C > transfer", "family D > step > work"]) {
      const [{ measurable, durations }] = fake.at(path);
      assert.deepEqual({ measurable, durations }, { measurable: false, durations: [] }, path);
    }
  });

  it("needs no calibrated clock, and keeps the last times of a program that just exits", async () => {
    const run = await record(["reuse", "reopen", "submit2", "abandon"], {
      ...ON_FAKE_GPU,
      FAKE_GPU_UNCALIBRATED: "1",
    });
    assert.equal(run.status, "complete");
    assert.deepEqual(run.us("reused"), times(20, 11));
    assert.deepEqual(run.us("batched"), [31, 32, 33]);
  });
});
