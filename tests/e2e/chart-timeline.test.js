import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { assertRefused, getSmall, MS, postSeries, range, sum } from "../support/charts.js";
import { postRecorded } from "../support/corpus.js";
import { Daemon, ROOT } from "../support/daemon.js";

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon.stop());

/** Once in each of three frames of 16 ms, with its start and duration in ms. */
const work = (name, start, duration, more) => ({
  name,
  frames: [0, 1, 2],
  starts: range(3, (frame) => (16 * frame + start) * MS),
  durations: range(3, () => duration * MS),
  ...more,
});

const OVERLAPPING = [
  work("frame", 0, 16, { kind: "frame" }),
  work("update", 1, 2, { kind: "cpu", track: "main" }),
  work("scene", 4, 9, { kind: "command_buffer" }),
  { name: "lights", kind: "group", parent: "scene", measurable: false, durations: [] },
  work("vertex", 4, 5, { parent: "lights" }),
  work('<"fragment">', 6, 7, { parent: "lights" }),
];

function describeRows({ tracks, series }) {
  const slice = (row, i) =>
    `${series[row.series[i]].name} ${row.start_ns[i] / MS}+${row.duration_ns[i] / MS}`;
  return tracks.flatMap(({ name, rows }) =>
    rows.map((row) => `${name} ${row.depth}: ${row.count.map((_, i) => slice(row, i))}`),
  );
}

const countSlices = ({ tracks }) =>
  sum(tracks.flatMap(({ rows }) => rows.flatMap((row) => row.count)));

test("a frame's slices nest by depth, and overlapping work gets a row of its own", async () => {
  const { id } = await postSeries(daemon, OVERLAPPING);
  const timeline = await daemon.get(`/runs/${id}/timeline?frame=1`);
  assert.deepEqual(describeRows(timeline), [
    "Frames 0: frame 16+16",
    "main 0: update 17+2",
    "GPU 0: scene 20+9",
    "GPU 1: vertex 20+5",
    'GPU 1: <"fragment"> 22+7',
  ]);
  assert.deepEqual(timeline.frame, { number: 1, previous: 0, next: 2, start_ns: 16 * MS });
  assert.deepEqual([timeline.from_ns, timeline.to_ns, timeline.notes], [16 * MS, 32 * MS, []]);
});

test("short slices are merged around a long one, and come apart on zooming in", async () => {
  const starts = range(5001, (i) => i * 1000 + (i > 2000 ? MS : 0));
  const durations = range(5001, (i) => (i === 2000 ? MS : 900));
  const { id } = await postSeries(daemon, [{ name: "kernel", kind: "draw", starts, durations }]);
  const counts = async (query) =>
    (await daemon.get(`/runs/${id}/timeline?${query}`)).tracks[0].rows[0].count;
  assert.deepEqual(await counts("width=100"), [2000, 1, 3000]);
  assert.deepEqual(await counts("from_ns=500&to_ns=3000"), [1, 1, 1]);
});

test("a run without start times says so, and lists what ran in the frame", async () => {
  const id = await postRecorded(daemon, 4);
  const timeline = await daemon.get(`/runs/${id}/timeline?frame=1`);
  assert.deepEqual(timeline.tracks, []);
  assert.match(timeline.notes[0], /no start times/);
  assert.deepEqual(
    [timeline.untimed[0].name, timeline.untimed[0].duration_ns],
    ["lighting", 1118848],
  );

  const bare = await postSeries(daemon, [{ name: "blur", durations: [5] }]);
  assert.equal((await daemon.get(`/runs/${bare.id}/timeline`)).from_ns, null);
  await assertRefused(daemon, `/runs/${bare.id}/export?format=chrome`, 400, /no start times/);
});

test("a track with its own clock is moved to its frames, and marked", async () => {
  const starts = [9002, 9016, 9035].map((ms) => ms * MS);
  const { id } = await postSeries(daemon, [
    OVERLAPPING[0],
    work("blur", 0, 1, { own_clock: true, starts }),
  ]);
  const { tracks, notes } = await daemon.get(`/runs/${id}/timeline`);
  assert.deepEqual([tracks[0].own_clock, tracks[1].own_clock], [false, true]);
  assert.deepEqual(tracks[1].rows[0].start_ns, [2 * MS, 16 * MS, 35 * MS]);
  assert.match(notes[0], /own clock.*estimate/);
});

test("a window of very many long names fits in 1 MB, and still counts every slice", async () => {
  const series = range(6000, (i) => ({
    name: `${i}${'"'.repeat(150)}`,
    track: `thread ${i % 12}`,
    starts: [i * 1000],
    durations: [6000],
  }));
  const id = await daemon.post({ unit: "ns", series });
  assert.equal(countSlices(await getSmall(daemon, `/runs/${id}/timeline?width=8192`)), 6000);
});

test("a real trace keeps every slice, and a search finds its hitch", async () => {
  const id = await daemon.post(readFileSync(join(ROOT, "tests/data/chromium/devtools.json.gz")));
  const samples = sum((await daemon.get(`/runs/${id}`)).series.map(({ count }) => count));
  assert.equal(countSlices(await daemon.get(`/runs/${id}/timeline`)), samples);
  const { traceEvents } = await daemon.get(`/runs/${id}/export?format=chrome`);
  assert.equal(traceEvents.filter(({ ph, ts }) => ph === "X" && ts >= 0).length, samples);

  const [found] = (await daemon.get(`/runs/${id}/search?q=WRITEtex`)).series;
  const { series } = await daemon.get(`/runs/${id}/timeline?frame=${found.longest.frame}`);
  assert.equal(found.name, "writeTexture");
  assert.ok(series.some((one) => one.id === found.id));
});

test("a search gives the next hits in the order of time", async () => {
  const calls = (name, offset) => ({
    name,
    starts: range(500, (i) => (499 - i) * 10 + offset),
    durations: range(500, () => offset),
  });
  const { id } = await postSeries(daemon, [
    calls("blur x", 1),
    calls("blur y", 5),
    calls("ssao", 8),
  ]);
  const {
    count,
    before: earlier,
    series,
    hits,
  } = await daemon.get(`/runs/${id}/search?q=blur&from_ns=100`);
  assert.deepEqual(
    [count, earlier, series.map(({ name }) => name)],
    [1000, 20, ["blur y", "blur x"]],
  );
  assert.deepEqual(
    hits.start_ns,
    range(200, (i) => 100 + 10 * (i >> 1) + [1, 5][i % 2]),
  );
});

test("the Chrome trace moves overlapping work to another thread, and has the readings", async () => {
  const states = [{ start: 1500, clock_mhz: 1980 }];
  const untimed = { name: "tonemap", frames: [1], durations: [MS / 2] };
  const { id } = await postSeries(daemon, [...OVERLAPPING, untimed], { states });
  const { traceEvents } = await daemon.get(`/runs/${id}/export?format=chrome`);
  const thread = (tid) =>
    traceEvents.find((e) => e.name === "thread_name" && e.tid === tid).args.name;
  assert.deepEqual(
    traceEvents
      .filter(({ args }) => args.frame === 1)
      .map((e) => [thread(e.tid), e.name, e.ts, e.dur]),
    [
      ["Frames", "frame", 16000, 16000],
      ["main", "update", 17000, 2000],
      ["GPU", "scene", 20000, 9000],
      ["GPU", "vertex", 20000, 5000],
      ["GPU (overlap 1)", '<"fragment">', 22000, 7000],
    ],
  );
  assert.deepEqual(
    traceEvents.filter(({ ph }) => ph === "C").map(({ name, ts, args }) => [name, ts, args]),
    [
      ["tonemap", 16000, { ms: 0.5 }],
      ["state", 1.5, { clock_mhz: 1980 }],
    ],
  );
});

test("a search goes on from any of the matches that start together", async () => {
  const series = range(250, (i) => ({ name: `draw ${i}`, starts: [5, 9], durations: [1, 1] }));
  const { id, ids } = await postSeries(daemon, series);
  const first = async (skip) => {
    const { before, hits } = await daemon.get(`/runs/${id}/search?q=draw&from_ns=5&skip=${skip}`);
    return [before, hits.id[0], hits.start_ns[0]];
  };
  assert.deepEqual(await first(230), [230, ids["draw 230"], 5]);
  assert.deepEqual(await first(999), [250, ids["draw 0"], 9]);
});
