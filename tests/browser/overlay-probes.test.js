/* global samegear */
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { Budget } from "../../clients/overlay/src/probes/budget.js";
import { KINDS } from "../../clients/overlay/src/probes/shaders.js";
import { Sizing } from "../../clients/overlay/src/probes/sizing.js";
import { until } from "../support/daemon.js";
import { COARSE_STEP_NS as STEP_NS, scriptGpu } from "../support/scripted-gpu.js";
import { EXAMPLE, webgpuTests, withOverlay } from "../support/webgpu.js";

const HEAVY = `${EXAMPLE}&work=16`; // on the scripted GPU, it soon earns the probes their time
const test = webgpuTests();

const probesOf = (run) => run.series.filter(({ kind }) => kind === "probe");
const namesOf = (series) => series.map(({ name }) => name).sort();

/** Records until `enough` holds of the stored run, and gives that run. */
async function record(page, daemon, enough) {
  await page.waitForFunction(() => samegear.status().frame > 3);
  const id = await page.evaluate(() => (globalThis.recording = samegear.record()).id);
  const isDone = async () => {
    const { status, json } = await daemon.request("GET", `/runs/${id}`);
    return status === 200 && enough(json);
  };
  await until(isDone, "enough samples");
  await page.evaluate(() => globalThis.recording.stop());
  return daemon.get(`/runs/${id}`);
}

const bothRead = (run) => probesOf(run).filter(({ count }) => count >= 2).length === 2;

test("both probes run while recording, and are no part of the totals", async ({ page, daemon }) => {
  await scriptGpu(page);
  await page.goto(withOverlay(HEAVY, daemon, { panel: false }));
  const run = await record(page, daemon, bothRead);
  const smallest = ["arithmetic probe, 256 steps", "bandwidth probe, 128 KiB"];
  assert.deepEqual(namesOf(probesOf(run)), smallest);
  const passes = run.series.filter(({ kind }) => kind === "pass");
  assert.equal(passes.length, 4);
  assert.equal(
    run.gpu.sum_ns,
    passes.reduce((sum, { total_ns }) => sum + total_ns, 0),
  );
});

test("with coarse timestamps the probes still give readings", async ({ page, daemon }) => {
  await scriptGpu(page, { coarse: true });
  await page.goto(withOverlay(HEAVY, daemon, { panel: false }));
  const run = await record(page, daemon, (now) => probesOf(now).length === 2);
  const manyStepsLong = ["arithmetic probe, 1024 steps", "bandwidth probe, 2048 KiB"];
  assert.deepEqual(namesOf(probesOf(run)), manyStepsLong);
  for (const { total_ns } of probesOf(run)) assert.equal(total_ns % STEP_NS, 0);
  const keys = await page.evaluate(() => Object.keys(localStorage));
  assert.equal(keys.filter((key) => key.includes(`.${STEP_NS}.`)).length, 2);
});

test("the probes can be turned off", async ({ page, daemon }) => {
  await scriptGpu(page);
  await page.goto(withOverlay(HEAVY, daemon, { panel: false, probes: false }));
  const run = await record(page, daemon, ({ frames }) => frames > 40);
  assert.deepEqual(probesOf(run), []);
  assert.deepEqual(await page.evaluate(() => Object.keys(localStorage)), []);
});

// These need no browser, only a model of a GPU.

function seeded(state) {
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** The time of the size that is chosen, on a GPU where `size` takes `timeOf(size)`. */
function sizeOn(timeOf, stepNs, kind = KINDS[0]) {
  const sizing = new Sizing(kind, "model", stepNs);
  while (!sizing.settled) sizing.take(Math.floor(timeOf(sizing.size) / stepNs) * stepNs);
  return sizing.size;
}

describe("a probe's size", () => {
  it("makes it many steps long on a coarse clock, whatever the GPU's speed", () => {
    for (const [kind, speeds] of [
      [KINDS[0], [1, 2.1, 8, 40]],
      [KINDS[1], [0.5, 2, 30, 400]],
    ]) {
      for (const nsEach of speeds) {
        const steps = (sizeOn((size) => size * nsEach, STEP_NS, kind) * nsEach) / STEP_NS;
        assert.ok(steps >= 12 && steps < 52, `${kind.id}: ${steps} steps at ${nsEach} ns`);
      }
    }
  });

  it("is not cut short by one interrupted reading", () => {
    let readings = 0;
    const interrupted = (size) => size * 2 + (++readings === 2 ? 5e6 : 0);
    assert.equal(
      sizeOn(interrupted, 1),
      sizeOn((size) => size * 2, 1),
    );
  });

  it("stays the same after a reload, though the GPU is twice as slow or as fast", (t) => {
    const stored = new Map();
    globalThis.localStorage = {
      getItem: (key) => stored.get(key),
      setItem: stored.set.bind(stored),
    };
    t.after(() => delete globalThis.localStorage);
    const sizes = [1, 2, 0.5].map((slowness) => sizeOn((size) => size * 1.2 * slowness, 1));
    assert.deepEqual(sizes, [65536, 65536, 65536]);
    assert.equal(
      sizeOn((size) => size * 100, 1),
      1024,
      "another GPU needs another size",
    );
  });
});

describe("the probes' budget", () => {
  it("stays under 2% at every moment, and is mostly used", () => {
    for (const [frameNs, costNs] of [
      [2e5, 2e5],
      [4e6, 2e5],
      [4e6, 4e6],
    ]) {
      const budget = new Budget(seeded(7));
      for (let frame = 0; frame < 20_000; frame++) {
        budget.earn(frameNs);
        if (budget.draws(costNs)) budget.spentNs += costNs;
        assert.ok(budget.share < 0.02);
      }
      assert.ok(budget.share > 0.012, `${budget.share}`);
    }
  });

  it("does not fall in step with a heavy frame that recurs", () => {
    const budget = new Budget(seeded(11));
    const byPhase = [0, 0, 0, 0];
    for (let frame = 0; frame < 40_000; frame++) {
      budget.earn(frame % 4 ? 1e6 : 9e6);
      if (!budget.draws(3e5)) continue;
      budget.spentNs += 3e5;
      byPhase[frame % 4]++;
    }
    assert.ok(Math.max(...byPhase) < 1.2 * Math.min(...byPhase), `${byPhase}`);
  });
});
