// KILLS times: start the daemon, load it from every side, and SIGKILL it at a random moment.
import { cpSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Daemon, launch, scratch } from "../support/daemon.js";
import { Recorder } from "../support/recorder.js";
import { Writer } from "../support/wire.js";
import { audit, expect, LiveRun, overHttp, runFile } from "./clients.js";
import { atLeast, atMost, between, note, setting } from "./figures.js";
import { finish, isIntact, kill } from "./vitals.js";

const KILLS = setting("KILLS", 200);
const UPLOAD_SAMPLES = 50_000;
const UPLOAD = JSON.stringify(runFile(UPLOAD_SAMPLES));
const place = { db: join(scratch(), "runs.db"), zmq: `ipc://${join(scratch(), "in")}` };
const totals = { acknowledged: 0, unanswered: 0, lost: 0, doubled: 0, wrong: 0, damaged: 0 };

// Each lane records one run after another. Small batches make the store merge chunks.
const lanes = [20, 500, 4000, 200].map((size) => [new LiveRun("live", size, 30)]);
const uploads = [];
const recorder = await Recorder.start(place.zmq, { bufferBytes: 256 << 20 });

async function record(lane, exchange) {
  for (;;) {
    if (lane.at(-1).isOver) lane.push(new LiveRun("live", lane[0].size, lane[0].length));
    await lane.at(-1).mustAdvance(exchange);
  }
}

/** An upload that got no answer is posted again under its key, as a CI job would. */
async function uploadNext(daemon) {
  const options = { body: UPLOAD, headers: { "Idempotency-Key": `upload ${uploads.length}` } };
  uploads.push((await expect(201, daemon, "POST", "/runs?benchmark=upload", options)).json.id);
}

async function loadAndKill(daemon) {
  let killed = false;
  const untilKilled = (work) => work.catch((error) => killed || Promise.reject(error));
  const lines = lanes.slice(1).map(() => new Writer(daemon.zmq));
  const post = async () => {
    while (!killed) await uploadNext(daemon);
  };
  const recordInLibrary = async () => {
    for (; !killed; await sleep(10)) await recorder.ask("record 300");
  };
  const strike = async () => {
    await sleep(between(0, 400));
    killed = true;
    await kill(daemon);
    for (const line of lines) line.close();
  };
  await Promise.all([
    ...lines.map((line, i) => untilKilled(record(lanes[i + 1], (batch) => line.exchange(batch)))),
    untilKilled(record(lanes[0], overHttp(daemon))),
    untilKilled(post()),
    recordInLibrary(),
    strike(),
  ]);
}

/** Before anything is sent again, which would hide a loss. */
async function countSurvivors(daemon) {
  for (const run of lanes.map((lane) => lane.at(-1))) {
    const stored = (await daemon.request("GET", `/runs/${run.id}/head`)).json.samples ?? 0;
    totals.lost += Math.max(0, run.sequence * run.size - stored);
    totals.unanswered += stored > run.sequence * run.size;
  }
}

/** On a copy, since sqlite3 would do the recovery that the next daemon must do. */
function checkCopy() {
  const copy = scratch();
  cpSync(dirname(place.db), copy, { recursive: true });
  totals.damaged += !isIntact(join(copy, "runs.db"));
  rmSync(copy, { recursive: true });
}

async function killWhileStarting() {
  const args = ["--db", place.db, "--http", "127.0.0.1:0", "--zmq", place.zmq];
  const starting = launch("samegeard", args);
  await sleep(between(0, 40));
  await kill(starting);
}

async function auditRun(daemon, id, count, expected) {
  totals.acknowledged += count;
  for (const [fault, found] of Object.entries(await audit(daemon, id, count, expected)))
    totals[fault] += found;
}

async function auditEverything(daemon) {
  for (const run of lanes.flat()) {
    while (!run.isOver) await run.mustAdvance(overHttp(daemon));
    await auditRun(daemon, run.id, run.size * run.length);
  }
  await uploadNext(daemon);
  for (const id of uploads) await auditRun(daemon, id, UPLOAD_SAMPLES);
  const { recorded } = await recorder.close();
  await auditRun(daemon, recorder.id, recorded, (frame) => 1000 + frame);
}

async function countUploads(daemon) {
  const [{ benchmarks }] = (await daemon.get("/devices")).devices;
  return benchmarks.find(({ benchmark }) => benchmark === "upload").runs;
}

let daemon = await Daemon.start(place);
for (let round = 1; round <= KILLS; round++) {
  await loadAndKill(daemon);
  if (round % 10 === 0) checkCopy();
  if (round % 5 === 0) await killWhileStarting();
  daemon = await Daemon.start(place);
  await countSurvivors(daemon);
}
await auditEverything(daemon);

note("Kills under load", KILLS);
note("Further kills during start-up", Math.floor(KILLS / 5));
note("Batches stored but not acknowledged, and so sent again", totals.unanswered);
atLeast("Samples acknowledged, and checked one by one", totals.acknowledged, KILLS * 1000);
atMost("Samples lost", totals.lost, 0);
atMost("Samples doubled", totals.doubled, 0);
atMost("Samples changed", totals.wrong, 0);
atMost("Uploads stored twice, or in part", (await countUploads(daemon)) - uploads.length, 0);
atMost("Failures of integrity_check after every tenth kill", totals.damaged, 0);
await finish(daemon);
