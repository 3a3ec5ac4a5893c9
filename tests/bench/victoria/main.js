// Speed, memory, disk and delay beside VictoriaMetrics, on the same recorded samples.
// SAMPLES and ROUNDS shorten it. docs/performance.md has the method.
import { execFileSync } from "node:child_process";
import { closeSync, fsyncSync, openSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BUILD, Daemon, run, scratch, withDaemon } from "../../support/daemon.js";
import { recorded } from "../stock.js";
import { Peer } from "./peer.js";
import { cpuSeconds, diskBytes, megabytes, wakeUps } from "./usage.js";
import { libraryWaitMs, overlayWaitMs } from "./waits.js";

const PASSES = 5;
const LIVE_FRAMES = 6; // a tenth of a second at 60 frames a second
const FULL_FRAMES = 16_384;
const LINE_FRAMES = 1000; // the peer takes longer lines more slowly

/** @param {number} samples @param {number} step */
const roundUp = (samples, step) => Math.ceil(samples / step) * step;
const SAMPLES = roundUp(Number(process.env.SAMPLES ?? 20e6), PASSES);
const FILE_SAMPLES = roundUp(SAMPLES / 2, PASSES);
const LIVE_SAMPLES = roundUp(SAMPLES / 20, PASSES * LIVE_FRAMES);
const ROUNDS = Number(process.env.ROUNDS ?? 3);
const SETTLE_MS = 15_000;
const IDLE_MS = 10_000;
const PEER_WAITS = 4;
const EMPTY_BYTES = diskBytes(dirname(await withDaemon(({ db }) => db)));

/** @typedef {{rate: number, cpuNs: number, peakMb: number, bytes?: number}} Trial */

/** @param {string} form @param {number} samples @param {number} frames */
function prepare(form, samples, frames) {
  const path = join(scratch(), form);
  const file = openSync(path, "w");
  const options = { input: recorded, stdio: ["pipe", file, "inherit"] };
  execFileSync(join(BUILD, "tests/bench/prepare"), [form, `${samples}`, `${frames}`], options);
  fsyncSync(file); // or the first server to sync would wait for this
  closeSync(file);
  return path;
}

/** Gives the run's id and the seconds. @param {string} program @param {string[]} args */
async function produce(program, ...args) {
  const { status, stdout, stderr } = await run(`tests/bench/${program}`, args, { input: recorded });
  if (status !== 0) throw new Error(`${program}: ${stderr}`);
  const [id, ns] = stdout.split(" ");
  return { id, seconds: Number(ns) / 1e9 };
}

/** @param {string} url @param {string} path */
function upload(url, path) {
  const args = ["-sSf", "--noproxy", "*", "-X", "POST", "-H", "Expect:", "-T", path, url];
  const beganMs = performance.now();
  const reply = execFileSync("curl", args, { encoding: "utf8" });
  return { id: reply && JSON.parse(reply).id, seconds: (performance.now() - beganMs) / 1000 };
}

/** @param {number} pid @param {number} samples @param {number} seconds @returns {Trial} */
function measure(pid, samples, seconds) {
  const cpuNs = (1e9 * cpuSeconds(pid)) / samples;
  return { rate: samples / seconds / 1e6, cpuNs, peakMb: megabytes(pid, "VmHWM") };
}

/**
 * @param {number} samples
 * @param {(daemon: Daemon) => {id: string, seconds: number} | Promise<{id: string, seconds: number}>} load
 */
async function tryOurs(samples, load) {
  const daemon = await Daemon.start();
  const { id, seconds } = await load(daemon);
  const trial = measure(daemon.child.pid, samples, seconds);
  const stored = (await daemon.get(`/runs/${id}/head`)).samples;
  if (stored !== samples) throw new Error(`the run holds ${stored} of ${samples} samples`);
  await daemon.stop();
  return { ...trial, bytes: (diskBytes(dirname(daemon.db)) - EMPTY_BYTES) / samples };
}

/** @param {number} samples @param {(peer: Peer) => number | Promise<number>} load Gives seconds. */
async function tryPeer(samples, load) {
  const peer = await Peer.start();
  const trial = measure(peer.child.pid, samples, await load(peer));
  await peer.flush(samples);
  await peer.compact();
  return { ...trial, bytes: (await peer.stop()) / samples };
}

/** @param {string} path Gives the lines of each live batch. */
function liveBodies(path) {
  return readFileSync(path, "utf8").match(new RegExp(`(.*\n){${PASSES}}`, "g"));
}

/** @param {Peer} peer @param {string} path */
const importLines = (peer, path) => upload(`${peer.url}/api/v1/import`, path).seconds;

/** In turns, so that a drift in the machine's speed falls on all alike. */
async function measureLoads(files) {
  const bodies = liveBodies(files.liveLines);
  /** @type {Record<string, () => Promise<Trial>>} */
  const loads = {
    full: () => tryOurs(SAMPLES, ({ zmq }) => produce("send", zmq, files.full)),
    library: () => tryOurs(SAMPLES, ({ zmq }) => produce("replay", zmq, `${SAMPLES}`)),
    peer: () => tryPeer(SAMPLES, (peer) => importLines(peer, files.lines)),
    file: () => tryOurs(FILE_SAMPLES, ({ url }) => upload(`${url}/api/v1/runs`, files.run)),
    live: () => tryOurs(LIVE_SAMPLES, ({ zmq }) => produce("send", zmq, files.live)),
    peerLive: () => tryPeer(LIVE_SAMPLES, (peer) => peer.postEach(bodies)),
  };
  const trials = Object.fromEntries(Object.keys(loads).map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++)
    for (const [name, load] of Object.entries(loads)) trials[name].push(await load());
  return Object.fromEntries(Object.entries(trials).map(([name, all]) => [name, sumUp(all)]));
}

/** The median of each figure, but the highest peak. @param {Trial[]} trials */
function sumUp(trials) {
  const sorted = (/** @type {string} */ key) => trials.map((one) => one[key]).sort((a, b) => a - b);
  const [rate, cpuNs, bytes] = ["rate", "cpuNs", "bytes"].map(
    (key) => sorted(key)[trials.length >> 1],
  );
  return { rate, cpuNs, bytes, peakMb: sorted("peakMb").pop() };
}

/** @param {number} pid */
async function watchIdle(pid) {
  const [cpuBefore, wakeUpsBefore] = [cpuSeconds(pid), wakeUps(pid)];
  await sleep(IDLE_MS);
  return {
    residentMb: megabytes(pid, "VmRSS"),
    cpuPercent: (100_000 * (cpuSeconds(pid) - cpuBefore)) / IDLE_MS,
    wakeUpRate: (1000 * (wakeUps(pid) - wakeUpsBefore)) / IDLE_MS,
  };
}

/** A new daemon, one that has stored and summarised a large run, and a peer that has stored it. */
async function measureIdle(files) {
  const servers = [await Daemon.start(), await Daemon.start(), await Peer.start()];
  const [, worked, peer] = servers;
  importLines(peer, files.lines);
  await peer.flush(SAMPLES);
  const { id } = await produce("send", worked.zmq, files.full);
  await worked.get(`/runs/${id}`);
  await sleep(SETTLE_MS);
  const [fresh, ours, peers] = await Promise.all(servers.map(({ child }) => watchIdle(child.pid)));
  const summaryMb = megabytes(worked.child.pid, "VmHWM");
  for (const server of servers) await server.stop();
  return { fresh, ours, peers, summaryMb };
}

async function peerWaitMs() {
  const peer = await Peer.start();
  const waitsMs = [];
  for (let serial = 0; serial <= PEER_WAITS; serial++)
    waitsMs.push(await peer.measureWaitMs(serial));
  await peer.stop();
  return Math.max(...waitsMs.slice(1)); // the first also waits for the index
}

/**
 * @param {string} what
 * @param {number} ours
 * @param {number} [peer]
 * @param {{least?: number, most?: number}} target
 */
function report(what, ours, peer, { least, most } = {}) {
  const cell = (/** @type {number} */ value) =>
    `${value?.toFixed(value < 100 ? 2 : 0) ?? ""}`.padStart(10);
  const missed = ours < least || ours > most || Number.isNaN(ours);
  const bound = least === undefined ? `at most ${most}` : `at least ${least.toFixed(2)}`;
  const outcome = (least ?? most) === undefined ? "" : `  ${bound}: ${missed ? "MISSED" : "met"}`;
  console.log(`  ${what.padEnd(42)}${cell(ours)}${cell(peer)}${outcome}`);
  if (missed) process.exitCode = 1;
}

function reportLoads({ full, library, peer, file, live, peerLive }) {
  const rows = [
    ["full batches", full, peer, 5],
    ["through the library", library, peer, 5],
    ["POST /runs", file, peer, 1],
    [`live batches of ${PASSES * LIVE_FRAMES}`, live, peerLive],
  ];
  console.log("Million samples a second");
  for (const [what, ours, theirs, times] of rows) {
    const label = `${what} (${(ours.rate / theirs.rate).toFixed(1)} times)`;
    report(label, ours.rate, theirs.rate, { least: times && times * theirs.rate });
  }
  console.log("The server's CPU for a sample, ns");
  for (const [what, ours, theirs] of rows) report(what, ours.cpuNs, theirs.cpuNs);
  console.log("The server's peak memory, MB");
  for (const [what, ours, theirs] of rows) report(what, ours.peakMb, theirs.peakMb, { most: 64 });
  console.log("Bytes a sample on disk");
  for (const [what, ours, theirs] of rows) report(what, ours.bytes, theirs.bytes, { most: 3 });
}

function reportIdle({ fresh, ours, peers, summaryMb }) {
  console.log("Idle");
  report("MB, when new", fresh.residentMb, undefined, { most: 15 });
  report("MB, after a large run", ours.residentMb, peers.residentMb, { most: 15 });
  report("  at the peak, while summarising it", summaryMb);
  report("% of a core", Math.max(fresh.cpuPercent, ours.cpuPercent), peers.cpuPercent, { most: 0 });
  report("wake-ups a second", Math.max(fresh.wakeUpRate, ours.wakeUpRate), peers.wakeUpRate, {
    most: 1,
  });
}

const files = {
  full: prepare("batches", SAMPLES, FULL_FRAMES),
  lines: prepare("lines", SAMPLES, LINE_FRAMES),
  run: prepare("run", FILE_SAMPLES, 0),
  live: prepare("batches", LIVE_SAMPLES, LIVE_FRAMES),
  liveLines: prepare("lines", LIVE_SAMPLES, LIVE_FRAMES),
};
console.log(`${`${SAMPLES} samples`.padEnd(44)}  samegear  Victoria`);
reportLoads(await measureLoads(files));
reportIdle(await measureIdle(files));
console.log("Longest wait until a sample shows, ms");
report("from the library", await withDaemon(libraryWaitMs), await peerWaitMs(), { most: 250 });
await withDaemon(async (daemon) => {
  report("from the overlay, with eager", await overlayWaitMs(daemon, true), undefined, {
    most: 250,
  });
  const byDefaultMs = await overlayWaitMs(daemon, false);
  report("  and by default, which spares the page", byDefaultMs);
});
