// How long the daemon takes to answer all that a page asks, with very many runs stored and for very
// large ones: first just after it has started, and then again. The peer is a run's plain export,
// which is what a page would have to fetch if the daemon did not reduce it.
import { setTimeout as sleep } from "node:timers/promises";
import { Daemon, withDaemon } from "../support/daemon.js";
import { samples, series, Writer } from "../support/wire.js";
import { RUNS, SAMPLES, SERIES, stock } from "./stock.js";

const TARGET_MS = 500;
const CHART_BYTES = 1_000_000;
const REPEATS = 3;
const POLLS = 12;
const CHART = /\/(chart|distribution|timeline|search|benchmark)\b/;

/**
 * Each step's requests are made at once, and each step waits for the one before.
 * @param {Daemon} daemon
 * @param {string[][]} steps
 */
async function visit(daemon, steps) {
  const beganMs = performance.now();
  let bytes = 0;
  /** @param {string} path */
  const get = async (path) => {
    const reply = await fetch(`${daemon.url}/api/v1${path}`);
    const { byteLength } = await reply.arrayBuffer();
    if (!reply.ok) throw new Error(`${path}: ${reply.status}`);
    if (CHART.test(path) && byteLength > CHART_BYTES) throw new Error(`${path}: ${byteLength} B`);
    bytes += byteLength;
  };
  for (const paths of steps) await Promise.all(paths.map(get));
  return { ms: performance.now() - beganMs, bytes };
}

/** @param {number[]} values */
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/**
 * @param {string} what
 * @param {number} ms
 */
function report(what, ms, more = "") {
  const outcome = `at most ${TARGET_MS}: ${ms <= TARGET_MS ? "met" : "MISSED"}`;
  console.log(`${what}, ms: ${ms.toFixed(0)} (${outcome})${more}`);
  if (ms > TARGET_MS) process.exitCode = 1;
}

/**
 * @param {string} db
 * @param {string} what
 * @param {string[][]} steps
 */
async function measure(db, what, steps) {
  /** @param {Daemon} daemon */
  const twice = async (daemon) => [await visit(daemon, steps), await visit(daemon, steps)];
  const visits = [];
  for (let i = 0; i < REPEATS; i++) visits.push(await withDaemon(twice, { db }));
  const againMs = median(visits.map(([, again]) => again.ms));
  const more = `; again ${againMs.toFixed(0)}; ${(visits[0][0].bytes / 1000).toFixed(0)} kB`;
  report(what, median(visits.map(([first]) => first.ms)), more);
}

/** @param {string} id */
const runPage = (id) => [[`/runs/${id}?top=200`], [`/runs/${id}/chart`]];

/** @param {string[]} ids */
function comparePage([baseline, candidate]) {
  const sides = `baseline=${baseline}&candidate=${candidate}`;
  const charts = [baseline, candidate].map((id) => `/runs/${id}/chart`);
  const runs = [baseline, candidate].map((id) => `/runs/${id}?top=200`);
  return [[`/compare?${sides}&top=200`], [`/compare/chart?${sides}`, ...charts, ...runs]];
}

/**
 * Joins a finished run as a further writer, which makes it live again, and polls it as it grows.
 * @param {Daemon} daemon
 * @param {string} id
 */
async function pollLive(daemon, id) {
  const { frames, duration_ns: endNs } = await daemon.get(`/runs/${id}`);
  const writer = new Writer(daemon.zmq, { id });
  await writer.send(series(1, "late pass"));
  const polls = [];
  for (let i = 0; i <= POLLS; i++) {
    await writer.send(samples(1, { durations: [1000], starts: [endNs + i], frames: [frames + i] }));
    polls.push((await visit(daemon, runPage(id))).ms);
    await sleep(1000);
  }
  writer.close();
  const [firstMs, ...later] = polls;
  const more = `; the longest ${Math.max(...later).toFixed(0)}; the first ${firstMs.toFixed(0)}`;
  report("Polling it while it is recorded", median(later), more);
}

const filled = await Daemon.start();
const { short, long, wide } = await stock(filled);
const peer = await visit(filled, [[`/runs/${long[0]}/export`]]);
await filled.stop();

const count = (/** @type {number} */ number) => number.toLocaleString("en");
/** @type {Record<string, string[][]>} */
const PAGES = {
  [`The list of ${count(RUNS)} runs`]: [["/runs", "/devices"]],
  "A search of it that finds nothing": [["/runs?q=nothing", "/devices"]],
  "A benchmark across devices": [["/devices"], ["/benchmark?benchmark=sponza"]],
  "A short run": runPage(short[0]),
  "Comparing it with itself": comparePage([short[0], short[0]]),
  [`A run of ${count(SERIES)} series`]: runPage(wide),
  "Its timeline": [[`/runs/${wide}/timeline?frame=3`]],
  "Comparing that with itself": comparePage([wide, wide]),
  [`A run of ${count(SAMPLES)} samples`]: runPage(long[0]),
  "Its whole timeline": [[`/runs/${long[0]}/timeline`]],
  "One frame of it": [[`/runs/${long[0]}/timeline?frame=777777`]],
  "Comparing it with another": comparePage(long),
};
for (const [what, steps] of Object.entries(PAGES)) await measure(filled.db, what, steps);
await withDaemon((daemon) => pollLive(daemon, long[0]), { db: filled.db });
console.log(`Its plain export, ms: ${peer.ms.toFixed(0)}; ${(peer.bytes / 1000).toFixed(0)} kB`);
