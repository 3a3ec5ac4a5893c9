// The Metal hook, preloaded into an unmodified app on the mock, with a real daemon. The times
// follow from the costs in tests/metal/app/shaders.metal and the rules in tests/metal/mock/gpu.h.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { Daemon, scratch } from "../support/daemon.js";
import { hooked, ON_MOCK, recordApp, runApp, SHADERS } from "../support/metal.js";

const GAME_US = {
  main: 4550,
  "main/scene": 3500,
  "main/scene/shadows": 500,
  "main/scene/shadows/vertex": 100,
  "main/scene/shadows/fragment": 400,
  "main/scene/lighting": 3400, // with 200 µs of waiting between its stages
  "main/scene/lighting/vertex": 200,
  "main/scene/lighting/fragment": 3000,
  "main/blur": 1000,
  "main/clear": 40,
};
const COMPUTE_US = { sum: 57, "sum/reduce": 30, "sum/scan": 17 };
const FRAMES = 12;

const find = (run, path) => run.series.find((series) => series.path.join("/") === path);
const ofKind = (run, ...kinds) => run.series.filter(({ kind }) => kinds.includes(kind));

/** Checks that the run's timed GPU series are just these, each `count` times at just this cost. */
function assertTimes(run, expectedUs, count = FRAMES) {
  const timed = ofKind(run, "command_buffer", "group", "pass", "draw").filter((s) => s.count > 0);
  const actual = timed.map((s) => [s.path.join("/"), [s.count, s.min_ns, s.max_ns]]);
  const expected = Object.entries(expectedUs).map(([path, us]) => [
    path,
    [count, us * 1000, us * 1000],
  ]);
  assert.deepEqual(Object.fromEntries(actual), Object.fromEntries(expected));
  assert.equal(actual.length, expected.length);
}

describe("the Metal hook", ON_MOCK, () => {
  let daemon;
  before(async () => (daemon = await Daemon.start()));
  after(() => daemon.stop());

  /** Also checks that the app saw and printed what it does without the hook. */
  async function record(scene, env = {}, frames = FRAMES) {
    const [run, unhooked] = await Promise.all([
      recordApp(daemon, scene, frames, { env }),
      runApp(scene, frames, { env }),
    ]);
    assert.equal(run.stdout, unhooked);
    return run;
  }

  async function shadersOf(run, path) {
    const file = await daemon.get(`/runs/${run.id}/export`);
    const { shaders } = file.series.find((s) => [...(s.parent ?? []), s.name].join("/") === path);
    return Object.fromEntries(shaders.map((name) => [name, file.shaders[name]]));
  }

  test("times buffers, groups, passes and stages, and counts overlap once", async () => {
    const run = await record("game");
    assertTimes(run, GAME_US);
    assert.deepEqual([run.status, run.lost, run.warnings], ["complete", 0, []]);
    assert.equal(run.device.gpu, "Apple M99 Mock");
    const main = find(run, "main");
    assert.deepEqual([main.kind, main.track], ["command_buffer", "render"]);
    assert.equal(find(run, "main/scene").kind, "group");
    assert.equal(main.unaccounted_ns, FRAMES * 10_000);
    assert.equal(run.gpu.sum_ns, FRAMES * 4_740_000);
    assert.equal(run.gpu.busy_ns, FRAMES * 4_540_000);
  });

  for (const [scene, how] of [
    ["game", "the command buffer"],
    ["direct", "the drawable"],
  ]) {
    test(`counts each frame once when ${how} presents`, async () => {
      const run = await record(scene, {}, 61);
      const [frame] = ofKind(run, "frame");
      assert.equal(run.frames, 61);
      assert.equal(frame.count, 60);
      // A present is seen before or after its buffer has run, which moves the clock by 4.55 ms.
      assert.ok(Math.abs(frame.total_ns - 1e9) < 4.6e6, `60 frames took ${frame.total_ns} ns`);
      assert.equal(find(run, "main").per_frame_ns, 4_550_000);
    });
  }

  test("keeps frames apart when scheduled handlers present after the next has begun", async () => {
    const run = await record("late");
    assertTimes(run, GAME_US, 2 * FRAMES);
    // The first two are one frame: nothing has yet shown how the app presents.
    assert.equal(run.frames, 2 * FRAMES - 1);
  });

  test("runs no probes on a queue that has no room for them", async () => {
    const run = await record("reserving", { SAMEGEAR_PROBES: "1" }, 500);
    assertTimes(run, GAME_US, 500);
    assert.ok(ofKind(run, "probe").every((series) => series.count === 0));
  });

  test("works without presents, and keeps the dispatch type", async () => {
    const run = await record("compute");
    assertTimes(run, COMPUTE_US);
    assert.deepEqual(ofKind(run, "frame"), []);
    assert.equal(find(run, "sum").per_frame_ns, 57_000);
  });

  test("names work without labels after its kernels", async () => {
    assertTimes(await record("unlabelled"), {
      "command buffer": 57,
      "command buffer/reduce": 30,
      "command buffer/scan": 17,
    });
  });

  test("times a parallel encoder as one pass", async () => {
    assertTimes(await record("parallel"), {
      main: 3710,
      "main/world": 3700,
      "main/world/vertex": 300,
      "main/world/fragment": 3400,
    });
  });

  for (const loads of ["source", "async"]) {
    test(`gives each pass's source, and compile times (${loads})`, async () => {
      const run = await record("game", { APP_LOADS: loads });
      const shaders = await shadersOf(run, "main/blur");
      assert.match(Object.keys(shaders).join(), /^blur[^,]*$/);
      assert.equal(Object.values(shaders)[0].source, readFileSync(SHADERS, "utf8"));
      const lighting = Object.keys(await shadersOf(run, "main/scene/lighting")).sort();
      assert.match(lighting.join(), /^lighting[^,]*,scene_vertex[^,]*$/);
      const compiles = ofKind(run, "compile").map((series) => series.total_ns / 1e6);
      assert.deepEqual(compiles.sort(), [3, 3, 3, 3, 3, 3, 5]);
    });
  }

  test("gives a compiled library's hash, whether it came as data or from a file", async () => {
    const hashes = [];
    for (const loads of ["data", "url"]) {
      const run = await record("compute", { APP_LOADS: loads });
      const [shader] = Object.values(await shadersOf(run, "sum/scan"));
      assert.ok(shader.hash && !shader.source, JSON.stringify(shader));
      hashes.push(shader.hash);
    }
    assert.equal(hashes[0], hashes[1]);
  });

  test("an empty encoder is missing, though its slots hold zeros or old stamps", async () => {
    const run = await record("sparse", {}, 3000);
    const [scan, reduce] = [find(run, "sum/scan"), find(run, "sum/reduce")];
    assert.deepEqual([scan.count, scan.min_ns, scan.max_ns], [1000, 17_000, 17_000]);
    assert.deepEqual([reduce.count, reduce.total_ns], [3000, 3000 * 30_000]);
  });

  for (const [counters, warning] of [
    ["zeros", /counters read zero/],
    ["none", /Only command buffers were timed/],
  ]) {
    test(`falls back to buffer times, and says so, when counters are ${counters}`, async () => {
      const run = await record("game", { MOCK_METAL_COUNTERS: counters });
      assertTimes(run, { main: 4550 });
      assert.match(run.warnings.join(), warning);
    });
  }

  test("keeps buffer times when a buffer has more passes than there are counters", async () => {
    const run = await record("crowded", {}, 1);
    const scan = find(run, "crowd/scan");
    assert.equal(find(run, "crowd").total_ns, 9000 * 17_000 + 10_000);
    assert.deepEqual([scan.count + scan.lost, scan.min_ns, scan.max_ns], [9000, 17_000, 17_000]);
    assert.match(run.warnings.join(), /counters ran out/);
  });

  test("gives its sample buffers up when the app wants them all", async () => {
    const run = await record("hoarding");
    assert.equal(find(run, "sum").total_ns, FRAMES * 57_000);
    assert.equal(find(run, "sum/scan").count, 1);
    assert.match(run.stdout, /holds 32 sample buffers/);
    assert.match(run.warnings.join(), /counters ran out/);
  });

  test("shares a pass with the app's own counters", async () => {
    const run = await record("profiling");
    assertTimes(run, { sum: 40, "sum/reduce": 30 });
    assert.match(run.stdout, /reduce took 30000 ns/);
  });

  test("a failed buffer is an error, and no timing", async () => {
    const run = await record("failing");
    assertTimes(run, { sum: 40, "sum/reduce": 30 }, 9);
    assert.equal(find(run, "sum").lost, 3);
    assert.match(run.warnings.join(), /Caused GPU Address Fault Error/);
  });

  test("a buffer that is never committed leaves no trace", async () => {
    const run = await record("abandoning");
    assertTimes(run, COMPUTE_US);
    assert.deepEqual(run.warnings, []);
  });

  for (const [env, validation, capture] of [
    [{}, "off", "off"],
    [{ MTL_DEBUG_LAYER: "1" }, "api", "off"],
    [{ MTL_CAPTURE_ENABLED: "1" }, "off", "enabled"],
    [
      { MTL_DEBUG_LAYER: "1", MTL_CAPTURE_ENABLED: "1", MOCK_METAL_CAPTURING: "1" },
      "api",
      "capturing",
    ],
  ]) {
    test(`counts nothing twice with validation ${validation} and capture ${capture}`, async () => {
      const run = await record("game", env);
      assertTimes(run, GAME_US);
      assert.deepEqual(run.conditions, { validation, capture, instrumentation: "passes" });
      assert.equal(run.frames, FRAMES);
      assert.equal(ofKind(run, "frame")[0].count, FRAMES - 1);
      assert.equal(
        ofKind(run, "compile").reduce((sum, series) => sum + series.count, 0),
        7,
      );
    });
  }

  test("times each Metal 4 commit, with options or without", async () => {
    const commits = ofKind(await record("metal4"), "command_buffer");
    const sum = (key) => commits.reduce((total, series) => total + series[key], 0);
    assert.deepEqual([sum("count"), sum("total_ns")], [2 * FRAMES, FRAMES * 1_077_000]);
  });

  test("loses nothing while several threads encode on queues of their own", async () => {
    const run = await record("threaded", { SAMEGEAR_PROBES: "1" });
    const jobs = run.series.filter((series) => series.path.join("/") === "job/reduce");
    const total = jobs.reduce((sum, series) => sum + series.total_ns, 0);
    assert.equal(total, FRAMES * 60 * 30_000);
    assert.equal(find(run, "job").unaccounted_ns, FRAMES * 60 * 10_000);
    assert.equal(find(run, "main/scene/lighting/fragment").total_ns, FRAMES * 3_000_000);
  });

  test("changes nothing in the app when no daemon listens", async () => {
    const env = hooked(`ipc://${scratch()}/nobody`, { SAMEGEAR_PROBES: "1" });
    assert.equal(await runApp("game", 200, { env }), await runApp("game", 200));
  });

  // LeakSanitizer misses an object that one of the hook's tables still points to.
  test("does not hold on to objects from each frame", async () => {
    const census = join(scratch(), "census");
    for (const scene of ["game", "abandoning", "metal4"]) {
      await recordApp(daemon, scene, 500, { env: { MOCK_METAL_CENSUS: census } });
      const alive = Number(readFileSync(census, "utf8"));
      assert.ok(alive > 0 && alive < 100, `${alive} objects outlived 500 frames of ${scene}`);
    }
  });
});
