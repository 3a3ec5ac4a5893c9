// Builds and runs the tests for `make test`, from the project's root.
// usage: main.js [--jobs N] [FILE_OR_FOLDER...]
import { existsSync, readdirSync, statSync } from "node:fs";
import { constants } from "node:os";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { make, PLAIN, sanitizedBuild } from "./builds.js";
import { runProgram } from "./program.js";

/**
 * @typedef {import("./builds.js").Build} Build
 * @typedef {{source: string, build: Build, daemon?: Build}} Job `daemon` if it is of another build
 * @typedef {{passed: number, failed: number, skipped: number}} Totals
 */

const TIMEOUT_S = Number(process.env.TEST_TIMEOUT_S ?? 120);
const REPORTER = new URL("reporter.js", import.meta.url).href;

const UNIT = /^tests\/unit\/[^/]+\/[^/]+_test\.c$/;
const END_TO_END = /^tests\/e2e\/[^/]+\.test\.js$/;
const BROWSER = /^tests\/browser\/[^/]+\.test\.js$/;
const THREADED = /^tests\/unit\/lib(rary)?\//;
const SIMULATION = /^tests\/unit\/[^/]+\/(coverage|sequential|\w+_simulation)_test\.c$/;
const INSTALLING = /^tests\/e2e\/(install|packages|completions)\.test\.js$/;
const HOOKED = /^tests\/e2e\/metal(-swap)?\.test\.js$/;

/**
 * @param {string} path
 * @returns {string[]}
 */
function findTests(path) {
  if (!existsSync(path)) return [];
  if (statSync(path).isDirectory()) {
    return readdirSync(path).flatMap((name) => findTests(join(path, name)));
  }
  const source = relative(".", path);
  return [UNIT, END_TO_END, BROWSER].some((kind) => kind.test(source)) ? [source] : [];
}

/**
 * Pairs each test file with the builds it runs on. The slowest kinds come first.
 * @param {string[]} sources
 * @param {Totals} totals
 * @returns {Job[]}
 */
function plan(sources, totals) {
  const isPlain = (/** @type {string} */ source) =>
    BROWSER.test(source) ||
    INSTALLING.test(source) ||
    (SIMULATION.test(source) && process.env.SANITIZE === undefined);
  const jobs = sources.filter(isPlain).map((source) => ({ source, build: PLAIN }));
  const others = sources.filter((source) => !isPlain(source));
  if (!others.length) return jobs;
  const usual = sanitizedBuild(process.env.SANITIZE ?? "address,undefined") ?? PLAIN;
  jobs.push(...others.map((source) => ({ source, build: usual })));

  const threaded = sources.filter((source) => THREADED.test(source) || HOOKED.test(source));
  if (threaded.length && process.env.SANITIZE === undefined) {
    const build = sanitizedBuild("thread");
    if (build) jobs.push(...threaded.map((source) => ({ source, build, daemon: usual })));
    else totals.skipped += threaded.length;
  }
  const isBrief = (/** @type {Job} */ job) => UNIT.test(job.source) && job.build === usual;
  return [...jobs.filter((job) => !isBrief(job)), ...jobs.filter(isBrief)];
}

/** @param {Job} job */
function unitProgram({ source, build }) {
  return join(build.folder, source.replace(/\.c$/, ""));
}

/** @param {Job} job */
function targetsOf(job) {
  if (UNIT.test(job.source)) return [unitProgram(job)];
  return job.daemon ? ["mock"] : ["all", "test-programs", "dev-packages"];
}

/**
 * @param {Job[]} jobs
 * @param {number} cores
 */
function buildAll(jobs, cores) {
  return [...new Set(jobs.map((job) => job.build))].every((build) => {
    const targets = jobs.filter((job) => job.build === build).flatMap(targetsOf);
    console.log(`Building in ${build.folder}/`);
    const args = [`-j${cores}`, ...new Set(targets)];
    return make(build.sanitize, args, ["ignore", "ignore", "inherit"]).status === 0;
  });
}

/** @param {Job} job */
function program(job) {
  const { source, build, daemon = build } = job;
  const command = UNIT.test(source)
    ? [unitProgram(job)]
    : [process.execPath, `--test-reporter=${REPORTER}`, source];
  return {
    title: build.sanitize ? `${source} (${build.sanitize})` : source,
    command: [...build.prefix, ...command],
    env: {
      ...process.env,
      ...build.env,
      ...daemon.env,
      NODE_EXTRA_CA_CERTS: undefined, // no test needs them, and each Node would parse them
      SAMEGEAR_BUILD: daemon.folder,
      SAMEGEAR_HOOK_BUILD: build.folder,
    },
  };
}

/**
 * @param {Job} job
 * @param {Totals} totals
 */
async function runJob(job, totals) {
  const startedMs = performance.now();
  const test = program(job);
  const { passed, failed, skipped, log } = await runProgram(test, TIMEOUT_S);
  const seconds = ((performance.now() - startedMs) / 1000).toFixed(1);
  console.log(`${failed ? "FAIL" : "ok  "} ${seconds.padStart(5)} s  ${test.title}`);
  for (const name of skipped) console.log(`    skipped: ${name}`);
  if (failed) console.log(log.map((line) => `    ${line}`).join("\n"));
  totals.passed += passed;
  totals.failed += failed;
  totals.skipped += skipped.length;
}

/**
 * A file of browser tests keeps a core busy, and costs more if it is slowed, since its pages go on
 * drawing. The others spend about half their time waiting, so two of them share a core.
 * @param {Job[]} jobs
 * @param {number} cores
 * @param {Totals} totals
 */
async function runAll(jobs, cores, totals) {
  const browsers = jobs.filter(({ source }) => BROWSER.test(source));
  const others = jobs.filter(({ source }) => !BROWSER.test(source));
  const drain = async (/** @type {Job[]} */ queue) => {
    for (let job = queue.shift(); job; job = queue.shift()) await runJob(job, totals);
  };
  const browsing = Array.from({ length: cores }, () => drain(browsers));
  const spare = () => Promise.all(Array.from({ length: cores / 2 }, () => drain(others)));
  await Promise.all([
    spare(),
    ...browsing.map((worker) => worker.then(() => drain(others))),
    Promise.all(browsing).then(spare),
  ]);
}

/**
 * @param {string[]} paths
 * @param {number} cores
 * @returns {Promise<Totals>}
 */
async function runTests(paths, cores) {
  const totals = { passed: 0, failed: 0, skipped: 0 };
  const barren = paths.find((path) => !findTests(path).length);
  if (barren) {
    console.log(`No test at ${barren}. Name a *_test.c or *.test.js file, or a folder of them.`);
    return { ...totals, failed: 1 };
  }
  const queue = plan([...new Set(paths.flatMap(findTests))].sort(), totals);
  if (!buildAll(queue, cores)) {
    console.log("The build failed, so no test ran.");
    return { ...totals, failed: 1 };
  }
  await runAll(queue, cores, totals);
  return totals;
}

// Tests run in process groups of their own, out of Ctrl-C's reach. Exiting ends them.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

const { values, positionals } = parseArgs({
  options: { jobs: { type: "string" } },
  allowPositionals: true,
});
const cores = Math.max(1, Number(values.jobs) || 1);
const paths = positionals.length ? positionals : ["tests"];
const { passed, failed, skipped } = await runTests(paths, cores);
console.log(`${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ""}`);
process.exitCode = failed ? 1 : 0;
