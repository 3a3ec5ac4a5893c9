// Whether a request takes longer as the store grows: each is timed, in turns, on a store of 100,000
// runs and on one a hundredth that size. RUNS sets the larger size, and SCALE_DIR where both stay.
import { statSync } from "node:fs";
import { join } from "node:path";
import { Daemon, ROOT } from "../support/daemon.js";
import { RUN_SAMPLES, storeOf } from "./scale-store.js";

const SMALL_RUNS = 1000;
const LARGE_RUNS = Number(process.env.RUNS ?? 100 * SMALL_RUNS);
const ROUNDS = Number(process.env.ROUNDS ?? 21);
const FOLDER = process.env.SCALE_DIR ?? join(ROOT, "build/scale");
const MOST_GROWTH = 2;

/**
 * @typedef {object} Question
 * @property {string} path Under /api/v1, or /metrics
 * @property {object} [body] Makes it a POST
 * @property {(reply: any) => number} [size] Where the larger store rightly gives a longer answer,
 *   the time is taken for each item of it
 */

/**
 * @param {Record<string, string>} filters
 * @returns {[string, Question][]}
 */
const lists = (filters) =>
  Object.entries(filters).map(([what, query]) => [
    `List ${what}`,
    { path: `/runs?limit=50&${query}` },
  ]);

/** @param {Daemon} daemon */
async function questionsFor(daemon) {
  const list = (/** @type {string} */ query) => daemon.get(`/runs?${query}`);
  const line = "project=renderer&benchmark=sponza&device=1";
  const [newest, before] = (await list(`${line}&branch=main&limit=2`)).runs;
  const [change] = (await list("branch=change-0")).runs;
  const { runs: oldest, next } = await list("pinned=true&limit=5");
  const check = { runs: [change.id], against: "main" };
  /** @type {[string, Question][]} */
  const questions = [
    ...lists({
      "the newest": "",
      "the oldest, by a cursor": `cursor=${next}`,
      "by project": "project=renderer",
      "by benchmark": "benchmark=bistro",
      "by project, benchmark and device": line,
      "by GPU": "gpu=H100",
      "by machine": "machine=rig+1",
      "by branch": "branch=change-7",
      "by commit": `commit=${oldest[0].commit.slice(0, 7)}`,
      "by title": `title=${encodeURIComponent(oldest[0].title)}`,
      "by a driver of the oldest tenth": "driver=535.54",
      "by that and a benchmark": "driver=535.54&benchmark=bistro",
      "by a variant of the oldest": "variant=prototype",
      "by a tag of the oldest": "tag=first-light",
      "by a condition of the oldest": "condition.resolution=720p",
      "by a state of the oldest": "state=minimum",
      "the pinned": "pinned=true",
      "by a status that none has": "status=recording",
      "by a host that none has": "host=laptop",
      "by a word that all have": "q=renderer",
      "by a word of the oldest tenth": "q=forward",
      "by part of a commit": `q=${oldest[0].commit.slice(9, 17)}`,
      "by a word that none has": "q=nothing",
    }),
    ["Devices", { path: "/devices" }],
    ["A benchmark across devices", { path: "/benchmark?project=renderer&benchmark=sponza" }],
    ["A run", { path: `/runs/${newest.id}` }],
    ["Compare two runs", { path: `/compare?baseline=${before.id}&candidate=${newest.id}` }],
    [
      "Compare with a commit",
      { path: `/compare?baseline=${before.commit}&candidate=${newest.id}` },
    ],
    ["Compare with a branch", { path: `/compare?baseline=main&candidate=${change.id}` }],
    ["Check with ancestors", { path: "/check", body: { ...check, ancestors: [before.commit] } }],
    ["Check against a branch", { path: "/check", body: check }],
    [
      "The list of histories, for each line",
      { path: "/histories", size: (reply) => reply.histories.length },
    ],
    [
      "A history, for each commit",
      { path: `/history?${line}&branch=main`, size: (reply) => reply.commits.length },
    ],
    ["/metrics", { path: "/metrics" }],
  ];
  return new Map(questions);
}

/**
 * @param {Daemon} daemon
 * @param {Question} question
 */
async function timeAnswer(daemon, { path, body, size }) {
  const url = daemon.url + (path === "/metrics" ? path : `/api/v1${path}`);
  const beganMs = performance.now();
  const reply = await fetch(url, body && { method: "POST", body: JSON.stringify(body) });
  const text = await reply.text();
  const ms = performance.now() - beganMs;
  if (!reply.ok) throw new Error(`${path}: ${reply.status} ${text}`);
  return size ? ms / size(JSON.parse(text)) : ms;
}

/** @param {string} db */
async function timeStart(db) {
  const beganMs = performance.now();
  const daemon = await Daemon.start({ db });
  const ms = performance.now() - beganMs;
  await daemon.stop();
  return ms;
}

/**
 * @param {string} what
 * @param {(store: number) => Promise<number>} time 0 is the small store, and 1 the large one
 */
async function report(what, time) {
  /** @type {number[][]} */
  const times = [[], []];
  for (let round = 0; round < ROUNDS; round++)
    for (const store of [0, 1]) times[store].push(await time(store));
  const [small, large] = times.map((values) => values.sort((a, b) => a - b)[ROUNDS >> 1]);
  const met = large <= MOST_GROWTH * small;
  const figures = [small, large, large / small].map((value) => value.toFixed(2).padStart(9));
  console.log(`${what.padEnd(42)}${figures.join("")}  ${met ? "met" : "MISSED"}`);
  if (!met) process.exitCode = 1;
}

const sizes = [SMALL_RUNS, LARGE_RUNS];
const stores = [await storeOf(FOLDER, SMALL_RUNS), await storeOf(FOLDER, LARGE_RUNS)];
for (const [i, db] of stores.entries()) {
  const counts = [sizes[i], sizes[i] * RUN_SAMPLES, Math.round(statSync(db).size / 1e6)];
  const [runs, samples, megabytes] = counts.map((count) => count.toLocaleString("en"));
  console.log(`${runs} runs, ${samples} samples, ${megabytes} MB`);
}
console.log(`${`Growth may be at most ${MOST_GROWTH}`.padEnd(42)} small ms large ms   growth`);
await report("Start-up", (store) => timeStart(stores[store]));

const daemons = await Promise.all(stores.map((db) => Daemon.start({ db })));
const questions = await Promise.all(daemons.map(questionsFor));
for (const what of questions[0].keys())
  await report(what, (store) => timeAnswer(daemons[store], questions[store].get(what)));
await Promise.all(daemons.map((daemon) => daemon.stop()));
