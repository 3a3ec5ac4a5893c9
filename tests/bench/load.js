// Where one daemon stops being enough: CI jobs, readers, live clients, and the database's size.
// It has no targets. It fails only if a request does, or if a live sample is missing.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { bearer, startSharedDaemon } from "../support/access.js";
import { corpusPath } from "../support/corpus.js";
import { until, withDaemon } from "../support/daemon.js";
import { Writer, end, samples, series, z85 } from "../support/wire.js";
import { fill } from "./stock.js";

/** @typedef {import("../support/daemon.js").Daemon} Daemon */

const STEP_MS = 2500;
const FILL_MS = 25_000;
const MAIN_COMMITS = 30;
const LIVE_PASSES = 50;
const TICK_MS = 100; // as libsamegear sends
const FRAMES_PER_TICK = 6;
const RECORDED = [8, 10, 2, 6].map((number) => readFileSync(corpusPath(number)));

/** @param {number} count */
const upTo = (count) => Array.from({ length: count }, (_, i) => i);

/** @param {number[]} values @param {number} share */
const quantile = (values, share) =>
  values.sort((a, b) => a - b)[Math.floor(share * (values.length - 1))];

/** @param {(string | number)[]} cells */
function row(...cells) {
  const text = (/** @type {string | number} */ cell) =>
    typeof cell === "number" ? cell.toFixed(Number.isInteger(cell) || cell >= 100 ? 0 : 1) : cell;
  console.log(cells.map((cell) => text(cell).padStart(14)).join(""));
}

/** @param {Daemon} daemon @param {string} path @param {Buffer} [body] */
async function call(daemon, path, body) {
  const headers = daemon.token ? bearer(daemon.token) : {};
  const reply = await daemon.request(body ? "POST" : "GET", path, { body, headers });
  if (reply.status >= 300) throw new Error(`${path}: ${reply.status} ${reply.text}`);
  return reply;
}

/** @param {Daemon} daemon @param {string} name */
async function metric(daemon, name) {
  const { text } = await call(daemon, `${daemon.url}/metrics?project=none`);
  return Number(text.match(new RegExp(`^${name} (.*)`, "m"))[1]);
}

/** @param {Daemon} daemon */
const cpuS = (daemon) => metric(daemon, "process_cpu_seconds_total");

/** @param {Daemon} daemon */
const settle = (daemon) =>
  until(async () => (await metric(daemon, "samegear_summaries_waiting")) === 0);

/** @param {() => Promise<unknown>} request */
async function timeMs(request) {
  const beganMs = performance.now();
  await request();
  return performance.now() - beganMs;
}

/**
 * Each client makes its next request as soon as the last is answered.
 * @param {Daemon} daemon
 * @param {number} clients
 * @param {(serial: number) => Promise<unknown>} request
 */
async function crowd(daemon, clients, request) {
  /** @type {number[]} */
  const waitsMs = [];
  let serial = 0;
  const [earlierS, endMs] = [await cpuS(daemon), performance.now() + STEP_MS];
  const client = async () => {
    while (performance.now() < endMs) waitsMs.push(await timeMs(() => request(serial++)));
  };
  const wholeMs = await timeMs(() => Promise.all(upTo(clients).map(client)));
  const cpuMs = (1000 * ((await cpuS(daemon)) - earlierS)) / serial;
  row(clients, (1000 * serial) / wholeMs, quantile(waitsMs, 0.5), quantile(waitsMs, 0.95), cpuMs);
}

/** @param {Daemon} daemon @param {number} serial @param {Record<string, string>} fields */
function postRun(daemon, serial, fields) {
  const query = new URLSearchParams({ unit: "ns", gpu: "H100", project: "ci", ...fields });
  return call(daemon, `/runs?${query}`, RECORDED[serial % RECORDED.length]);
}

/** @param {Daemon} daemon Gives it a main line, and the ids of those runs. */
async function postMainLine(daemon) {
  const ids = [];
  for (const i of upTo(MAIN_COMMITS)) {
    const commit = i.toString(16).padStart(2, "0").repeat(20);
    ids.push((await postRun(daemon, i, { branch: "main", commit })).json.id);
  }
  return ids;
}

/** @param {Daemon} daemon @param {number} serial */
const checkRun = (daemon, serial) => postRun(daemon, serial, { branch: "topic", against: "main" });

/** @param {Daemon} daemon */
async function measureRequests(daemon) {
  const ids = await postMainLine(daemon);
  console.log("CI jobs, each posting a recorded run and getting its verdict");
  row("at once", "a second", "median ms", "p95 ms", "CPU ms each");
  for (const clients of [1, 4, 16, 64])
    await crowd(daemon, clients, (serial) => checkRun(daemon, serial));

  console.log("\nReaders, each asking for a comparison that is not cached");
  row("at once", "a second", "median ms", "p95 ms", "CPU ms each");
  for (const clients of [1, 4, 64]) {
    await crowd(daemon, clients, (serial) => {
      const [baseline, candidate] = [serial, serial + 1].map((i) => ids[i % ids.length]);
      const threshold = 0.02 + clients * 1e-4 + serial * 1e-8;
      return call(
        daemon,
        `/compare?baseline=${baseline}&candidate=${candidate}&threshold=${threshold}`,
      );
    });
  }
}

/** @param {number} tick The records of one batch, the same for every client. */
function liveRecords(tick) {
  const frames = upTo(FRAMES_PER_TICK).map((i) => tick * FRAMES_PER_TICK + i);
  const pass = (/** @type {number} */ number) =>
    samples(number + 1, {
      frames,
      starts: frames.map((frame) => frame * 16_666_667 + number * 300_000),
      durations: frames.map((frame) => 250_000 + ((frame * 7919 + number * 104_729) % 9973)),
    });
  return Buffer.concat(upTo(LIVE_PASSES).map(pass));
}

/**
 * A batch's wait counts from when it was due, so it grows once the daemon falls behind.
 * @param {Writer} writer @param {Buffer[]} ticks @param {number} firstMs
 */
async function recordLive(writer, ticks, firstMs) {
  const waitsMs = [];
  for (const [tick, records] of ticks.entries()) {
    const dueMs = firstMs + tick * TICK_MS;
    await sleep(Math.max(0, dueMs - performance.now()));
    await writer.send(records);
    waitsMs.push(performance.now() - dueMs);
  }
  return waitsMs;
}

/** @param {Daemon} daemon @param {object} socket @param {Buffer[]} ticks @param {number} clients */
async function measureLiveStep(daemon, socket, ticks, clients) {
  const writers = upTo(clients).map(() => new Writer(daemon.zmq, { socket }));
  const names = upTo(LIVE_PASSES).map((i) => series(i + 1, `pass ${i}`));
  await Promise.all(writers.map((writer) => writer.send(...names)));
  const busyS = () => metric(daemon, "samegear_ingest_busy_seconds_total");
  const [earlierS, earlierCpuS, beganMs] = [await busyS(), await cpuS(daemon), performance.now()];
  const staggered = writers.map((w, i) => recordLive(w, ticks, beganMs + (i * TICK_MS) / clients));
  const waitsMs = (await Promise.all(staggered)).flat();
  const seconds = (performance.now() - beganMs) / 1000;
  const each = ticks.length * FRAMES_PER_TICK * LIVE_PASSES;
  const busy = (100 * ((await busyS()) - earlierS)) / seconds;
  const cpuShare =
    ((await cpuS(daemon)) - earlierCpuS) / ((clients * ticks.length * TICK_MS) / 1000);
  const waits = [0.5, 0.95].map((share) => quantile(waitsMs, share));
  row(clients, (clients * each) / seconds, ...waits, busy, 100 * cpuShare);

  await Promise.all(writers.map((writer) => writer.send(end()).finally(() => writer.close())));
  for (const { id } of writers) {
    if ((await daemon.get(`/runs/${id}/head`)).samples !== each) throw new Error(`${id} is short`);
  }
  await settle(daemon);
  return quantile(waitsMs, 0.95) < 5 * TICK_MS;
}

/** @param {Daemon & {access: string}} daemon */
async function measureLive(daemon) {
  const created = await daemon.cli(["key", "create", "live", "--json", "--access", daemon.access]);
  const pair = JSON.parse(created.stdout);
  const socket = {
    curveServerKey: z85((await daemon.get("/health")).zmq_key),
    curvePublicKey: z85(pair.public_key),
    curveSecretKey: z85(pair.secret.slice(-64)),
  };
  const ticks = upTo((1.6 * STEP_MS) / TICK_MS).map(liveRecords);
  console.log(`\nLive clients over CURVE, each with ${LIVE_PASSES} passes at 60 frames a second`);
  row("at once", "samples a s", "median ms", "p95 ms", "ingest busy %", "% core each");
  for (const clients of [10, 25, 50, 100, 200]) {
    if (!(await measureLiveStep(daemon, socket, ticks, clients))) break;
  }
}

/** @param {Daemon} daemon */
async function measureGrowth(daemon) {
  await postMainLine(daemon);
  console.log("\nOne request, by the number of runs stored (the median of 9, in ms)");
  row("runs", "CI job", "list", "/metrics", "database MB");
  const endMs = performance.now() + FILL_MS;
  for (const thousands of [0, 1, 9]) {
    if (performance.now() > endMs) break;
    for (let i = 0; i < thousands && performance.now() < endMs; i++) {
      await fill(daemon, "runs", 1000);
      await settle(daemon);
    }
    const [runs, figures] = [await metric(daemon, "samegear_runs"), []];
    for (const path of ["", "/runs", `${daemon.url}/metrics`]) {
      const timesMs = [];
      for (const i of upTo(9))
        timesMs.push(await timeMs(() => (path ? call(daemon, path) : checkRun(daemon, i))));
      figures.push(quantile(timesMs, 0.5));
    }
    row(runs, ...figures, (await metric(daemon, "samegear_database_size_bytes")) / 1e6);
  }
}

const shared = await startSharedDaemon();
await measureRequests(shared);
await measureLive(shared);
await shared.stop();
await withDaemon(measureGrowth);
