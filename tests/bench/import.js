// How fast Chrome's JSON is imported and stored, and in how much memory, beside jansson's parse of
// the whole file.
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { ROOT, run, scratch, withDaemon } from "../support/daemon.js";

const RATE_BYTES = 100e6; // jansson needs a dozen times this much memory
const MEMORY_BYTES = 1e9;
const REPEATS = 3;
const COPY_US = 10_000_000; // longer than the recording

/**
 * Repeats the recording's events, each time later, until the file has that size.
 * @param {number} bytes
 */
function writeTrace(bytes) {
  const packed = readFileSync(join(ROOT, "tests/data/chromium/devtools.json.gz"));
  const { traceEvents } = JSON.parse(gunzipSync(packed).toString());
  const parts = traceEvents
    .map((/** @type {object} */ event) => JSON.stringify(event))
    .join(",\n")
    .split(/(?<="ts":)(\d+)/);
  const path = join(scratch(), "trace.json");
  writeFileSync(path, '{"traceEvents":[\n');
  for (let copy = 0; statSync(path).size < bytes; copy++) {
    const shift = (/** @type {string} */ part, /** @type {number} */ i) =>
      i % 2 ? Number(part) + copy * COPY_US : part;
    appendFileSync(path, (copy ? ",\n" : "") + parts.map(shift).join(""));
  }
  appendFileSync(path, "]}\n");
  return path;
}

/** @param {Promise<{status: number, stdout: string, stderr: string}>} running */
async function timed(running) {
  const start = performance.now();
  const { status, stdout, stderr } = await running;
  if (status !== 0) throw new Error(stderr);
  return { seconds: (performance.now() - start) / 1000, stdout };
}

/**
 * @param {string} parser
 * @param {string} path
 */
async function parse(parser, path) {
  const { seconds, stdout } = await timed(run("tests/bench/parse", [parser, path]));
  const [cpuSeconds, peakBytes] = stdout.split(" ").map(Number);
  return { seconds, cpuSeconds, peakBytes };
}

/** @param {string} path */
function store(path) {
  return withDaemon((daemon) => timed(daemon.cli(["import", path])));
}

/** @param {number[]} values */
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

const small = writeTrace(RATE_BYTES);
const trials = [];
for (let i = 0; i < REPEATS; i++) {
  trials.push({
    peer: await parse("jansson", small),
    own: await parse("samegear", small),
    stored: await store(small),
  });
}
/** @param {number[]} seconds */
const rate = (seconds) => statSync(small).size / 1e6 / median(seconds);
const stored = rate(trials.map((trial) => trial.stored.seconds));
const peer = rate(trials.map((trial) => trial.peer.seconds));
const ownCpu = rate(trials.map((trial) => trial.own.cpuSeconds));
const peerCpu = rate(trials.map((trial) => trial.peer.cpuSeconds));

const large = writeTrace(MEMORY_BYTES);
const { peakBytes } = await parse("samegear", large);
const { seconds } = await store(large);

const ratio = stored / peer;
const peerShare = trials[0].peer.peakBytes / statSync(small).size;
console.log(
  `import: through to stored  ${stored.toFixed(0)} MB/s, ${ratio.toFixed(1)} times jansson's ${peer.toFixed(1)} (target: 8 times)`,
);
console.log(`import: by CPU time alone  ${ownCpu.toFixed(0)} MB/s, jansson ${peerCpu.toFixed(1)}`);
console.log(
  `import: memory for 1 GB    ${(peakBytes / 1e6).toFixed(0)} MB (target: under 400); jansson takes ${peerShare.toFixed(1)} times its file`,
);
console.log(`import: 1 GB stored in     ${seconds.toFixed(1)} s`);
if (ratio < 8 || peakBytes >= 400e6) {
  console.error("import: a target was missed");
  process.exitCode = 1;
}
