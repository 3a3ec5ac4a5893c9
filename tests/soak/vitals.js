// What a daemon holds and how it answers, seen from outside. Linux only.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { Worker } from "node:worker_threads";
import { until } from "../support/daemon.js";
import {
  atMost,
  costsAtMost,
  MB,
  MEMORY_LIMIT_MB,
  note,
  quantile,
  RESPONSIVE_MS,
} from "./figures.js";

/** Threads, descriptors and children come and go while they are read. */
export function unlessGone(read, otherwise) {
  try {
    return read();
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return otherwise;
    throw error;
  }
}

function statusOf(pid, key) {
  const status = unlessGone(() => readFileSync(`/proc/${pid}/status`, "utf8"), "");
  return Number(status.match(new RegExp(`^${key}:\\s*(\\d+)`, "m"))?.[1]);
}

export const privateMb = (pid) => (statusOf(pid, "RssAnon") * 1024) / MB;
export const peakMb = (pid) => (statusOf(pid, "VmHWM") * 1024) / MB;
export const threads = (pid) => statusOf(pid, "Threads");
export const fileMb = (path) => unlessGone(() => statSync(path).size, 0) / MB;

export function openFiles(pid) {
  const target = (fd) => unlessGone(() => [readlinkSync(`/proc/${pid}/fd/${fd}`)], []);
  return readdirSync(`/proc/${pid}/fd`).flatMap(target);
}

export function children(pid) {
  const of = (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g);
  return readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => unlessGone(() => of(task)) ?? [])
    .map(Number);
}

/** Files beside the database that are not its own, and spool files that are still open. */
export function spoolFiles({ db, child }) {
  const named = readdirSync(dirname(db)).filter((name) => !/\.db(-wal|-shm|\.lock)?$/.test(name));
  return [...named, ...openFiles(child.pid).filter((path) => path.includes(".spool"))];
}

const query = (db, sql) => execFileSync("sqlite3", [db, sql], { encoding: "utf8" });

/** Each gives the rows in which what is derived differs from its source. */
const FILED = "run, at_ns, line, commit_key, terms";
const MISMATCHES = [
  `SELECT ${FILED} FROM catalog_source EXCEPT SELECT ${FILED} FROM catalog`,
  "SELECT run FROM catalog EXCEPT SELECT run FROM catalog_source",
  "SELECT value, at_ns, run FROM catalog, json_each(terms) EXCEPT SELECT * FROM facets",
  `SELECT uid FROM runs WHERE sample_count != (SELECT total(chunks.sample_count)
    FROM series JOIN chunks ON chunks.series = series.id WHERE run = runs.id)`,
];

export const isIntact = (db) =>
  query(db, ["PRAGMA integrity_check", "PRAGMA foreign_key_check", ...MISMATCHES].join(";")) ===
  "ok\n";

/** No request shows these. */
const hiddenRuns = (db) =>
  Number(query(db, "SELECT count(*) FROM runs WHERE status = 'importing'"));

/** TSan goes on after a report, and a daemon that is killed has no status to tell of it. */
export async function kill({ child, finished }) {
  child.kill("SIGKILL");
  const { signal, stderr } = await finished;
  assert.doesNotMatch(stderr, /Sanitizer/);
  assert.equal(signal, "SIGKILL", stderr);
}

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Runs `work` while a user lists runs ten times a second, and judges how long that user waits. */
export async function whileWatched(daemon, what, work) {
  const url = `${daemon.url}/api/v1/runs?limit=10`;
  const user = new Worker(new URL("bystander.js", import.meta.url), { workerData: url });
  await once(user, "message");
  const [result, [waits]] = await Promise.all([
    work().finally(() => user.postMessage("stop")),
    once(user, "message"),
  ]);
  note(`${what}: median wait for a list, ms`, quantile(waits, 0.5));
  costsAtMost(`${what}: longest wait for a list, ms`, quantile(waits, 1), RESPONSIVE_MS);
  return result;
}

/** The end of every scenario. Stopping is what makes a sanitizer report. */
export async function finish(daemon) {
  const { pid } = daemon.child;
  const left = () => spoolFiles(daemon).length + children(pid).length;
  await until(() => left() === 0, "a tidy daemon", 5000).catch(() => {}); // judged on the next line
  atMost("Spool files and importers left behind", left(), 0);
  costsAtMost("Peak memory, MB", peakMb(pid), MEMORY_LIMIT_MB);
  await daemon.stop();
  atMost("Unfinished imports left in the database", hiddenRuns(daemon.db), 0);
  atMost("Failures of integrity_check", Number(!isIntact(daemon.db)), 0);
}
