// More slow clients than the daemon has connections, stuck at each point of a request in turn.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Daemon, until, withDaemon } from "../support/daemon.js";
import { dial, head, trickle } from "../support/stall.js";
import { runFile, times } from "./clients.js";
import { atMost, costsAtMost, note, setting } from "./figures.js";
import { finish, openFiles, peakMb, timed, whileWatched } from "./vitals.js";

const CLIENTS = setting("CLIENTS", 400);
const GRACE_MS = 6000; // the longest for which a stalled client keeps its place, and a second
const daemon = await Daemon.start();
const long = await daemon.post(runFile(500_000));
const wide = await daemon.post({
  unit: "ms",
  series: Array.from({ length: 4000 }, (_, i) => ({
    name: `${i}`.padEnd(600, "."),
    durations: [1],
  })),
});
await daemon.get(`/runs/${wide}`);
const sockets = () =>
  openFiles(daemon.child.pid).filter((path) => path.startsWith("socket:")).length;
const socketsAtRest = sockets();
const MOST_OF_A_BODY = Buffer.alloc(2 << 20);

async function stallInBatches() {
  const socket = await dial(daemon, head(daemon, "POST", "/batches", 8 << 20));
  socket.write(MOST_OF_A_BODY);
  return socket;
}

const KINDS = {
  Silent: () => dial(daemon),
  "Trickled headers": async () => trickle(await dial(daemon, "GET / HTTP/1.1\r\nX: ")),
  "Trickled uploads": async () => trickle(await dial(daemon, head(daemon, "POST", "/runs", 1e6))),
  "Stalled batches": stallInBatches,
  "Unread summaries": () => dial(daemon, head(daemon, "GET", `/runs/${wide}`)),
  "Unread exports": () => dial(daemon, head(daemon, "GET", `/runs/${long}/export?format=ndjson`)),
};

const isServed = async () =>
  (await daemon.request("GET", "/runs").catch(() => ({}))).status === 200;

async function besiege(what, stall) {
  const stalled = await times(CLIENTS, stall);
  await sleep(500);
  const shutOutMs = await timed(() => until(isServed));
  costsAtMost(`${what}: until others are served, ms`, shutOutMs, 2 * GRACE_MS);
  await sleep(GRACE_MS);
  await whileWatched(daemon, what, () => times(10, () => daemon.post(runFile(1000))));
  note(`${what}: peak memory so far, MB`, peakMb(daemon.child.pid));
  for (const socket of stalled) socket.destroy();
  await until(() => sockets() <= socketsAtRest, "the daemon to close their connections");
}

/** On a daemon of its own, where no newcomer needs its place. */
async function stallAlone(quiet) {
  const socket = await dial(quiet, head(quiet, "POST", "/runs", 1e6));
  return timed(() => once(socket.resume(), "close"));
}

note("Clients", CLIENTS);
const aloneMs = withDaemon(stallAlone);
for (const [what, stall] of Object.entries(KINDS)) await besiege(what, stall);
atMost("A lone stalled upload is dropped after, s", (await aloneMs) / 1000, 70);
await finish(daemon);
