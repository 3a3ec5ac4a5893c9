import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { Daemon } from "../support/daemon.js";
import { ON_MOCK, recordApp } from "../support/metal.js";

const probesOf = (run) => run.series.filter(({ kind }) => kind === "probe");

describe("Metal probes", ON_MOCK, () => {
  let daemon, usual;
  before(async () => {
    daemon = await Daemon.start();
    usual = await probed();
  });
  after(() => daemon.stop());

  async function probed(more = {}) {
    const env = { MOCK_METAL_JITTER: "0.002", ...more };
    const run = await recordApp(daemon, "game", 500, { env, probes: true });
    assert.ok(probesOf(run)[1].count >= 100, `${probesOf(run)[1].count} readings`);
    return run;
  }

  it("run in irregular frames, outside the app's work, in under 2% of its time", async () => {
    const probes = probesOf(usual);
    assert.match(probes.map(({ name }) => name).join(), /^arithmetic probe.*,bandwidth probe/);
    const buffers = usual.series.filter(({ kind }) => kind === "command_buffer");
    assert.deepEqual(
      buffers.map(({ name }) => name),
      ["main"],
    );
    const share = (probes[0].total_ns + probes[1].total_ns) / buffers[0].total_ns;
    assert.ok(share > 0 && share < 0.02, `${share}`);

    const { series } = await daemon.get(`/runs/${usual.id}/export`);
    const { frames, durations } = series.find(({ kind }) => kind === "probe");
    assert.ok(new Set(frames.slice(1).map((frame, i) => frame - frames[i])).size > 2);
    assert.ok(!durations.includes(null));
  });

  it("keep their names at a quarter of the speed, and show that speed", async () => {
    const slow = await probed({ MOCK_METAL_SLOWDOWN: "4", MTL_DEBUG_LAYER: "1" });
    probesOf(usual).forEach(({ name, mean_ns }, i) => {
      assert.equal(probesOf(slow)[i].name, name);
      const ratio = probesOf(slow)[i].mean_ns / mean_ns;
      assert.ok(Math.abs(ratio - 4) < 0.02, `${ratio}`);
    });
  });

  it("keep a slower device from being called a slower shader", async () => {
    const slow = await probed({ MOCK_METAL_SLOWDOWN: "1.1" });
    const { verdict, total } = await daemon.get(
      `/compare?baseline=${usual.id}&candidate=${slow.id}`,
    );
    assert.ok(Math.abs(total.raw_change - 0.1) < 0.005, `${total.raw_change}`);
    assert.equal(total.evidence, "probe");
    assert.match(verdict, /^(same|inconclusive)$/);
  });

  it("can be turned off", async () => {
    const run = await recordApp(daemon, "game", 300, { env: { SAMEGEAR_PROBES: "0" } });
    assert.deepEqual(probesOf(run), []);
  });
});
