// What a backup and retention cost, and how long a live client waits for its acknowledgements
// meanwhile. RUNS sets the number of runs of two million samples.
import { statSync } from "node:fs";
import { join } from "node:path";
import { output } from "../support/cli.js";
import { Daemon, scratch, until } from "../support/daemon.js";
import { samples, series, Writer } from "../support/wire.js";
import { fill } from "./stock.js";

const RUNS = Number(process.env.RUNS ?? 50);
const RUN_SAMPLES = 2_000_000;

const megabytes = (/** @type {string} */ path) => `${(statSync(path).size / 1e6).toFixed(1)} MB`;

/**
 * @param {string} name
 * @param {Daemon} daemon
 * @param {Promise<unknown>} work
 */
async function measure(name, daemon, work) {
  const [writer, began, waits] = [new Writer(daemon.zmq), performance.now(), []];
  let running = true;
  const done = work.finally(() => (running = false));
  await writer.send(series(1, "live"));
  do {
    const sent = performance.now();
    await writer.send(samples(1, { durations: [1000] }));
    waits.push(performance.now() - sent);
  } while (running);
  await done;
  writer.close();
  waits.sort((a, b) => a - b);
  const [median, longest] = [waits[waits.length >> 1], waits[waits.length - 1]];
  console.log(
    `${name}: ${((performance.now() - began) / 1000).toFixed(1)} s; a batch waits ` +
      `${median.toFixed(1)} ms, and ${longest.toFixed(0)} ms at most`,
  );
}

let daemon = await Daemon.start();
for (let i = 0; i < RUNS; i++)
  await daemon.get(`/runs/${await fill(daemon, "samples", RUN_SAMPLES)}`);
await measure("nothing", daemon, new Promise((done) => setTimeout(done, 2000)));
const copy = join(scratch(), "backup.db");
await measure("backup", daemon, output(daemon.cli(["backup", copy])));
await daemon.stop();

const began = performance.now();
daemon = await Daemon.start({ db: copy, args: ["--keep-samples", "1s"] });
console.log(
  `starting on the backup of ${megabytes(copy)}: ${(performance.now() - began).toFixed(0)} ms`,
);
const ended = until(() => /retention/.test(daemon.output.stderr), "retention", 600_000);
await measure("dropping every sample", daemon, ended);
console.log(`left: ${megabytes(copy)}`);
await daemon.stop();
