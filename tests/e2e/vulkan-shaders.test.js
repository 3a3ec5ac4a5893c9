import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { Daemon, launch, scratch, until } from "../support/daemon.js";
import { compiled } from "../support/spirv.js";
import {
  assertValid,
  EXAMPLE,
  layered,
  ON_FAKE_GPU,
  ON_VULKAN,
  recordVulkan,
  validated,
} from "../support/vulkan.js";

describe("shaders under the Vulkan layer", ON_VULKAN, () => {
  let daemon, usual;
  before(async () => {
    daemon = await Daemon.start();
    usual = await record();
  });
  after(() => daemon.stop());

  /** The example's run file, with a way to find the shaders of a series. */
  async function record(...args) {
    const { id } = await recordVulkan(daemon, EXAMPLE, ["--frames", "2", "--size", "8x8", ...args]);
    const file = await daemon.get(`/runs/${id}/export`);
    const named = (name) => file.series.find((row) => row.name === name && row.kind !== "compile");
    const shader = (name) => ({ name, ...file.shaders[name] });
    return { ...file, of: (name) => named(name).shaders.map(shader) };
  }

  it("each pass lists the shaders that it ran", () => {
    const labels = (name) => usual.of(name).map((shader) => shader.name.split("@")[0]);
    assert.deepEqual(["lamps", "streaks", "render pass"].map(labels), [
      ["lamps"],
      ["streaks"],
      ["curve", "curve"],
    ]);
    assert.equal(new Set(Object.values(usual.shaders).map(({ hash }) => hash)).size, 4);
  });

  it("a hash follows the code and its constants, and nothing else", async () => {
    const hashes = (run) => ["lamps", "streaks"].map((name) => run.of(name)[0].hash);
    const traced = join(scratch(), "lighting.spv");
    writeFileSync(traced, compiled("lighting.comp", { flags: ["-g"] }));
    const [more, rebuilt] = [await record("--work", "1001"), await record("--shader", traced)];
    const all = [usual, more, rebuilt].map(hashes);
    assert.equal(new Set(all.map(([lamps]) => lamps)).size, 3);
    assert.equal(new Set(all.map(([, streaks]) => streaks)).size, 1);

    assert.equal(usual.of("lamps")[0].language, "spirv");
    assert.equal(rebuilt.of("lamps")[0].language, "glsl");
    assert.match(rebuilt.of("lamps")[0].source, /Lights a rippled floor/);
  });

  it("each pipeline's compile is timed", () => {
    const compiles = usual.series.filter(({ kind }) => kind === "compile");
    assert.deepEqual(compiles.map(({ name }) => name).sort(), ["curve", "lamps", "streaks"]);
    for (const { durations } of compiles) assert.ok(durations.length === 1 && durations[0] > 0);
  });

  it("probes run between irregular frames, and within their budget", async () => {
    const id = randomBytes(8).toString("hex");
    // A round of probes takes a seventh of a frame, so only the budget holds them back.
    const more = {
      ...ON_FAKE_GPU,
      FAKE_GPU_SLOWNESS: "100",
      SAMEGEAR_RUN: id,
      SAMEGEAR_PROBES: "1",
    };
    const args = ["--seconds", "0", "--size", "64x32", "--work", "1"];
    const { child, finished } = launch(EXAMPLE, args, {
      env: layered(daemon.zmq, validated(more)),
    });
    await until(async () => {
      const run = await daemon.get(`/runs/${id}`).catch(() => null);
      return run?.series.some(({ kind, count }) => kind === "probe" && count >= 24);
    }, "readings of the probes").finally(() => child.kill("SIGTERM"));
    assertValid(await finished);

    const { series, shaders } = await daemon.get(`/runs/${id}/export`);
    const probes = series.filter(({ kind }) => kind === "probe");
    assert.match(probes.map(({ name }) => name).join(), /^arithmetic probe.*,bandwidth probe/);
    assert.equal(Object.keys(shaders).length, Object.keys(usual.shaders).length);
    const readings = probes.flatMap(({ durations }) => durations);
    assert.ok(!readings.includes(null));
    const { frames } = probes[0];
    assert.ok(new Set(frames.slice(1).map((frame, i) => frame - frames[i])).size > 1);

    const sum = (durations) => durations.reduce((total, ns) => total + ns);
    const share =
      sum(readings) / sum(series.find(({ kind }) => kind === "command_buffer").durations);
    assert.ok(share < 0.02, `${share}`);
  });
});
