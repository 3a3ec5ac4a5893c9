// `samegear backup`, and restoring what it writes.
import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";

import { startSharedDaemon, tokenCommand } from "../support/access.js";
import { lockedRun, output, refused } from "../support/cli.js";
import { Daemon, run, scratch, withDaemon } from "../support/daemon.js";
import { contents, sql } from "../support/database.js";
import { samples, series, Writer } from "../support/wire.js";

let daemon, id;
before(async () => {
  daemon = await startSharedDaemon();
  id = await daemon.post(lockedRun(2));
});
after(() => daemon.stop());

const fresh = () => join(scratch(), "backup.db");

test("a backup made during ingest holds whole batches, and all that were acknowledged", async () => {
  const writer = new Writer();
  const headers = { Authorization: `Bearer ${daemon.token}` };
  let sent = 0;
  const send = async (...records) => {
    await daemon.request("POST", "/batches", { headers, body: writer.batch(sent + 1, ...records) });
    sent++;
  };
  const pair = () => [1, 2].map((number) => samples(number, { durations: [sent + 1] }));
  await send(series(1, "a"), series(2, "b"), ...pair());

  for (const flags of [[], ["--db", daemon.db]]) {
    const [file, acknowledged] = [fresh(), sent];
    let running = true;
    const backup = daemon.cli(["backup", file, ...flags]).finally(() => (running = false));
    while (running) await send(...pair());
    assert.match(await output(backup), /^Backed up to\s.*\sMB,\schecked\)/s);
    assert.deepEqual(readdirSync(dirname(file)), ["backup.db"]);

    const restored = async (other) => {
      const [a, b] = (await other.get(`/runs/${writer.id}/export`)).series;
      assert.ok(a.durations.length >= acknowledged);
      assert.deepEqual(
        a.durations,
        a.durations.map((_, i) => i + 1),
      );
      assert.deepEqual(b.durations, a.durations);
      assert.deepEqual(
        await other.get(`/runs/${id}/export`),
        await daemon.get(`/runs/${id}/export`),
      );
      await other.post(lockedRun(3));
    };
    await withDaemon(restored, { db: file });
    assert.equal(sql(file, "PRAGMA auto_vacuum; PRAGMA integrity_check"), "2\nok");
  }
  assert.ok(!readdirSync(dirname(daemon.db)).some((name) => name.includes("draft")));
});

test("a killed daemon's database is backed up with its log, untouched, and restored", async () => {
  const killed = await Daemon.start();
  const kept = await killed.post(lockedRun(2));
  await killed.kill();
  const [file, folder] = [fresh(), dirname(killed.db)];
  const before = contents(folder);
  const told = await output(run("samegear", ["backup", file, "--db", killed.db, "--json"]));
  assert.deepEqual(JSON.parse(told), { file, size_bytes: readFileSync(file).length });
  assert.deepEqual(contents(folder), before);

  copyFileSync(file, killed.db);
  await assert.rejects(
    Daemon.start({ db: killed.db }),
    /runs\.db-wal is the log of a database that was there before/,
  );
  await withDaemon((other) => other.get(`/runs/${kept}`), { db: file });
});

test("a backup that fails leaves the last one in place", async (t) => {
  const file = fresh();
  await output(daemon.cli(["backup", file]));
  const before = contents(dirname(file));

  const reader = await tokenCommand(daemon.access, "create", "reader");
  await refused(daemon.cli(["backup", file], { env: { SAMEGEAR_TOKEN: reader } }), /read/);

  const health = JSON.stringify(await daemon.get("/health"));
  const half = before["backup.db"].subarray(0, 8192);
  const proxy = createServer(({ url }, reply) => reply.end(url.endsWith("health") ? health : half));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  const url = `http://127.0.0.1:${proxy.address().port}`;
  await refused(daemon.cli(["backup", file, "--url", url]), /not a whole database/);

  const damaged = fresh();
  writeFileSync(damaged, Buffer.from(before["backup.db"]).fill(0xff, 12288, 16384));
  await refused(daemon.cli(["backup", file, "--db", damaged]), /no backup was made.*damaged/s);
  await refused(daemon.cli(["backup", file, "--db", fresh()]), /No such\sfile/);
  assert.deepEqual(contents(dirname(file)), before);
});

test("a backup never replaces a database that is in use", async () => {
  await refused(daemon.cli(["backup", daemon.db]), /in\suse/);
  await refused(daemon.cli(["backup", daemon.db, "--db", daemon.db]), /database\sitself/);
});

test("nor its log, nor a stopped daemon's database when the two names are swapped", async () => {
  const { db } = await withDaemon((other) => other);
  const [file, before] = [fresh(), contents(dirname(db))];
  await output(run("samegear", ["backup", file, "--db", db]));
  for (const way of [[], ["--db", file]]) {
    await refused(daemon.cli(["backup", db, ...way]), /a\sdaemon\shas\sused/);
    for (const suffix of ["-wal", "-shm", ".lock", ".key"])
      await refused(daemon.cli(["backup", daemon.db + suffix, ...way]), /part\sof\sa\sdatabase/);
  }
  assert.deepEqual(contents(dirname(db)), before);
});
