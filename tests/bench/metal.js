// The CPU time that the Metal hook adds, beside the same program without it, on the mock.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { run, withDaemon } from "../support/daemon.js";
import { hooked } from "../support/metal.js";

const ROUNDS = 9;
const BUFFERS = 10_000;
const PASSES = 8;

// An encoder's cost is what it adds to an empty buffer.
const LOADS = [
  { name: "command buffer", passes: [0, 0], series: 1, targetNs: 2000 },
  { name: "compute encoder", passes: [PASSES, 0], series: 1 + PASSES, targetNs: 1000 },
  { name: "render encoder", passes: [0, PASSES], series: 1 + 3 * PASSES, targetNs: 1000 },
];

/** @param {number[]} values */
const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

/** Nanoseconds for each buffer: {thread, process}. */
async function time({ passes }, env) {
  const args = [BUFFERS, ...passes].map(String);
  const { status, stdout, stderr } = await run("tests/bench/metal", args, { env });
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

/** A hook that dropped its samples would look cheap, so all must have arrived. */
async function timeHooked(daemon, load) {
  const id = randomBytes(8).toString("hex");
  const result = await time(load, hooked(daemon.zmq, { SAMEGEAR_RUN: id }));
  const timed = (await daemon.get(`/runs/${id}`)).series.filter(({ kind }) => kind !== "compile");
  assert.deepEqual(
    timed.map(({ count }) => count),
    Array(load.series).fill(result.committed),
  );
  return result;
}

async function measure(daemon) {
  const rounds = [];
  for (let i = 0; i < ROUNDS; i++) {
    const round = [];
    for (const load of LOADS)
      round.push({ plain: await time(load), hooked: await timeHooked(daemon, load) });
    rounds.push(round);
  }
  return rounds;
}

function report(rounds, index) {
  const { name, targetNs } = LOADS[index];
  const each = (round, side, clock) => {
    const [empty, full] = [round[0][side][clock], round[index][side][clock]];
    return index === 0 ? empty : (full - empty) / PASSES;
  };
  const typical = (side) => median(rounds.map((round) => each(round, side, "process")));
  const added = (clock) =>
    median(rounds.map((round) => each(round, "hooked", clock) - each(round, "plain", clock)));
  const figures = [typical("plain"), typical("hooked"), added("process"), added("thread")];
  const met = added("process") <= targetNs;
  if (!met) process.exitCode = 1;
  console.log(row(name, [...figures.map(Math.round), targetNs, met ? "met" : "MISSED"]));
}

const row = (name, cells) =>
  name.padEnd(16) + cells.map((cell) => String(cell).padStart(14)).join("");

const rounds = await withDaemon(measure);
console.log(`Metal hook: CPU ns on all threads, median of ${ROUNDS} rounds, without probes`);
console.log(row("", ["no hook", "hook", "added", "app's thread", "target"]));
for (const index of LOADS.keys()) report(rounds, index);
