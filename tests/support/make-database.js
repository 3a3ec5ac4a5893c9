// Writes this version's database, and its answers, into tests/data/databases/. Run it for each release:
//   make && node tests/support/make-database.js
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { answersOf } from "./answers.js";
import { lockedRun } from "./cli.js";
import { Daemon, ROOT, scratch, until, withDaemon } from "./daemon.js";
import { backdate, noise, sql } from "./database.js";
import { commitId, postHistory } from "./history.js";
import { load } from "./packages.js";
import * as wire from "./wire.js";

const counting = (count, at = (i) => i) => Array.from({ length: count }, (_, i) => at(i));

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
    { name: "single", durations: [2700] },
  ];
  return {
    unit: "ns",
    benchmark: "packing",
    title: "Größe 🙂",
    started_at: "2026-03-01T12:00:00Z",
    device: { gpu: "Apple A11 GPU", machine: "iPhone X" },
    conditions: { resolution: "2436x1125" },
    tags: ["nightly"],
    shaders: { old: { language: "msl", source: "// old" }, new: { source: "// new" } },
    series: [...widths, ticking, ...others],
    states: [{ start: 0, clock_mhz: 900, thermal: "fair" }],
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
  await daemon.request("POST", "/runs", {
    body: lockedRun(1),
    headers: { "Idempotency-Key": "k" },
  });
  await daemon.post(packedEveryWay());
  await daemon.post(long());
  const live = [wire.series(1, "live"), wire.samples(1, { durations: [5, 6] }), wire.lost(3)];
  await daemon.request("POST", "/batches", { body: new wire.Writer().batch(1, ...live) });
  await answersOf(daemon); // makes every summary
  return history;
}

/** Drops the samples of two runs, and leaves a third as if the daemon had died while dropping. */
async function dropSome(db, history) {
  backdate(db, history.slice(1, 3), 100);
  const dropped = (daemon) => until(() => /retention dropped/.test(daemon.output.stderr));
  await withDaemon(dropped, { db, args: ["--keep-samples", "90d"] });
  sql(
    db,
    `UPDATE runs SET (samples_dropped_at_ns, frozen_analysis) =
      (SELECT max(samples_dropped_at_ns), max(frozen_analysis) FROM runs) WHERE uid = '${history[3]}';
    INSERT INTO removals (run) SELECT id FROM runs WHERE uid = '${history[3]}'`,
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
const history = await fill(maker);
await maker.stop();
await dropSome(maker.db, history);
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
