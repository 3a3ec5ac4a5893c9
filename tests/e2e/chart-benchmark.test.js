import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertRefused, range } from "../support/charts.js";
import { Daemon } from "../support/daemon.js";

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon.stop());

const locked = (level, start = 0) => ({ start, level, locked: true });

function post(benchmark, machine, [main, lighting], { arms, ...more } = {}) {
  const each = (name, duration) => ({
    name,
    frames: range(60),
    starts: range(60, (frame) => frame * 16000),
    durations: range(60, () => duration),
    arms,
  });
  return daemon.post({
    unit: "us",
    benchmark,
    device: { gpu: "Apple GPU", machine },
    series: [
      { ...each("main", main), kind: "command_buffer" },
      { ...each("lighting", lighting), parent: "main" },
    ],
    states: [locked("medium")],
    ...more,
  });
}

const oddRemarks = ({ findings }) => findings.filter(({ type }) => type === "odd_device");

test("the device whose parts do not add up is the odd one out", async () => {
  const odd = await post("parts", "iPhone X", [211, 47]);
  await post("parts", "iPhone 11", [50, 49]);
  await post("parts", "iPad", [40, 39], { timing: "capture" });
  assert.deepEqual(oddRemarks(await daemon.get(`/runs/${odd}`)), []);

  await post("parts", "iPhone 12", [40, 39]);
  const [remark] = oddRemarks(await daemon.get(`/runs/${odd}`));
  assert.match(remark.text, /^iPhone X .*odd one out: 78% of main is unaccounted for/);
  assert.match((await daemon.cli(["show", odd])).stdout, /odd one out/);

  const survey = await daemon.get("/benchmark?benchmark=parts");
  const [device, ...others] = survey.devices.filter((one) => one.odd);
  assert.deepEqual([device.machine, others, oddRemarks(survey)], ["iPhone X", [], [remark]]);
  assert.equal(remark.device, device.id);
  assert.equal(device.unaccounted_share.toFixed(3), "0.777");
  assert.deepEqual(
    survey.passes.map(({ name, parent }) => [name, parent]),
    [
      ["main", null],
      ["lighting", 0],
    ],
  );
});

test("no figure mixes states, arms, commits or conditions", async () => {
  const run = (cost, more) =>
    post("mix", "iPhone X", [cost, cost / 2], { commit: "bbbb", ...more });
  await run(900, { commit: "aaaa" });
  await run(800, { conditions: { resolution: "4K" } });
  const repeats = [await run(98), await run(102), await run(100)];
  await run(60, { states: [locked("maximum")] });
  await run(700, { states: [locked("maximum"), locked("medium", 480000)] });
  await run(600, { arms: range(60, (frame) => frame % 2) });

  const [device] = (await daemon.get("/benchmark?benchmark=mix")).devices;
  const [maximum, medium] = device.states;
  assert.deepEqual([device.runs, device.left_out, device.states.length], [8, 2, 2]);
  assert.deepEqual(
    [maximum.label, maximum.per_frame_ns, maximum.noise],
    ["maximum, locked", [60000, 30000], null],
  );
  assert.deepEqual(
    [medium.runs, medium.per_frame_ns, medium.noise],
    [repeats.reverse(), [100000, 50000], 0.02],
  );

  const [earlier] = (await daemon.get("/benchmark?benchmark=mix&commit=aa")).devices;
  assert.deepEqual(earlier.states[0].per_frame_ns, [900000, 450000]);
});

test("a benchmark that never ran is empty, and a misspelt filter is refused", async () => {
  assert.deepEqual((await daemon.get("/benchmark?benchmark=none")).devices, []);
  await assertRefused(daemon, "/benchmark?name=mix", 400, /"name" is not a parameter/);
});
