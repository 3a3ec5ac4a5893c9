// The store of a team that has measured every commit for years. A daemon records a few runs, and
// SQL copies their rows, which takes a minute where sending a billion samples would take many.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, withDaemon } from "../support/daemon.js";
import { fill } from "./stock.js";

export const RUN_SAMPLES = 10_000;
const ORIGINALS = 7;
const RARE_RUNS = 60; // more than a page, so that every store gives as long an answer
const RUNS_PER_COMMIT = 5;
const NEWEST_S = 1_790_000_000;
const RUN_GAP_S = 900;

/**
 * @param {string} db
 * @param {string} script
 */
const sql = (db, script) =>
  execFileSync("sqlite3", ["-bail", db], { input: script, encoding: "utf8" }).trim();

/**
 * Forty hex digits that depend only on the SQL expression `number`.
 * @param {string} number
 */
const hash = (number) => `lower(hex(substr(sha3(${number}), 1, 20)))`;

/**
 * Each commit is measured on main by two benchmarks on two devices, and once on a branch of its
 * own. `age` counts runs back from the newest, so stores of any size end with the same runs.
 * @param {number} runs
 */
function runColumns(runs) {
  const commit = `age / ${RUNS_PER_COMMIT}`;
  const place = `age % ${RUNS_PER_COMMIT}`;
  const isBranch = `${place} = 4`;
  const isOld = `age >= ${runs * 0.9}`;
  return {
    id: "copy",
    uid: `substr(${hash("'run' || age")}, 1, 16)`,
    started_at_ns: `(${NEWEST_S} - age * ${RUN_GAP_S}) * 1000000000`,
    project: "'renderer'",
    benchmark: `iif(${place} % 2, 'bistro', 'sponza')`,
    device: `1 + ${place} / 2 % 2`,
    machine: `'rig ' || (${place} / 2 % 2)`,
    branch: `iif(${isBranch}, 'change-' || (${commit}), 'main')`,
    commit: hash(`iif(${isBranch}, -age, ${commit})`),
    parent_commit: hash(`${commit} + 1`),
    committed_at: `strftime('%Y-%m-%dT%H:%M:%SZ', ${NEWEST_S} - (${commit} + 1) * ${RUNS_PER_COMMIT * RUN_GAP_S}, 'unixepoch')`,
    title: `iif(${isOld}, 'forward renderer ', 'deferred renderer ') || age`,
    variant: `iif(age >= ${runs - RARE_RUNS}, 'prototype', NULL)`,
    pinned: `age >= ${runs - RARE_RUNS}`,
    host: "'runner-' || (age % 3)",
    driver: `iif(${isOld}, '535.54', '570.86')`,
    os: "'Debian 12'",
  };
}

/**
 * Copies a table's rows for each run of the plan, with these columns changed.
 * @param {string} db
 * @param {string} table
 * @param {string} source Joins the plan to the original rows, as `o`
 * @param {Record<string, string>} changed
 */
function copy(db, table, source, changed) {
  const columns = sql(db, `SELECT name FROM pragma_table_info('${table}')`).split("\n");
  const values = columns.map((name) => changed[name] ?? `o."${name}"`);
  return `INSERT INTO ${table} SELECT ${values.join(", ")} FROM plan CROSS JOIN ${source};`;
}

/**
 * @param {string} db Holds only the originals
 * @param {number} runs
 */
function multiply(db, runs) {
  const ofRun = (/** @type {string} */ table) => `${table} o ON o.run = original`;
  const seriesId = (/** @type {string} */ id) => `copy * 100 + ${id}`;
  const isRare = `age >= ${runs - RARE_RUNS}`;
  sql(
    db,
    `PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000; BEGIN;
    CREATE TEMP TABLE plan (copy INTEGER PRIMARY KEY, age, original);
    INSERT INTO plan SELECT ${ORIGINALS + runs} - value, value, 1 + value % ${ORIGINALS}
      FROM generate_series(0, ${runs - 1});
    UPDATE devices SET id = 1;
    INSERT INTO devices SELECT 2, gpu_key, replace(machine_key, '0', '1'), gpu, 'rig 1' FROM devices;
    ${copy(db, "runs", "runs o ON o.id = original", runColumns(runs))}
    ${copy(db, "series", ofRun("series"), { id: seriesId("o.id"), run: "copy", parent: `iif(o.parent, ${seriesId("o.parent")}, 0)` })}
    ${copy(db, "chunks", "series s ON s.run = original CROSS JOIN chunks o ON o.series = s.id", { id: "NULL", series: seriesId("s.id") })}
    ${copy(db, "readings", ofRun("readings"), { run: "copy" })}
    ${copy(db, "states", ofRun("states"), { run: "copy", label: `iif(${isRare}, 'minimum', o.label)` })}
    ${copy(db, "summaries", ofRun("summaries"), { run: "copy" })}
    ${copy(db, "writers", ofRun("writers"), { id: "NULL", run: "copy" })}
    INSERT INTO tags SELECT copy, iif(${isRare}, 'first-light', 'nightly') FROM plan;
    INSERT INTO conditions SELECT copy, 'resolution', iif(${isRare}, '720p', '4K') FROM plan;
    COMMIT; PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;
    DELETE FROM runs WHERE id <= ${ORIGINALS};`,
  );
}

/** @param {import("../support/daemon.js").Daemon} daemon */
async function recordOriginals(daemon) {
  for (let i = 0; i < ORIGINALS; i++) {
    const [id] = await fill(daemon, "samples", RUN_SAMPLES, i * RUN_SAMPLES);
    await daemon.get(`/runs/${id}`);
  }
}

/** Changes whenever a store that was made earlier would no longer do. */
function recipe() {
  const files =
    "schema/*.sql daemon/analysis/summary.h daemon/store/chunk.h tests/bench/scale-store.js";
  return createHash("sha256")
    .update(execFileSync("sh", ["-c", `cat ${files}`], { cwd: ROOT }))
    .digest("hex");
}

/**
 * Gives the path of a database with so many runs. It is kept in `folder` for the next time.
 * @param {string} folder
 * @param {number} runs
 */
export async function storeOf(folder, runs) {
  const home = join(folder, `${runs}-runs`);
  const [db, stamp] = [join(home, "runs.db"), join(home, "recipe")];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === recipe()) return db;
  console.log(`Making a store of ${runs.toLocaleString("en")} runs in ${home}`);
  rmSync(home, { recursive: true, force: true });
  mkdirSync(home, { recursive: true });
  await withDaemon(recordOriginals, { db });
  multiply(db, runs);
  await withDaemon(async () => {}, { db }); // which files the new runs in its catalog
  writeFileSync(stamp, recipe());
  return db;
}
