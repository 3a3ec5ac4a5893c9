// How fast the daemon stores samples, in how much memory and on how much disk, beside a row for
// each sample in SQLite. Also how long a live sample takes to show.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Daemon, run, scratch, withDaemon } from "../support/daemon.js";
import { countSamples, Recorder } from "../support/recorder.js";
import { recorded } from "./stock.js";

const SAMPLES = 20_000_000;
const PEER_SAMPLES = 2_000_000;
const REPEATS = 3;
const LIVE_SAMPLES = 40;

/**
 * Runs a program on the recorded samples, and gives the words that it printed.
 * @param {string} program
 * @param {string} destination
 * @param {number} samples
 */
async function replay(program, destination, samples) {
  const args = [destination, String(samples)];
  const result = await run(`tests/bench/${program}`, args, { input: recorded });
  if (result.status !== 0) throw new Error(`${program}: ${result.stderr}`);
  return result.stdout.trim().split(" ");
}

/** @param {string} db The database counts with every file beside it. */
function diskBytes(db) {
  const folder = dirname(db);
  return readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
}

/** @param {number} pid Only Linux keeps the peak; elsewhere this is the present size. */
function peakBytes(pid) {
  const kibibytes =
    process.platform === "linux"
      ? readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1]
      : execFileSync("ps", ["-o", "rss=", "-p", String(pid)]);
  return Number(kibibytes) * 1024;
}

async function measureDaemon() {
  const daemon = await Daemon.start();
  const [id, ns] = await replay("replay", daemon.zmq, SAMPLES);
  const memoryBytes = peakBytes(daemon.child.pid);
  /** @type {{series: {count: number}[]}} */
  const { series } = await daemon.get(`/runs/${id}`);
  const stored = series.reduce((sum, { count }) => sum + count, 0);
  if (stored !== SAMPLES) throw new Error(`the run holds ${stored} of ${SAMPLES} samples`);
  const summaryBytes = peakBytes(daemon.child.pid);
  await daemon.stop();
  const bytes = diskBytes(daemon.db) / SAMPLES;
  return { rate: (SAMPLES * 1e9) / Number(ns), bytes, memoryBytes, summaryBytes };
}

async function measurePeer() {
  const db = join(scratch(), "rows.db");
  const [ns] = await replay("rows", db, PEER_SAMPLES);
  return { rate: (PEER_SAMPLES * 1e9) / Number(ns), bytes: diskBytes(db) / PEER_SAMPLES };
}

/** @param {Daemon} daemon */
async function measureDelayMs(daemon) {
  const recorder = await Recorder.start(daemon.zmq);
  let longestMs = 0;
  for (let total = 1; total <= LIVE_SAMPLES; total++) {
    const beganMs = performance.now();
    await recorder.ask("record 1");
    while ((await countSamples(daemon, recorder.id)) < total) {
      if (performance.now() - beganMs > 10_000) throw new Error("a live sample never showed");
      await sleep(2);
    }
    longestMs = Math.max(longestMs, performance.now() - beganMs);
  }
  await recorder.close();
  return longestMs;
}

/** @param {number[]} values */
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/**
 * @param {string} what
 * @param {number} value
 * @param {"least" | "most"} bound
 * @param {number} target
 * @param {number} [peer]
 */
function report(what, value, bound, target, peer) {
  const met = bound === "least" ? value >= target : value <= target;
  const beside = peer === undefined ? "" : `; a row for each sample ${peer.toPrecision(3)}`;
  const outcome = `at ${bound} ${target}: ${met ? "met" : "MISSED"}`;
  console.log(`${what}: ${value.toPrecision(3)} (${outcome})${beside}`);
  if (!met) process.exitCode = 1;
}

const ours = [];
const peers = [];
for (let i = 0; i < REPEATS; i++) {
  ours.push(await measureDaemon());
  peers.push(await measurePeer());
}
const [rate, peerRate] = [ours, peers].map((all) => median(all.map((one) => one.rate)) / 1e6);
const [bytes, peerBytes] = [ours, peers].map((all) => median(all.map((one) => one.bytes)));
const memoryMb = Math.max(...ours.map((one) => one.memoryBytes)) / 1e6;
const summaryMb = Math.max(...ours.map((one) => one.summaryBytes)) / 1e6;

report("Million samples a second, acknowledged", rate, "least", 5, peerRate);
report("Bytes a sample on disk", bytes, "most", 4, peerBytes);
report("The daemon's peak memory while ingesting, MB", memoryMb, "most", 64);
console.log(`  and once it has summarised that run, MB: ${summaryMb.toFixed(0)}`);
report("Longest wait for a live sample, ms", await withDaemon(measureDelayMs), "most", 250);
