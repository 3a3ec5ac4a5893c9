// Importers that are killed in mid-file, and small uploads that unpack to 20 GiB.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { Daemon, until } from "../support/daemon.js";
import { expect, runFile } from "./clients.js";
import { atLeast, atMost, between, MB, note, setting } from "./figures.js";
import { children, fileMb, finish, peakMb, timed, unlessGone, whileWatched } from "./vitals.js";

const KILLS = setting("KILLS", 20);
const daemon = await Daemon.start();
const { pid } = daemon.child;
const LARGE = JSON.stringify(runFile(2_000_000));
const counts = { killed: 0, stored: 0 };

/** Resolves once the importer runs. The reply is wrapped, so that it is not awaited too. */
async function startImport() {
  const posted = daemon.request("POST", "/runs", { body: LARGE });
  await until(() => children(pid).length > 0, "an importer");
  return { posted };
}

async function killOne(withinMs) {
  const { posted } = await startImport();
  await sleep(between(0, withinMs));
  for (const importer of children(pid)) unlessGone(() => process.kill(importer, "SIGKILL"));
  const { status, json } = await posted;
  if (status !== 201) assert.match(json.error.message, /ended by signal 9; nothing was stored/);
  counts[status === 201 ? "stored" : "killed"]++;
}

/** Members of a gzip file follow one another, so a huge one is quick to make. */
function bomb(opening, filling) {
  const member = gzipSync(Buffer.alloc(16 << 20, filling));
  return Buffer.concat([gzipSync(opening), ...Array(1280).fill(member)]);
}

const RUN = '{"unit": "ns", "series": [{"name": "a", "durations": [';
/** The quickest first. */
const BOMBS = {
  Zeros: { body: bomb("", 0), status: 400 },
  "One string": { body: bomb('{"unit": "ns", "title": "', "x"), status: 413 },
  Nesting: { body: bomb('{"traceEvents": [{"args": ', "["), status: 413 },
  "Samples in JSON": { body: bomb(RUN, "1,"), status: 413 },
  "Samples in CSV": { body: bomb("a_ns\n", "1\n"), status: 413 },
  Spaces: { body: bomb(RUN, " "), status: 413 },
};

async function setOff(what, { body, status }) {
  let importerMb = 0;
  const watch = setInterval(() => {
    for (const importer of children(pid)) importerMb = Math.max(importerMb, peakMb(importer) || 0);
  }, 50);
  const post = () => expect(status, daemon, "POST", "/runs", { body });
  const ms = await whileWatched(daemon, what, () => timed(post));
  clearInterval(watch);
  note(`${what}: ${Math.round(body.length / MB)} MB refused after, s`, ms / 1000);
  note(`${what}: the importer's memory, MB`, importerMb);
}

const { posted } = await startImport();
const importMs = await timed(async () => assert.equal((await posted).status, 201));
counts.stored++;
for (let kill = 0; kill < KILLS; kill++) await killOne(Math.ceil(importMs * 0.7));
atLeast("Importers killed before they had finished", counts.killed, 1);
const bombs = Object.entries(BOMBS).slice(0, setting("BOMBS", Infinity));
for (const [what, upload] of bombs) await setOff(what, upload);

const { runs } = await daemon.get("/runs?limit=1000");
atMost("Runs too many or too few", Math.abs(runs.length - counts.stored), 0);
await finish(daemon);
atMost("Database for each stored run, MB", fileMb(daemon.db) / counts.stored, 8);
