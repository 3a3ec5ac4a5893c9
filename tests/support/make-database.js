// Writes this version's database, and its answers, into tests/data/databases/. Run it for each release:
//   make && node tests/support/make-database.js
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { answersOf, KEYED, LIVE, TWINNED } from "./answers.js";
import { Daemon, ROOT, scratch, until, withDaemon } from "./daemon.js";
import { backdate, noise, sql } from "./database.js";
import { commitFields, commitId, postHistory } from "./history.js";
import { load } from "./packages.js";
import * as wire from "./wire.js";

const counting = (count, at = (i) => i) => Array.from({ length: count }, (_, i) => at(i));

const EVERY_FIELD = {
  ...commitFields(9),
  project: "game",
  benchmark: "packing",
  title: "Größe 🙂",
  variant: "half",
  dirty: true,
  config: "{}",
  timing: "capture",
  started_at: "2026-03-01T12:00:00Z",
  device: { gpu: "Apple A11 GPU", machine: "iPhone X" },
  host: "phone",
  os: "iOS 16",
  driver: "306",
  api: "metal",
  browser: "Safari 16",
  notes: "on a cold morning",
  budget_ns: 8_000_000,
  conditions: { resolution: "2436x1125" },
  tags: ["nightly"],
  status: "interrupted",
  lost: 2,
};

const EVERY_STATE = [
  { start: 0, end: 5, locked: true, low_power: false, clock_mhz: 900, memory_mhz: 2133 },
  { start: 10, temperature_c: 61.5, power_w: 4.25, clock_mhz: null },
  ...["minimum", "medium", "maximum"].map((level, i) => ({ start: 20 + i, level })),
  ...["nominal", "fair", "serious", "critical"].map((thermal, i) => ({ start: 30 + i, thermal })),
  ...["none", "power", "thermal", "other"].map((throttle, i) => ({ start: 40 + i, throttle })),
];

/** Series whose columns are packed in every way that there is. */
function packedEveryWay() {
  const widths = [1, 2, 3, 4, 5, 6].map((bytes) => ({
    name: `${bytes} bytes of noise`,
    durations: noise(300, 8 * bytes - 3, bytes),
  }));
  const ticking = {
    name: "ticking",
    durations: noise(300, 3).map((ticks) => 32 * (1000 + ticks)),
    starts: noise(300, 10).map((jitter, i) => i * 16_666_667 + jitter),
    frames: counting(300, (i) => 2 * i),
    arms: counting(300, (i) => [0, 1, 1, 0][i % 4]),
    shaders: ["old"],
    modified_shaders: ["new"],
  };
  const others = [
    { name: "constant", parent: ["ticking"], kind: "draw", durations: counting(300, () => 500) },
    { name: "with gaps", kind: "cpu", track: "main", durations: [7, null, 2 ** 52, 0] },
    { name: "single", durations: [2700], starts: [-5], own_clock: true },
    { name: "untimed", kind: "draw", durations: [], measurable: false },
  ];
  return {
    ...EVERY_FIELD,
    unit: "ns",
    shaders: { old: { language: "msl", hash: "1f", source: "// old" }, new: { source: "// new" } },
    series: [...widths, ticking, ...others],
    states: EVERY_STATE,
  };
}

/** A run that slows to half speed, as probes or readings tell, with a series of every kind. */
function crossing(benchmark) {
  const frames = counting(600);
  const starts = frames.map((frame) => frame * 20e6);
  const timed = (kind, ns, seed) => ({
    name: `a ${kind}`,
    kind,
    frames,
    starts,
    durations: noise(600, 6, seed).map((jitter, i) => (i < 300 ? 1 : 2) * ns + jitter),
  });
  const kinds = ["frame", "command_buffer", "group", "pass", "draw", "cpu", "compile", "js"];
  const series = kinds.map((kind, i) => timed(kind, (8 - i) * 1e6, i + 1));
  series.push({ ...timed("pass", 1e5, 9), name: "inner", parent: ["a group"], track: "compute" });
  const clocks = [2000, 1000].map((clock_mhz, i) => ({ start: i * starts[300], clock_mhz }));
  return {
    unit: "ns",
    benchmark,
    device: { gpu: "NVIDIA GeForce RTX 4070", machine: "rig" },
    ...(benchmark === "probed"
      ? { series: [...series, timed("probe", 80_000, 10)] }
      : { series, states: clocks }),
  };
}

/** Long enough to have many chunks, and a stored layout. */
function long() {
  const frames = counting(500_000);
  const starts = frames.map((frame) => frame * 1000);
  return {
    unit: "ns",
    benchmark: "long",
    series: [{ name: "a", durations: frames.map(() => 500), starts, frames }],
  };
}

async function fill(daemon) {
  const history = await postHistory(daemon, [2, 2, 2, 3, 3, 3], { benchmark: "stepped" });
  await daemon.request("POST", `/history/accepted?commit=${commitId(3)}&note=meant`);
  await daemon.request("PATCH", `/runs/${history[0]}`, { body: { pinned: true } });
  await daemon.request("POST", "/runs", KEYED);
  const twins = [];
  for (const benchmark of TWINNED) {
    await daemon.post(crossing(benchmark), commitFields(0));
    twins.push(await daemon.post(crossing(benchmark), commitFields(1)));
  }
  await daemon.post(packedEveryWay());
  await daemon.post(long());
  const live = [wire.series(1, "live"), wire.samples(1, { durations: [5, 6] }), wire.lost(3)];
  await daemon.request("POST", "/batches", { body: LIVE.batch(1, ...live) });
  await answersOf(daemon); // makes every summary
  return { dropped: [...history.slice(1, 3), ...twins], halfDropped: history[3] };
}

/** Drops the samples of some runs, and leaves one as if the daemon had died while dropping. */
async function dropSome(db, { dropped, halfDropped }) {
  backdate(db, dropped, 100);
  const ended = (daemon) => until(() => /retention dropped/.test(daemon.output.stderr));
  await withDaemon(ended, { db, args: ["--keep-samples", "90d"] });
  sql(
    db,
    `UPDATE runs SET (samples_dropped_at_ns, frozen_analysis) =
      (SELECT max(samples_dropped_at_ns), max(frozen_analysis) FROM runs) WHERE uid = '${halfDropped}';
    INSERT INTO removals (run) SELECT id FROM runs WHERE uid = '${halfDropped}'`,
  );
}

/** Adds the ways in which a chunk is packed to `ways`. See daemon/store/chunk.h. */
function noteWays(bytes, count, ways) {
  assert.equal(bytes[0], 2, "teach this script the new format of chunks");
  let at = 2;
  const plane = () => {
    ways.add(bytes.readUInt16LE(at) === count ? "raw" : "zstd");
    at += 2 + bytes.readUInt16LE(at);
  };
  for (let columns = 1 + (bytes[1] & 1) + ((bytes[1] >> 1) & 1); columns > 0; columns--) {
    const width = bytes[at + 1];
    ways.add(bytes[at] ? "differenced" : "plain").add(`width ${width}`);
    if (bytes.readBigUInt64LE(at + 10) > 1) ways.add("stepped");
    at += 26;
    counting(width, plane);
  }
  if (bytes[1] & 4) ways.add("arms");
}

function assertUsesEverything(db) {
  const tables = sql(
    db,
    "SELECT name FROM pragma_table_list WHERE type = 'table' AND schema = 'main'",
  );
  const empty = tables.split("\n").filter((name) => !sql(db, `SELECT 1 FROM ${name} LIMIT 1`));
  assert.deepEqual(empty, [], "put something into each new table");

  const ways = new Set();
  for (const row of sql(db, "SELECT sample_count, hex(packed) FROM chunks").split("\n")) {
    const [count, hex] = row.split("|");
    noteWays(Buffer.from(hex, "hex"), Number(count), ways);
  }
  const wanted = [
    "raw",
    "zstd",
    "differenced",
    "plain",
    "stepped",
    "arms",
    ...counting(8, (n) => `width ${n}`),
  ];
  assert.deepEqual(
    wanted.filter((way) => !ways.has(way)),
    [],
    "no chunk is packed in these ways",
  );
}

const maker = await Daemon.start({ args: ["--client-timeout", "600"] });
const { version } = await maker.get("/health");
const victims = await fill(maker);
await maker.stop();
await dropSome(maker.db, victims);
assertUsesEverything(maker.db);

const copy = join(scratch(), "copy.db");
copyFileSync(maker.db, copy);
const answers = JSON.stringify(await withDaemon(answersOf, { db: copy }));
const name = join(ROOT, "tests/data/databases", version);
const prettier = load("prettier");
const style = { ...(await prettier.resolveConfig(`${name}.json`)), parser: "json" };
writeFileSync(`${name}.db.gz`, gzipSync(readFileSync(maker.db), { level: 9 }));
writeFileSync(`${name}.json`, await prettier.format(answers, style));
console.log(`wrote ${name}.db.gz and ${name}.json`);
