// A large run is drawn from what is stored with its summary, and from as few chunks as it takes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { assertRefused, MS, postSeries, range } from "../support/charts.js";
import { Daemon, withDaemon } from "../support/daemon.js";

const FRAMES = 160_000;
const FRAME_NS = 10 * MS;

const pass = (name, frames, startMs, more = {}) => ({
  name,
  frames,
  starts: frames.map((frame) => frame * FRAME_NS + startMs * MS),
  durations: frames.map((frame) => MS + (frame % 7)),
  ...more,
});

/** Stores a run, and gives the answers that come from unpacking all of it. */
async function storeAndUnpack(series, paths) {
  const daemon = await Daemon.start();
  const { id } = await postSeries(daemon, series);
  await daemon.get(`/runs/${id}/search?q=a`);
  const expected = [];
  for (const path of paths) expected.push(await daemon.get(`/runs/${id}/${path}`));
  await daemon.stop();
  return { db: daemon.db, id, expected };
}

/** With these chunks damaged, an answer shows that they were not read. */
function withDamage({ db, id }, which, body) {
  execFileSync("sqlite3", [db, `UPDATE chunks SET packed = x'00' WHERE ${which}`]);
  return withDaemon(
    async (daemon) => {
      await body((path) => daemon.get(`/runs/${id}/${path}`));
      await assertRefused(daemon, `/runs/${id}/search?q=a`, 500, /damaged/);
    },
    { db },
  );
}

test("a part of a long run's timeline reads only its own chunks, and is the same", async () => {
  const every = range(FRAMES);
  const some = every.filter((frame) => frame % 4 === 0);
  const series = [
    pass("lead", every, 1),
    pass("late work", every, 25),
    pass("other clock", every.slice(30), 9e6, { track: "queue", own_clock: true }),
    pass("unnumbered", some, 5, { frames: undefined }),
    pass("untimed", some, 0, { starts: undefined }),
    pass("only at the end", every.slice(-5), 3, { kind: "cpu" }),
  ];
  const paths = [
    ...[0, 1000, 16_383, 16_384, 16_414, 32_768, FRAMES - 1].map((n) => `timeline?frame=${n}`),
    `timeline?from_ns=${16_000 * FRAME_NS}&to_ns=${17_000 * FRAME_NS}&width=300`,
    `timeline?to_ns=${20 * FRAME_NS}`,
    `timeline?from_ns=${2 * FRAMES * FRAME_NS}`,
    "timeline",
  ];
  const stored = await storeAndUnpack(series, paths);
  assert.equal(stored.expected[1].untimed.length, 1);
  assert.ok(stored.expected[1].tracks.some((track) => track.own_clock && track.rows.length > 0));
  await withDamage(stored, "first_frame > 70000 AND last_frame < 120000", async (get) => {
    for (const [i, path] of paths.entries())
      assert.deepEqual(await get(path), stored.expected[i], path);
  });
});

test("a run of very many series has its whole chart and timeline stored", async () => {
  const series = range(5000, (i) => pass(`pass ${i}`, range(3), i / 1000));
  // A range that holds every frame is drawn afresh.
  const stored = await storeAndUnpack(series, ["chart?series=total&to_frame=9", "timeline"]);
  assert.equal(stored.expected[0].series[0].frames, 3);
  await withDamage(stored, "1", async (get) => {
    assert.deepEqual([await get("chart?series=total"), await get("timeline")], stored.expected);
  });
});
