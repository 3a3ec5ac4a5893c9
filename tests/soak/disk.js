// A disk of DISK_MB fills up: with an import, with live samples, and then by another program.
import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { lockedRun } from "../support/cli.js";
import { Daemon, scratch, until } from "../support/daemon.js";
import { assertFrames, Recorder } from "../support/recorder.js";
import { BulkRun, countSamples, expect, overHttp } from "./clients.js";
import { atLeast, atMost, costsAtMost, MB, note, setting } from "./figures.js";
import { smallDisk } from "./mount.js";
import { fileMb, finish, kill, timed } from "./vitals.js";

const FULL = /the database's disk is full; delete runs/;
const BYTES_A_SAMPLE = 2.6;
const DISK_MB = setting("DISK_MB", 128);
const disk = smallDisk(DISK_MB);
const filler = join(disk, "filler");
mkdirSync(join(disk, "data"));
const place = { db: join(disk, "data/runs.db"), zmq: `ipc://${join(scratch(), "in")}` };
let daemon = await Daemon.start(place);
const [baseline, candidate] = [await daemon.post(lockedRun(4)), await daemon.post(lockedRun(5))];
const recorder = await Recorder.start(place.zmq);
let { stored } = await recorder.store(100);

/** Records until `enough` says so or the daemon refuses, and gives the run. */
async function grow(enough, isImport = false) {
  const run = Object.assign(new BulkRun("bulk", 4), { isImport });
  while (!enough(run)) {
    const { status, text } = await run.advance(overHttp(daemon));
    if (status === "stored") continue;
    assert.equal(status, "later");
    assert.match(text, FULL);
    break;
  }
  return run;
}

function takeEveryByte() {
  assert.throws(() => appendFileSync(filler, Buffer.alloc(DISK_MB << 20)), { code: "ENOSPC" });
}

async function checkWritesAreRefused() {
  const { json } = await expect(503, daemon, "POST", "/runs", { body: lockedRun(4) });
  assert.match(json.error.message, FULL);
  assert.match((await new BulkRun("late", 1).advance(overHttp(daemon))).text, FULL);
  await recorder.ask("record 100");
  await until(
    async () => FULL.test((await recorder.ask("flush 100")).error),
    "the library to say so",
  );
}

async function checkReadsWork() {
  const parts = ["", "/chart", "/export", "/export?format=csv"];
  const paths = [
    "/runs",
    "/devices",
    "/histories",
    `${daemon.url}/metrics`,
    `/runs/${recorder.id}`,
  ];
  for (const path of [...paths, ...parts.map((part) => `/runs/${baseline}${part}`)])
    await expect(200, daemon, "GET", path);
  const { verdict } = await daemon.get(`/compare?baseline=${baseline}&candidate=${candidate}`);
  assert.equal(verdict, "slower");
}

async function checkRecovery(what) {
  const waitMs = await timed(async () => assert.ok((await recorder.ask("flush 30000")).ok));
  costsAtMost(`${what}: until a waiting client is stored, ms`, waitMs, 3000);
  stored += 100;
  await assertFrames(daemon, recorder.id, stored);
  await daemon.post(lockedRun(4));
}

/** The run is the older, so giving its space back means moving all that came after it. */
async function checkDeleting(what, run, sizeMb) {
  const before = fileMb(place.db);
  const ms = await timed(() => expect(204, daemon, "DELETE", `/runs/${run.id}`));
  await expect(404, daemon, "GET", `/runs/${run.id}`);
  note(`${what}: deleting a run, ms`, ms);
  atLeast(`${what}: space given back, MB`, before - fileMb(place.db), sizeMb / 2);
}

const shareMb = (DISK_MB - 32) / 3; // the reserve, the margin and the log take the rest
const holdsShare = (run) => run.sequence * run.size * BYTES_A_SAMPLE > shareMb * MB;

await grow(() => false, true);
await recorder.ask("record 100");
await checkRecovery("Filled by an import");

const first = await grow(holdsShare);
const second = await grow(holdsShare);
const last = await grow(() => false);
await checkWritesAreRefused();
await checkReadsWork();
await checkDeleting("Full of samples", first, shareMb);
await checkRecovery("Full of samples");

takeEveryByte();
await checkWritesAreRefused();
await checkReadsWork();
await checkDeleting("No byte free", second, shareMb);
takeEveryByte();
await checkReadsWork();
rmSync(filler);
await checkRecovery("No byte free");
const complaints = daemon.output.stderr.match(/storing samples: .*/g);
assert.match(complaints[0], FULL);
atMost("Lines in the log about storing, for three full disks", complaints.length, 4);

// The next daemon must delete this import, and has no room to move the later run in one go.
await grow(holdsShare, true);
await grow(holdsShare);
takeEveryByte();
await kill(daemon);
daemon = await Daemon.start(place);
takeEveryByte();
await checkWritesAreRefused();
await checkReadsWork();
rmSync(filler);
await checkRecovery("Restarted while full");

await recorder.close();
const surplus = (await countSamples(daemon, last.id)) - last.sequence * last.size;
atMost("Samples lost or doubled by the run that met the full disk", Math.abs(surplus), 0);
await finish(daemon);
