// Puzzles that Metal programmers report, replayed through the hook on the mock.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { Daemon, scratch } from "../support/daemon.js";
import { ON_MOCK, recordApp, SHADERS } from "../support/metal.js";

const FRAMES_PER_S = 60;

describe("replays on the mock of Metal", ON_MOCK, () => {
  let daemon;
  before(async () => (daemon = await Daemon.start()));
  after(() => daemon.stop());

  describe("a device that slows by 10% after 30 s", () => {
    function play(seconds, slowAfterS, { shaders, probes = true } = {}) {
      const env = {
        MOCK_METAL_SLOWDOWN: "1.1",
        MOCK_METAL_SLOW_AFTER_S: String(slowAfterS),
        MOCK_METAL_JITTER: "0.003",
      };
      return recordApp(daemon, "game", seconds * FRAMES_PER_S, { env, shaders, probes });
    }

    async function compareLighting(baseline, candidate) {
      const all = await daemon.get(`/compare?baseline=${baseline.id}&candidate=${candidate.id}`);
      const row = all.series.find(({ path }) => path.join("/") === "main/scene/lighting/fragment");
      return { ...row, overall: all.verdict };
    }

    let warming;
    before(async () => (warming = await play(60, 30)));

    test("gets a drift finding that blames the device", () => {
      const drift = warming.findings.find(({ type }) => type === "drift");
      assert.deepEqual([drift?.cause, drift?.shape], ["device", "step"], drift?.text);
      assert.match(drift.text, /10% slower after (29\.[5-9]|30\.[0-5]) s/);
      assert.equal(warming.state_source, "probe");
    });

    test("spends under 2% of its GPU time on probes", () => {
      const total = (kind) =>
        warming.series.filter((s) => s.kind === kind).reduce((sum, s) => sum + s.total_ns, 0);
      const share = total("probe") / total("command_buffer");
      assert.ok(share > 0 && share < 0.02, `probes took ${share}`);
    });

    test("is not taken for a slower shader", async () => {
      const row = await compareLighting(warming, await play(30, 0));
      assert.ok(row.raw_change > 0.04, `as run, the change is ${row.raw_change}`);
      assert.deepEqual([row.verdict, row.evidence, row.overall], ["same", "probe", "same"]);
    });

    test("does not hide a shader that is 4% faster", async () => {
      const shaders = join(scratch(), "faster.metal");
      writeFileSync(shaders, readFileSync(SHADERS, "utf8").replace("3000us", "2880us"));
      const row = await compareLighting(warming, await play(30, 0, { shaders }));
      assert.ok(row.raw_change > 0, `as run, the change is ${row.raw_change}`);
      assert.deepEqual([row.verdict, row.evidence], ["faster", "probe"]);
      assert.ok(Math.abs(row.change + 0.04) < 0.005, `the change is ${row.change}`);
    });

    test("gives no verdict between a cool run and a warm one without probes", async () => {
      const [cool, warm] = [
        await play(5, 30, { probes: false }),
        await play(5, 0, { probes: false }),
      ];
      const row = await compareLighting(cool, warm);
      assert.ok(Math.abs(row.raw_change - 0.1) < 0.002, `as run, the change is ${row.raw_change}`);
      assert.equal(row.verdict, "inconclusive");
    });
  });

  test("a buffer of 0.211 ms with parts of 0.047 ms shows where the rest lies", async () => {
    const run = await recordApp(daemon, "compute", 100, { env: { MOCK_METAL_OVERHEAD_US: "164" } });
    const { mean_ns, unaccounted_ns, breakdown } = run.series.find(({ name }) => name === "sum");
    assert.deepEqual(
      [mean_ns, breakdown.children_ns, unaccounted_ns, breakdown.before_ns],
      [211_000, 100 * 47_000, 100 * 164_000, 100 * 164_000],
    );
    assert.match(run.findings.find(({ type }) => type === "unaccounted").text, /78%/);
  });
});
