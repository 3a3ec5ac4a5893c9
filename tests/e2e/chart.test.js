import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { assertRefused, getSmall, MS, postSeries, range, sum } from "../support/charts.js";
import { postRecorded } from "../support/corpus.js";
import { Daemon, until } from "../support/daemon.js";
import * as wire from "../support/wire.js";

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon.stop());

const timed = (name, count, duration, more) => ({
  name,
  frames: range(count),
  starts: range(count, (frame) => frame * 10 * MS),
  durations: range(count, duration),
  ...more,
});

function assertClose(actual, expected, share) {
  assert.ok(Math.abs(actual / expected - 1) <= share, `${actual} is not near ${expected}`);
}

test("a spike and a dip of one frame survive the reduction", async () => {
  const cost = (frame) => ({ 12345: 9000, 777: 10 })[frame] ?? 1000;
  const { id } = await postSeries(daemon, [timed("blur", 20000, cost)]);
  const chart = await daemon.get(`/runs/${id}/chart?points=100`);
  const [{ mean, min, max, max_frame: maxFrame }] = chart.series;
  assert.deepEqual([chart.axis, chart.reduced, chart.x.length], ["time", true, 100]);
  assert.deepEqual([max[61], maxFrame[61], mean[61], min[3]], [9000, 12345, 1040, 10]);
  assert.equal(max.filter((value) => value > 1000).length, 1);
});

test("a frame's cost sums its calls, and a lost or skipped frame is a gap", async () => {
  const { id, ids } = await postSeries(daemon, [
    { name: "shadow", frames: [4, 4, 5, 7], durations: [10, 20, null, 50] },
    { name: "blur", frames: [4, 5, 6, 7], durations: [1, 2, 3, 4] },
  ]);
  const chart = await daemon.get(`/runs/${id}/chart?series=${ids.shadow},${ids.blur}&from_ns=5`);
  assert.deepEqual([chart.axis, chart.reduced, chart.range_ignored], ["frame", false, true]);
  assert.deepEqual(chart.x, [4, 5, 6, 7]);
  assert.deepEqual(chart.series[0].mean, [30, null, null, 50]);
  const part = await daemon.get(`/runs/${id}/chart?series=${ids.blur}&from_frame=5&to_frame=7`);
  assert.deepEqual([part.x, part.series[0].mean, part.first, part.last], [[5, 6], [2, 3], 4, 7]);
});

test("readings and probes lie on the frames' axis", async () => {
  const probe = { name: "alu", kind: "probe", frames: [1, 3], durations: [80, 95] };
  const states = [
    { start: 0, clock_mhz: 1980 },
    { start: 15 * MS, end: 30 * MS, clock_mhz: 1000, thermal: "serious" },
  ];
  const { id } = await postSeries(daemon, [timed("blur", 4, () => 5), probe], { states });
  const { series, probes, readings } = await daemon.get(`/runs/${id}/chart`);
  assert.deepEqual(series[0].mean, [5, 5, 5, 5]);
  assert.deepEqual(probes[0].mean, [null, 80, null, 95]);
  assert.deepEqual(readings[0].mean, [1980, 1490, 1000, null]);
  assert.deepEqual([readings[0].min[1], readings[0].max[1]], [1000, 1980]);
  assert.equal(readings[1].words[readings[1].max[2]], "serious");
});

test("the charts show the costs that the verdict judged", async () => {
  const [cool, hot, interleaved] = await Promise.all([2, 4, 5].map((n) => postRecorded(daemon, n)));
  const part = "from_ns=500000000&to_ns=2000000000";
  for (const sides of [`baseline=${cool}&candidate=${hot}`, `run=${interleaved}`]) {
    const verdict = await daemon.get(`/compare?${sides}&${part}`);
    const lighting = verdict.series.find(({ name }) => name === "lighting");
    for (const [row, series] of [
      [verdict.total, "total"],
      [lighting, lighting.candidate_series[0]],
    ]) {
      const { distribution } = await daemon.get(`/compare/chart?${sides}&${part}&series=${series}`);
      for (const [index, side] of ["baseline", "candidate"].entries()) {
        const { frames, mean_ns: meanNs, shares, below, above } = distribution.sides[index];
        assert.equal(frames, row[`${side}_frames`]);
        assertClose(meanNs, row[`${side}_ns`], 1e-9);
        assertClose(sum(shares) + below + above, 1, 1e-4);
      }
    }
  }
});

test("an arm takes only its own frames", async () => {
  const arms = [0, 1, 1, 0];
  const { id } = await postSeries(daemon, [timed("blur", 4, (i) => 10 + i, { arms })]);
  const mean = async (arm) => (await daemon.get(`/runs/${id}/chart?arm=${arm}`)).series[0].mean;
  assert.deepEqual(await mean(0), [10, null, null, 13]);
  assert.deepEqual(await mean(1), [null, 11, 12, null]);
});

test("cost against state sets the sides apart at each state", async () => {
  const post = (factor, fastFrames) => {
    const slowness = (frame) => (frame < fastFrames ? 1 : 1.25);
    const series = [
      timed("lighting", 400, (frame) => factor * slowness(frame)),
      timed("alu", 400, (frame) => 80000 * slowness(frame), { kind: "probe" }),
    ];
    const states = [
      { start: 0, clock_mhz: 2000 },
      { start: fastFrames * 10 * MS, clock_mhz: 1600 },
    ];
    return postSeries(daemon, series, { states });
  };
  const [a, b] = [await post(1_000_000, 300), await post(960_000, 100)];
  const sides = `baseline=${a.id}&candidate=${b.id}&series=${a.ids.lighting}`;
  const { series_ids: ids, against } = await daemon.get(`/compare/chart?${sides}`);
  assert.deepEqual(ids, [[a.ids.lighting], [b.ids.lighting]]);
  const [probe, clock] = against;
  assert.deepEqual([probe.by, probe.name, clock.by], ["probe", "alu", "clock_mhz"]);
  assert.deepEqual(probe.sides[0].x.map(Math.round), [80000, 100000]);
  assert.deepEqual(probe.sides[0].mean_ns, [1_000_000, 1_250_000]);
  assert.deepEqual(probe.sides[1].mean_ns, [960_000, 1_200_000]);
  assert.deepEqual(
    [clock.sides[1].x, clock.sides[1].frames],
    [
      [1600, 2000],
      [300, 100],
    ],
  );
});

test("a series that one side lacks leaves that side empty", async () => {
  const a = await postSeries(daemon, [timed("blur", 9, () => 5)]);
  const b = await postSeries(daemon, [timed("bloom", 9, () => 7)]);
  const reply = await daemon.get(
    `/compare/chart?baseline=${a.id}&candidate=${b.id}&series=${b.ids.bloom}`,
  );
  const [absent, present] = reply.distribution.sides;
  assert.deepEqual(reply.series_ids, [[null], [b.ids.bloom]]);
  assert.deepEqual([absent.frames, absent.mean_ns, present.shares], [0, null, [1]]);
});

test("coarse timestamps get one bin for each tick", async () => {
  const { id } = await postSeries(daemon, [timed("blur", 40, (i) => 65536 * [2, 3, 3, 4][i % 4])]);
  const { distribution } = await daemon.get(`/runs/${id}/distribution`);
  assert.deepEqual(distribution.sides[0].shares, [0.25, 0.5, 0.25]);
  assert.equal(distribution.edges_ns[0], 65536 * 1.5);
});

test("the largest chart fits in 1 MB", async () => {
  const huge = (name, kind) => timed(name, 4100, (i) => 9e15 - i, { kind });
  const series = range(12, (i) => huge(`s${i}`, i < 8 ? "pass" : "probe"));
  const { id, ids } = await postSeries(daemon, series);
  const all = Object.values(ids).slice(0, 8);
  const chart = await getSmall(daemon, `/runs/${id}/chart?points=4000&series=${all}`);
  assert.ok(chart.x.length > 900);
});

test("a chart and a comparison follow a run that grows or is edited", async () => {
  const writer = new wire.Writer(daemon.zmq);
  const drawn = async () => (await daemon.get(`/runs/${writer.id}/chart`)).series[0].mean;
  await writer.send(wire.series(1, "blur"));
  assert.deepEqual(await drawn(), []);
  await writer.send(wire.samples(1, { durations: [5, 6] }));
  assert.deepEqual(await drawn(), [5, 6]);
  await writer.send(wire.end());
  writer.close();

  const other = await postSeries(daemon, [{ name: "blur", durations: range(100_000, () => 5) }]);
  const compare = (more = "") =>
    daemon.get(`/compare?baseline=${writer.id}&candidate=${other.id}${more}`);
  const first = await compare();
  assert.notEqual(first.verdict, "incomparable");
  assert.deepEqual(await compare(), first);
  assert.equal((await compare("&threshold=0.5")).threshold, 0.5);
  await daemon.request("PATCH", `/runs/${other.id}`, { body: { pinned: true } });
  assert.equal((await compare()).candidate[0].pinned, true);
  for (const [id, size] of [
    [writer.id, "720p"],
    [other.id, "4k"],
  ]) {
    await compare();
    await daemon.request("PATCH", `/runs/${id}`, { body: { conditions: { size } } });
  }
  assert.equal((await compare()).verdict, "incomparable");
  await daemon.request("PATCH", `/runs/${other.id}`, { body: { conditions: { size: "720p" } } });
  assert.notEqual((await compare()).verdict, "incomparable");
  await daemon.request("PATCH", `/runs/${writer.id}`, { body: { benchmark: "bistro" } });
  assert.equal((await compare()).verdict, "incomparable");
  await daemon.request("DELETE", `/runs/${writer.id}`);
  await assertRefused(daemon, `/runs/${writer.id}/chart`, 404, /there is no run/);
});

test("a large live run catches up while it is polled, and is exact once it ends", async () => {
  const writer = new wire.Writer(daemon.zmq);
  const path = `/runs/${writer.id}`;
  const blocks = [1, 2].map((n) => wire.samples(n, { durations: range(16000, () => n) }));
  await writer.send(wire.series(1, "a"), wire.series(2, "b"));
  for (let i = 0; i < 32; i++) await writer.send(...blocks);
  const counted = async () => (await daemon.get(path)).series[0].count;
  const drawn = () => daemon.get(`${path}/chart?points=1`);
  assert.deepEqual([await counted(), (await drawn()).frames], [512000, 512000]);

  await writer.send(...blocks);
  await until(async () => (await counted()) === 528000);
  await writer.send(...blocks, wire.end());
  writer.close();
  const atOnce = ["timeline", "distribution"].map((route) => daemon.get(`${path}/${route}`));
  const [{ series }] = await Promise.all([drawn(), ...atOnce]);
  const [{ frames, min, max }] = series;
  assert.deepEqual([await counted(), frames, min, max], [544000, 544000, [3], [3]]);
});

test("a large run's stored overview equals the chart drawn from its samples", async () => {
  const writer = new wire.Writer(daemon.zmq);
  const numbers = range(9, (i) => i + 1);
  await writer.send(...numbers.map((n) => wire.series(n, `pass ${n}`)));
  const blocks = numbers.map((n) =>
    wire.samples(n, { durations: range(16000, (i) => n + (i % 977)) }),
  );
  for (let i = 0; i < 14; i++) await writer.send(...blocks);
  await writer.send(wire.end());
  writer.close();

  const ids = (await daemon.get(`/runs/${writer.id}`)).series.map(({ id }) => id);
  const [costliest, cheapest] = [ids.at(-1), ids[0]];
  for (const series of [`${costliest},total`, cheapest]) {
    const path = `/runs/${writer.id}/chart?series=${series}`;
    assert.deepEqual(await daemon.get(path), await daemon.get(`${path}&from_frame=0`));
  }
});

test("bad parameters are refused with their remedy", async () => {
  const { id, ids } = await postSeries(daemon, [timed("blur", 3, () => 5)]);
  const cases = [
    ["chart?points=0", 400, /points is "0".* 1 to 4000/],
    ["chart?series=blur", 400, /"blur" is not an id/],
    ["chart?series=99999999", 404, /no series 99999999 in this run/],
    [`chart?series=${range(9, () => ids.blur)}`, 400, /at most 8/],
    ["chart?arm=1", 400, /not interleaved/],
    ["chart?from_frame=2&to_frame=2", 400, /to_frame must be greater/],
    ["chart?point=5", 400, /"point" is not a parameter/],
    ["distribution?bins=501", 400, /1 to 500/],
    [`distribution?series=total,${ids.blur}`, 400, /one at a time/],
    ["timeline?frame=9", 404, /no frame 9/],
    ["timeline?frame=1&from_ns=0", 400, /not both/],
    ["timeline?width=1e3", 400, /whole number/],
    ["search", 400, /q is missing/],
    ["export?format=svg", 400, /chrome/],
  ];
  for (const [path, ...refusal] of cases)
    await assertRefused(daemon, `/runs/${id}/${path}`, ...refusal);
  await assertRefused(daemon, `/compare/chart?run=${id}`, 400, /not interleaved/);
  await assertRefused(daemon, `/compare/chart?baseline=${id}`, 400, /name the runs/);
});
