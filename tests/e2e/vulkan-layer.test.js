// The Vulkan layer under the example, its settings, and its limits.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { output } from "../support/cli.js";
import { Daemon, run, scratch } from "../support/daemon.js";
import {
  AWKWARD,
  EXAMPLE,
  LAYER,
  layered,
  ON_FAKE_GPU,
  ON_VULKAN,
  recordVulkan,
} from "../support/vulkan.js";

describe("the Vulkan layer", ON_VULKAN, () => {
  let daemon;
  before(async () => (daemon = await Daemon.start()));
  after(() => daemon.stop());

  /** Gives the run's summary, and as `at` the samples of each series by its path. */
  async function record(program, args, env) {
    const summary = await recordVulkan(daemon, program, args, env);
    const { series } = await daemon.get(`/runs/${summary.id}/export`);
    const path = (one) => [...(one.parent ?? []), one.name].join("/");
    return { ...summary, at: Object.fromEntries(series.map((one) => [path(one), one])) };
  }

  it("agrees with the example's own timestamps in every pass of every frame", async () => {
    const csv = join(scratch(), "times.csv");
    const result = await record(EXAMPLE, ["--frames", "6", "--timestamps", csv], ON_FAKE_GPU);
    const { at, api, conditions, status, warnings } = result;
    assert.deepEqual(
      { api, conditions, status, warnings },
      {
        api: "Vulkan",
        conditions: { capture: "off", instrumentation: "passes", validation: "on" },
        status: "complete",
        warnings: [],
      },
    );
    assert.match(`${result.device.gpu}, ${result.driver}`, /^llvmpipe.*, llvmpipe Mesa \d/);
    assert.deepEqual(at.frame.frames, [1, 2, 3, 4]);

    const rows = readFileSync(csv, "utf8").trim().split("\n").slice(1);
    const theirs = rows.map((row) => row.split(",").map(Number).slice(2));
    for (const [column, label] of ["lighting", "blur", "tonemap"].entries()) {
      const group = at[`scene/${label}`];
      const passes = Object.keys(at).filter((path) => path.startsWith(`scene/${label}/`));
      assert.deepEqual(group.frames, [0, 1, 2, 3, 4, 5]);
      const expected = theirs.map((row) => row[column]);
      assert.ok(expected.every((ns) => ns > 0));
      assert.deepEqual(group.durations, expected);
      assert.deepEqual(
        passes.map((path) => at[path].durations),
        [expected],
      );
    }
  });

  it("times only command buffers with SAMEGEAR_PASSES=0", async () => {
    const env = { ...ON_FAKE_GPU, SAMEGEAR_PASSES: "0" };
    const { at, conditions, warnings } = await record(AWKWARD, ["tower"], env);
    assert.deepEqual([conditions.instrumentation, warnings.length], ["command buffers", 1]);
    assert.deepEqual(at.tower.durations, [15_000]);
    assert.equal(at["tower/ground/work"].measurable, false);
    assert.deepEqual(at["tower/ground/work"].durations, []);
  });

  it("finds the frames of a program with several submits and no names", async () => {
    const { at } = await record(AWKWARD, ["steps"], ON_FAKE_GPU);
    const { frames, durations } = at["command buffer/dispatch"];
    assert.deepEqual(frames, [0, 0, 1, 1, 2, 2]);
    assert.deepEqual(durations, [1000, 2000, 1000, 2000, 1000, 2000]);
  });

  it("knows the shaders of a pipeline that is linked from a library", async () => {
    const { at } = await record(AWKWARD, ["dynamic_rendering", "libraries"]);
    assert.match(at["linked/render pass"].shaders.join(), /^nowhere@\w{8}$/);
    assert.deepEqual(at["linked/render pass"].shaders, at["dynamic/render pass"].shaders);
  });

  it("records only when it is turned on", async () => {
    for (const [env, records] of [
      [{}, true],
      [{ SAMEGEAR_VULKAN: "" }, false],
      [{ SAMEGEAR_VULKAN_DISABLE: "1" }, false],
    ]) {
      const file = join(scratch(), "run.gear");
      await output(run(AWKWARD, [], { env: layered(`file:${file}`, env) }));
      assert.equal(existsSync(file), records, JSON.stringify(env));
    }
  });

  it("shows its host one name, and brings no Vulkan loader of its own", () => {
    const read = (program, ...args) => execFileSync(program, [...args, LAYER]).toString();
    const exported = read("nm", "--dynamic", "--defined-only", "--format=just-symbols");
    assert.equal(exported, "vkNegotiateLoaderLayerInterfaceVersion\n");
    assert.doesNotMatch(read("ldd"), /libvulkan/);
  });

  it("folds the names of many dispatches, and leaves out the deepest labels", async () => {
    const { at, warnings } = await record(AWKWARD, ["crowd", "tower"], ON_FAKE_GPU);
    const crowd = Object.keys(at).filter((path) => path.startsWith("crowd/"));
    assert.deepEqual(
      crowd.flatMap((path) => at[path].durations),
      Array.from({ length: 70 }, (_, i) => 1000 * (i + 1)),
    );
    assert.equal(crowd.at(-1), "crowd/dispatch #");
    assert.deepEqual(at[`tower/${"floor/".repeat(16)}work`].durations, [7000]);
    assert.deepEqual(at["tower/ground/work"].durations, [8000]);
    assert.match(warnings.join(), /differ only in their numbers.*nest over 16 deep/);
  });

  it("counts what it has no room for as lost, and then goes on", async () => {
    const { series, warnings } = await record(AWKWARD, ["backlog", "hoard"], {
      VK_INSTANCE_LAYERS: "",
    });
    const buffers = series.filter(({ kind }) => kind === "command_buffer");
    assert.deepEqual(
      buffers.map(({ name, count, lost }) => [name, count, lost]),
      [
        ["gate", 1, 0],
        ["queued", 1023, 7],
        ["starved", 0, 1],
        ["fed", 1, 0],
      ],
    );
    assert.match(warnings.join(), /Too much work was in flight.*queries ran out/);
  });
});
