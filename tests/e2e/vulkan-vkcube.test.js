// An unmodified vkcube, on lavapipe and Xvfb, with the validation layer below ours.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { Daemon } from "../support/daemon.js";
import {
  assertValid,
  lavapipe,
  ON_VULKAN,
  sanitizerRuntime,
  startXvfb,
  validated,
} from "../support/vulkan.js";

const FRAMES = 60;

describe("vkcube", ON_VULKAN, () => {
  let daemon, screen, result, run;
  before(async () => {
    [daemon, screen] = await Promise.all([Daemon.start(), startXvfb()]);
    const settings = Object.entries({ ...sanitizerRuntime(), VK_LOADER_DEBUG: "layer" });
    const vkcube = ["vkcube", "--c", `${FRAMES}`, "--width", "64", "--height", "64"];
    const program = ["env", ...settings.map((pair) => pair.join("=")), ...vkcube];
    const env = lavapipe(validated({ DISPLAY: screen.DISPLAY }));
    result = await daemon.cli(["record", "--", ...program], { env });
    assert.equal(result.status, 0, result.stdout + result.stderr);
    run = await daemon.get(`/runs/${result.stdout.trimEnd().split("\n").at(-1)}`);
  });
  after(() => Promise.all([daemon?.stop(), screen?.stop()]));

  const only = (kind) => {
    const found = run.series.filter((series) => series.kind === kind);
    assert.equal(found.length, 1, JSON.stringify(found));
    return found[0];
  };

  it("gives validation, which sees all that our layer does, nothing to say", () => {
    const stack = result.stderr.split("vkCreateDevice layer callstack").at(-1);
    assert.match(stack, /VK_LAYER_SAMEGEAR_profile[^]*VK_LAYER_KHRONOS_validation[^]*<Device>/);
    assertValid(result);
  });

  it("has every frame timed, though it records its command buffers once", () => {
    const [buffer, pass, frame] = ["command_buffer", "pass", "frame"].map(only);
    assert.deepEqual([run.status, run.lost, pass.count], ["complete", 0, FRAMES]);
    assert.equal(frame.count, FRAMES - 1);
    assert.deepEqual(pass.path.slice(0, -1), buffer.path);
    assert.ok(pass.median_ns > 0 && pass.total_ns < run.duration_ns);
    assert.ok(pass.p95_ns > pass.median_ns, "an old reading was taken again");
  });

  it("names the hashes of the cube's two shaders", async () => {
    const { shaders } = await daemon.get(`/runs/${run.id}/shaders`);
    const hashes = only("pass").shaders.map((name) => shaders[name].hash);
    assert.equal(new Set(hashes).size, 2);
  });
});
