// Databases that must be refused, and damage that is met later.
import assert from "node:assert/strict";
import { closeSync, openSync, readFileSync, renameSync, writeFileSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { before, test } from "node:test";

import { lockedRun } from "../support/cli.js";
import { Daemon, scratch, until, withDaemon } from "../support/daemon.js";
import { backdate, contents, sql } from "../support/database.js";
import { end, samples, series, Writer } from "../support/wire.js";

const PAGE = 4096;

let id, whole, chunksAt;
before(async () => {
  const { db } = await withDaemon(async (daemon) => {
    id = await daemon.post(lockedRun(2));
    await daemon.get(`/runs/${id}`);
    return daemon;
  });
  whole = readFileSync(db);
  chunksAt = (sql(db, "SELECT rootpage FROM sqlite_master WHERE name = 'chunks'") - 1) * PAGE;
});

function placed(bytes) {
  const db = join(scratch(), "100% of? runs.db");
  writeFileSync(db, bytes);
  return db;
}

function altered(bytes, statements, { keepLog = false } = {}) {
  const db = placed(bytes);
  sql(db, statements, keepLog ? [".dbconfig no_ckpt_on_close on"] : []);
  return db;
}

const CASES = {
  "a text file": [() => placed("my notes\n".repeat(100)), /not a database/],
  "another program's database": [() => altered("", "CREATE TABLE notes (a)"), /another program/],
  "another program's database with a log": [
    () => altered("", "PRAGMA journal_mode = WAL; CREATE TABLE notes (a)", { keepLog: true }),
    /belongs to another program/,
  ],
  "a newer database": [() => altered(whole, "PRAGMA user_version = 999"), /newer.*schema 999/],
  "a database that is newer only in its log": [
    () => altered(whole, "PRAGMA user_version = 999", { keepLog: true }),
    /a newer samegear wrote it/,
  ],
  "a log whose database was moved away": [
    () => {
      const db = altered(whole, "UPDATE runs SET pinned = 1", { keepLog: true });
      renameSync(db, `${db}.old`);
      return db;
    },
    /-wal is the log of a database that was there before/,
  ],
  "half a database": [() => placed(whole.subarray(0, 20 * PAGE)), /damaged.*restore a backup/],
  "a database that lacks its last bytes": [() => placed(whole.subarray(0, -100)), /damaged/],
  "a database with an overwritten page": [
    () => placed(Buffer.from(whole).fill(0xff, chunksAt, chunksAt + PAGE)),
    /damaged/,
  ],
  "a database that lacks a table": [() => altered(whole, "DROP TABLE tags"), /tags is missing/],
};

for (const [name, [make, message]] of Object.entries(CASES)) {
  test(`${name} is refused, and its folder stays as it was`, async () => {
    const db = make();
    const before = contents(dirname(db));
    await assert.rejects(
      Daemon.start({ db }).then((daemon) => daemon.stop()),
      message,
    );
    assert.deepEqual(contents(dirname(db)), before);
  });
}

test("a damaged summary is made anew, and an impossible count is named", async () => {
  const document = Buffer.from(sql(placed(whole), "SELECT hex(document) FROM summaries"), "hex");
  document[document.length - 1] ^= 1;
  const db = altered(whole, `UPDATE summaries SET document = x'${document.toString("hex")}'`);
  const use = async (daemon) => {
    assert.equal((await daemon.get(`/runs/${id}`)).series[0].count, 400);
    assert.notEqual(
      sql(db, "SELECT lower(hex(document)) FROM summaries"),
      document.toString("hex"),
    );
    sql(db, "UPDATE series SET sample_count = -5");
    const { json } = await daemon.request("GET", `/runs/${id}/export`);
    assert.match(json.error.message, /damaged \(a series has an impossible number/);
  };
  await withDaemon(use, { db });
});

/** Changes one bit near the end of a column of a table's first row, as a failing disk would. */
function flipBit(db, table, column) {
  const first = `rowid = (SELECT min(rowid) FROM ${table})`;
  const bytes = Buffer.from(sql(db, `SELECT hex(${column}) FROM ${table} WHERE ${first}`), "hex");
  bytes[bytes.length - 5] ^= 1;
  sql(db, `UPDATE ${table} SET ${column} = x'${bytes.toString("hex")}' WHERE ${first}`);
}

async function assertFails(daemon, path, pattern) {
  const { status, json } = await daemon.request("GET", path);
  assert.equal(status, 500, path);
  assert.match(json.error.message, pattern);
}

test("a changed bit in a chunk gives no samples and no backup, until its run is deleted", () =>
  withDaemon(
    async (daemon) => {
      const other = await daemon.post(lockedRun(2));
      flipBit(daemon.db, "chunks", "packed");
      const compare = `/compare?baseline=${id}&candidate=${other}`;
      for (const path of [`/runs/${id}/export`, compare, "/backup"])
        await assertFails(daemon, path, new RegExp(`samples of ".+" in run ${id} are damaged`));
      await daemon.request("DELETE", `/runs/${id}`);
      assert.equal((await daemon.request("GET", "/backup")).status, 200);
    },
    { db: placed(whole) },
  ));

test("a damaged chunk of a live run does not stop ingest", () =>
  withDaemon(async (daemon) => {
    const writer = new Writer();
    const send = (...records) =>
      daemon.request("POST", "/batches", { body: writer.batch(...records) });
    const one = samples(1, { durations: [5] });
    await send(1, series(1, "a"), one, one);
    flipBit(daemon.db, "chunks", "packed");
    assert.equal((await send(2, one, end())).status, 200);
    assert.equal(sql(daemon.db, "SELECT status, sample_count FROM runs"), "complete|3");
  }));

test("a damaged digest is never history, and showing its run mends it", () =>
  withDaemon(
    async (daemon) => {
      const sides = [await daemon.post(lockedRun(2)), await daemon.post(lockedRun(2))];
      const compare = `/compare?baseline=${sides[0]}&candidate=${sides[1]}`;
      flipBit(daemon.db, "summaries", "digest");
      await assertFails(daemon, compare, new RegExp(`summary of run ${id} is damaged; open its`));
      await daemon.get(`/runs/${id}`);
      await daemon.get(compare);
    },
    { db: placed(whole) },
  ));

test("retention mends a summary before it freezes it, and later damage is named", async () => {
  const db = placed(whole);
  flipBit(db, "summaries", "document");
  backdate(db, [id], 2);
  const use = async (daemon) => {
    await until(() => /dropped the samples of 1 run/.test(daemon.output.stderr));
    assert.equal((await daemon.get(`/runs/${id}`)).series[0].count, 400);
    flipBit(db, "summaries", "document");
    for (const path of [`/runs/${id}`, "/backup"])
      await assertFails(daemon, path, /summary of run \w+ is damaged; its samples were dropped/);
  };
  await withDaemon(use, { db, args: ["--keep-samples", "1d"] });
});

test("retention leaves the samples of a run whose summary it cannot mend", async () => {
  const db = placed(whole);
  const other = await withDaemon((daemon) => daemon.post(lockedRun(2)), { db });
  flipBit(db, "summaries", "document");
  flipBit(db, "chunks", "packed");
  backdate(db, [id, other], 2);
  const use = (daemon) => until(() => /retention dropped/.test(daemon.output.stderr));
  await withDaemon(use, { db, args: ["--keep-samples", "1d"] });
  assert.equal(sql(db, "SELECT uid FROM runs WHERE samples_dropped_at_ns IS NULL"), id);
});

test("damage that is met later is named, and the rest goes on working", () =>
  withDaemon(
    async (daemon) => {
      const fd = openSync(daemon.db, "r+");
      writeSync(fd, Buffer.alloc(PAGE, 0xff), 0, PAGE, chunksAt);
      closeSync(fd);
      for (const path of [`/runs/${id}/export`, "/backup"]) {
        const { status, json } = await daemon.request("GET", path);
        assert.match(json.error.message, /the database is damaged/);
        assert.equal(status, 500);
      }
      assert.equal((await daemon.get(`/runs/${id}`)).series[0].count, 400);
    },
    { db: placed(whole) },
  ));
