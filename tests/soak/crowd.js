// CLIENTS at once, of each kind in turn, and each as demanding as the limits allow.
import { lockedRun } from "../support/cli.js";
import { Daemon } from "../support/daemon.js";
import { readReplies, Writer } from "../support/wire.js";
import { BulkRun, countSamples, expect, runFile, times } from "./clients.js";
import { atMost, note, setting } from "./figures.js";
import { finish, peakMb, whileWatched } from "./vitals.js";

const CLIENTS = setting("CLIENTS", 100);
const RECORDS_IN_A_FULL_BATCH = 20;
const daemon = await Daemon.start({ args: ["--client-timeout", "3600"] });
let miscounted = 0;

async function checkCount(run, batches) {
  miscounted += (await countSamples(daemon, run.id)) !== batches * run.size;
}

/** Nearly 1 MiB six times before any reply is read. Repeats queue like new batches, at less cost. */
async function flood() {
  const run = new BulkRun("zmq", RECORDS_IN_A_FULL_BATCH);
  const { socket } = new Writer(daemon.zmq, { socket: { receiveTimeout: 600_000 } });
  const batches = [run.numbered(1), ...Array(5).fill(run.numbered(2))];
  for (const batch of batches) await socket.send(batch);
  for (let left = batches.length; left > 0; left--) await socket.receive();
  socket.close();
  await checkCount(run, 2);
}

/** Nearly 8 MiB: the same batch eight times, of which one must be stored. */
async function postBatches() {
  const run = new BulkRun("http", RECORDS_IN_A_FULL_BATCH);
  const body = Buffer.concat(Array(8).fill(run.numbered(1)));
  const { bytes } = await expect(200, daemon, "POST", "/batches", { body });
  miscounted += readReplies(bytes).some(({ status }) => status !== "stored");
  await checkCount(run, 1);
}

const UPLOAD = JSON.stringify(runFile(50_000));
const uploads = [];

async function upload() {
  uploads.push(await daemon.post(UPLOAD));
  miscounted += (await countSamples(daemon, uploads.at(-1))) !== 50_000;
}

async function read(i) {
  await daemon.get(`/compare?baseline=${uploads[i]}&candidate=${uploads[(i + 1) % CLIENTS]}`);
  for (const part of ["chart", "export", "export?format=csv"])
    await expect(200, daemon, "GET", `/runs/${uploads[i]}/${part}`);
}

/** The JSON that takes most memory for its size. */
const COSTLY_JSON = `[${Array(85_000).fill("{}")}]`;
const sendCostlyJson = () => expect(400, daemon, "POST", "/check", { body: COSTLY_JSON });

await daemon.post(lockedRun(4));
note("Clients", CLIENTS);
for (const [what, client] of Object.entries({
  "Costly JSON": sendCostlyJson,
  Uploads: upload,
  "Posted batches": postBatches,
  ZeroMQ: flood,
  "Comparisons and exports": read,
})) {
  await whileWatched(daemon, what, () => times(CLIENTS, client));
  note(`${what}: peak memory so far, MB`, peakMb(daemon.child.pid));
}
atMost("Runs with too many or too few samples", miscounted, 0);
await finish(daemon);
