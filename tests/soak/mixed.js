// Everything at once for MINUTES, on a store whose oldest runs are deleted as new ones arrive.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { lockedRun } from "../support/cli.js";
import { Daemon, until } from "../support/daemon.js";
import { commitFields, commitId } from "../support/history.js";
import { dial, head } from "../support/stall.js";
import { countSamples, expect, LiveRun, overHttp, overZmq, runFile } from "./clients.js";
import { atMost, between, costsAtMost, note, quantile, setting } from "./figures.js";
import { fileMb, finish, openFiles, privateMb, threads } from "./vitals.js";

const MINUTES = setting("MINUTES", 20);
const KEPT_RUNS = 40;
const RESTING_MB = 15;
const daemon = await Daemon.start({ args: ["--client-timeout", "5"] });
const deadline = Date.now() + MINUTES * 60_000;
const counts = { requests: 0, samples: 0, runs: 0 };
const kept = { live: [], commits: [], large: [] };
let commit = 0;

function ask(status, method, path, options) {
  counts.requests++;
  return expect(status, daemon, method, path, options);
}

async function keep(list, id, most = KEPT_RUNS) {
  counts.runs++;
  list.push(id);
  if (list.length > most) await ask(204, "DELETE", `/runs/${list.shift()}`);
}

/** Every fourth client vanishes before its run has ended. */
async function record(exchange) {
  const run = new LiveRun("live", between(100, 3000), 40);
  const last = between(1, 4) === 1 ? 20 : run.length;
  for (; run.sequence < last; await sleep(25)) {
    await run.mustAdvance(exchange);
    if (run.sequence % 10 === 0) await ask(200, "GET", `/runs/${run.id}`);
  }
  assert.equal(await countSamples(daemon, run.id), run.size * last);
  counts.samples += run.size * last;
  await keep(kept.live, run.id);
}

const costMs = (number) => (number % 20 < 10 ? 4 : 4.4);

async function postCommit() {
  const query = new URLSearchParams({ benchmark: "ci", ...commitFields(commit) });
  const headers = { "Idempotency-Key": `commit ${commit}` };
  const body = lockedRun(costMs(commit++));
  body.series[0].starts = body.series[0].durations.map((_, frame) => frame * 16);
  const { id } = (await ask(201, "POST", `/runs?${query}`, { body, headers })).json;
  await ask(201, "POST", `/runs?${query}`, { body, headers });
  await keep(kept.commits, id);
}

async function gate() {
  await postCommit();
  const [id, newest] = [kept.commits.at(-1), commitId(commit - 1)];
  const body = { runs: [id], against: "main", ancestors: [commitId(commit - 2)] };
  const { against, verdict } = (await ask(200, "POST", "/check", { body })).json;
  const change = Math.sign(costMs(commit - 1) - costMs(commit - 2));
  assert.equal(against.commit, commitId(commit - 2));
  assert.equal(verdict, ["faster", "same", "slower"][change + 1]);
  await ask(200, "PATCH", `/runs/${id}`, { body: { notes: `checked at ${newest}` } });
  await ask(200, "GET", "/history?benchmark=ci");
}

const LARGE_SAMPLES = 200_000;
const LARGE = gzipSync(JSON.stringify(runFile(LARGE_SAMPLES)));

async function postLarge() {
  const { id } = (await ask(201, "POST", "/runs?benchmark=large", { body: LARGE })).json;
  counts.samples += LARGE_SAMPLES;
  await ask(200, "GET", `/runs/${id}/chart`);
  const before = kept.large.at(-1);
  if (before) await ask(200, "GET", `/compare?baseline=${before}&candidate=${id}`);
  await keep(kept.large, id, 4);
}

async function browse() {
  const [before, id] = kept.commits.slice(-2);
  const pair = `baseline=${before}&candidate=${id}`;
  const paths = [
    ...["/runs", "/runs?q=live", "/devices", "/histories", "/benchmark?benchmark=ci"],
    ...["", "/chart", "/distribution", "/timeline"].map((part) => `/runs/${id}${part}`),
    ...["run", "chrome", "csv", "ndjson"].map((format) => `/runs/${id}/export?format=${format}`),
    ...["json", "markdown", "html", "junit"].map((format) => `/compare?${pair}&format=${format}`),
    ...[`/compare/chart?${pair}`, "/select?selector=main&benchmark=ci"],
    ...["/", "/metrics", "/overlay.js"].map((path) => daemon.url + path),
  ];
  for (const path of paths) await ask(200, "GET", path);
}

async function misbehave() {
  await ask(400, "POST", "/runs", { body: '{"unit": "ms", "series": [{"name": "cut", "dur' });
  await ask(400, "POST", "/batches", { body: "not a batch" });
  await ask(404, "GET", "/runs/0123456789abcdef");
  (await dial(daemon, head(daemon, "POST", "/runs", 99))).end("{").resume();
}

const VITALS = [
  { what: "Memory, MB", read: privateMb, slack: 8, judge: costsAtMost },
  { what: "Open files", read: (pid) => openFiles(pid).length, slack: 4, judge: atMost },
  { what: "Threads", read: threads, slack: 3, judge: atMost },
  { what: "WAL, MB", read: () => fileMb(`${daemon.db}-wal`), slack: 4, judge: atMost },
].map((vital) => ({ ...vital, values: [] }));

function measure() {
  for (const { read, values } of VITALS) values.push(read(daemon.child.pid));
}

/** Caches fill during the first quarter. So the last quarter is held to the second. */
function judgeFlatness({ what, values, slack, judge }) {
  const quarter = (n) => values.slice(((n - 1) * values.length) / 4, (n * values.length) / 4);
  const [early, late] = [2, 4].map((n) => quantile(quarter(n), 0.5));
  note(`${what}: median of the second quarter`, early);
  judge(`${what}: median of the last quarter`, late, early * 1.1 + slack);
  note(`${what}: highest`, quantile(values, 1));
}

/** Under load the caches would hide a slow leak. They are emptied within 90 s. */
async function judgeRest() {
  const atRest = () => privateMb(daemon.child.pid);
  if (!process.env.SANITIZE)
    await until(() => atRest() <= RESTING_MB, "rest", 100_000).catch(() => {}); // judged next
  costsAtMost("Memory, MB: at rest afterwards", atRest(), RESTING_MB);
}

async function repeat(work, pauseMs) {
  for (; Date.now() < deadline; await sleep(pauseMs)) await work();
}

await postCommit();
await postCommit();
await Promise.all([
  repeat(() => overZmq(daemon, record), 0),
  repeat(() => overZmq(daemon, record), 0),
  repeat(() => record(overHttp(daemon)), 0),
  repeat(gate, 500),
  repeat(postLarge, 2000),
  repeat(browse, 200),
  repeat(misbehave, 500),
  repeat(measure, 250),
]);
note("Minutes", MINUTES);
for (const [what, count] of Object.entries(counts)) note(`Load: ${what}`, count);
VITALS.forEach(judgeFlatness);
await judgeRest();
note("Database at the end, MB", fileMb(daemon.db));
await finish(daemon);
