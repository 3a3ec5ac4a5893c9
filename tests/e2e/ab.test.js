// `samegear ab`, with commands that write files, use the library, or store runs themselves.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { output, refused, saved } from "../support/cli.js";
import { BUILD, Daemon, launch, run, scratch, until } from "../support/daemon.js";
import { intelSysfs, onlyLinux, rivalOnNvidia } from "../support/machine.js";

const RECORDER = `'${join(BUILD, "tests/programs/recorder")}' blur 0`;
const SHORT = ["--rounds", "3", "--warmup", "0", "--seed", "1"];

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon?.stop());

const words = (args) => ["ab", "--hook", "none", ...args];
const ab = (args, options) => daemon.cli(words(args), { cwd: scratch(), ...options });
const runsOf = async (benchmark) => (await daemon.get(`/runs?benchmark=${benchmark}`)).runs;

function runFile(ms, more = {}) {
  const durations = Array.from({ length: 60 }, (_, i) => ms * (1 + 0.002 * Math.sin(i * i)));
  return saved("run.json", { unit: "ms", series: [{ name: "lighting", durations }], ...more });
}

const writes = (ms, more) => `cp '${runFile(ms, more)}' "$SAMEGEAR_OUTPUT"`;

/** A command that acts normally `count` times, and then runs `script` first. */
function inTheEnd(count, script) {
  const log = join(scratch(), "log");
  return `echo >>'${log}'; if [ $(wc -l <'${log}') -gt ${count} ]; then ${script}; fi; ${writes(1)}`;
}

test("a regression settles in balanced turns, exits with 1, and leaves only the counted runs", async () => {
  const [log, report] = [saved("log", ""), join(scratch(), "report.md")];
  const stale = { started_at: "2020-01-01T00:00:00Z" };
  const command = (ms) => `printf $SAMEGEAR_VARIANT >>'${log}'; echo chatter; ${writes(ms, stale)}`;
  const env = { TMPDIR: scratch() };
  const flags = ["--json", "--seed", "3", "--benchmark", "settles", "--markdown", report];
  const { status, stdout, stderr } = await ab([...flags, command(1), command(1.1)], { env });
  assert.equal(status, 1, stderr);
  const { verdict, settled, series, ab: course, url } = JSON.parse(stdout);
  assert.deepEqual([verdict, settled, series[0].evidence], ["slower", true, "repeats"]);
  assert.ok(series[0].low < 0.1 && 0.1 < series[0].high);
  assert.deepEqual([course.ended, course.rounds, course.seed], ["settled", 6, 3]);
  assert.match(course.order, /^(ABBA|BAAB){3}$/);
  assert.equal(readFileSync(log, "utf8").slice(2), course.order, "after one round of warm-up");
  assert.match(stderr, /2 rounds: .*too early[^]*4 rounds: [^]*Stopped after 6 rounds/);
  assert.doesNotMatch(stderr, /^.{0,4}chatter/m);
  assert.match(readFileSync(report, "utf8"), /lighting/);
  assert.deepEqual(readdirSync(env.TMPDIR), []);

  const runs = await runsOf("settles");
  runs.sort((a, b) => Date.parse(a.started_at) - Date.parse(b.started_at));
  assert.equal(runs.map((one) => one.variant).join(""), course.order);
  assert.ok(runs.every((one) => one.tags.includes(course.tag) && one.started_at > "2021"));
  const page = await daemon.get(`/compare${new URL(url).search}`);
  assert.deepEqual(page.series, series, "the dashboard agrees");
});

test("with no daemon, an unchanged program is the same, and --strict wants that settled", async () => {
  const args = words(["--no-store", "--strict", ...SHORT, writes(1), writes(1)]);
  const { status, stdout, stderr } = await run("samegear", args, { cwd: scratch() });
  assert.equal(status, 3, stderr);
  assert.match(stdout, /^SAME[^]*not settled/m);
  assert.doesNotMatch(stdout, /http:/);
  assert.match(stderr, /Stopped after 3 rounds.*--rounds/);
});

test("commands may report through the library, or store a run themselves", async () => {
  const live = `printf 'record 1\\nclose\\n' | ${RECORDER}`;
  const importing = `'${join(BUILD, "samegear")}' import --unit us '${saved("a.csv", "blur\n9\n")}'`;
  const flags = ["--json", "--benchmark", "clients", "--variant-b", "new", ...SHORT];
  const { baseline, candidate, series } = JSON.parse(
    (await ab([...flags, live, importing])).stdout,
  );
  assert.deepEqual([series[0].baseline_ns, series[0].candidate_ns], [1000, 9000]);
  assert.deepEqual([baseline[0].variant, candidate[0].variant], ["A", "new"]);
  assert.deepEqual(candidate[2].tags, baseline[0].tags);
  assert.equal((await runsOf("clients")).length, 6);
});

test("samegear.json judges the runs, and --config= reaches a command that stores its own", async () => {
  const config = saved("samegear.json", { rules: [{ pass: "lighting", budget: "0.5ms" }] });
  const importing = `'${join(BUILD, "samegear")}' import '${runFile(1)}'`;
  const options = { cwd: join(config, "..") };
  const junit = await output(ab(["--junit=-", ...SHORT, importing, writes(1)], options), 1);
  assert.match(junit, /<failure message="lighting costs .* over its budget/);
  await output(ab(["--config=", ...SHORT, writes(1), importing], options));
});

test("a file gets this machine's readings, unless it is from another GPU", onlyLinux, async () => {
  const env = { SAMEGEAR_SYSFS: intelSysfs(1300), SAMEGEAR_NVML: "/nonexistent" };
  const slowly = (more) => `sleep 0.2; ${writes(1, more)}`;
  const commands = [slowly(), slowly({ device: { gpu: "Apple A11 GPU" } })];
  const { stdout } = await ab(["--json", "--force", ...SHORT, ...commands], { env });
  const { baseline, candidate } = JSON.parse(stdout);
  const clocks = async (runs) => {
    const files = await Promise.all(runs.map(({ id }) => daemon.get(`/runs/${id}/export`)));
    return new Set(files.flatMap(({ states = [] }) => states.flatMap((at) => at.clock_mhz ?? [])));
  };
  assert.deepEqual(await clocks(baseline), new Set([1300]));
  assert.deepEqual(await clocks(candidate), new Set());
});

test("runs in turns beside another program say so, and are judged", onlyLinux, async () => {
  const importing = `'${join(BUILD, "samegear")}' import '${runFile(2)}'`;
  const commands = [writes(1), importing].map((command) => `sleep 0.1; ${command}`);
  const flags = ["--json", "--benchmark", "shared", "--gpu", "NVIDIA H100", ...SHORT];
  const { stdout } = await ab([...flags, ...commands], { env: rivalOnNvidia() });
  const { series, warnings } = JSON.parse(stdout);
  assert.doesNotMatch(series[0].reason, /another program/i);
  assert.match(warnings.join(), /Another program used the GPU on both sides/);
  const sharing = (await runsOf("shared")).map(({ conditions }) => conditions.shared_gpu);
  assert.deepEqual(sharing, Array(6).fill("yes"));
});

test("incomparable runs end it after one round", async () => {
  const commands = ["H100", "H200"].map((gpu) => writes(1, { device: { gpu } }));
  const stdout = await output(ab(["--json", "--warmup", "0", ...commands]), 2);
  const { verdict, ab: course } = JSON.parse(stdout);
  assert.deepEqual([verdict, course.rounds], ["incomparable", 1]);
});

test("a command that fails is named, with its last words, and its round is dropped", async () => {
  const failing = inTheEnd(1, "printf 'no \\033[31mdevice\\n' >&2; exit 7");
  await refused(
    ab(["--benchmark", "fails", ...SHORT, writes(1), failing]),
    /B\| no \\x1b\[31mdevice\nsamegear: command B, round 2 \(echo .*exited with status 7/,
  );
  assert.equal((await runsOf("fails")).length, 2);
});

test("a command that reports nothing, or nonsense, is told how to report", async () => {
  const flags = ["--benchmark", "silent"];
  await refused(
    ab([...flags, "true", "true"]),
    /warm-up 1 \(true\): .*no timings.*SAMEGEAR_OUTPUT/,
  );
  const empty = ': >"$SAMEGEAR_OUTPUT"';
  await refused(ab([...flags, empty, empty]), /warm-up 1 .*\$SAMEGEAR_OUTPUT: .*empty/);
  assert.deepEqual(await runsOf("silent"), []);
});

test("Ctrl-C ends all that the command started, and gives the verdict so far", async () => {
  const mark = join(scratch(), "pid");
  const hanging = inTheEnd(1, `sh -c 'echo $$ >"${mark}"; exec sleep 600'`);
  const args = words(["--json", "--benchmark", "cut", ...SHORT, writes(2), hanging]);
  const env = { SAMEGEAR_URL: daemon.url };
  const { child, finished } = launch("samegear", args, { env, cwd: scratch() });
  const pid = await until(() => existsSync(mark) && Number(readFileSync(mark, "utf8")));
  child.kill("SIGINT");
  const { signal, stdout } = await finished;
  const { verdict, ab: course } = JSON.parse(stdout);
  assert.deepEqual([verdict, course.ended, course.rounds], ["inconclusive", "interrupted", 1]);
  assert.equal(signal, "SIGINT");
  assert.throws(() => process.kill(pid, 0), { code: "ESRCH" });
  assert.equal((await runsOf("cut")).length, 2);
});

test("a command that never ends is cut off by --seconds, and measured with --run-seconds", async () => {
  await refused(ab(["--seconds", "0.1", "sleep 600", "sleep 600"]), /time was up.*--run-seconds/);
  await refused(ab(["--run-seconds", "0.1", "sleep 600", "sleep 600"]), /no timings/);

  // The limit is an alarm, which these set off themselves once they have written.
  const endless = (gpu) => `${writes(1, { device: { gpu } })}; kill -ALRM $PPID; exec sleep 600`;
  const commands = ["H100", "H200"].map(endless);
  const stdout = await output(ab(["--json", "--run-seconds", "150", ...SHORT, ...commands]), 2);
  assert.equal(JSON.parse(stdout).ab.rounds, 1);
});

test("mistakes are refused before any command runs", async () => {
  const mark = join(scratch(), "ran");
  const both = [`touch '${mark}'`, `touch '${mark}'`];
  await refused(ab(["./old", "500", "./new"]), /two commands, each in quotes/);
  await refused(ab([both[0], " "]), /command B is empty/);
  await refused(ab(["--rounds", "101", ...both]), /--rounds is "101".*from 3 to 100/);
  await refused(ab(["--seconds", "0", ...both]), /--seconds is 0/);
  await refused(ab(["--variant", "x", ...both]), /did you mean --variant-a/);
  assert.ok(!existsSync(mark));
});
