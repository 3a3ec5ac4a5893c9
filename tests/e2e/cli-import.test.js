import assert from "node:assert/strict";
import { test } from "node:test";

import { feed, lockedRun, output, refused, saved } from "../support/cli.js";
import { Daemon, launch, scratch, until, withDaemon } from "../support/daemon.js";
import { sql } from "../support/database.js";
import { ownPlace } from "../support/ports.js";

const file = saved(
  "run.json",
  lockedRun(2, { variant: "own", started_at: "2026-03-01T12:00:00Z" }),
);

/** Counts hidden, unfinished imports too. */
function rowsOfRuns(daemon) {
  return Number(sql(daemon.db, "SELECT count(*) FROM runs"));
}

async function startImport(daemon) {
  const command = launch("samegear", ["import", "-"], { env: { SAMEGEAR_URL: daemon.url } });
  await feed(command, 500_000);
  return command;
}

test("ids go to stdout in order, and warnings and pages to stderr", () =>
  withDaemon(async (daemon) => {
    const input = JSON.stringify(lockedRun(3, { colour: "red" }));
    const { status, stdout, stderr } = await daemon.cli(["import", file, "-"], { input });
    assert.equal(status, 0, stderr);
    assert.match(stdout, /^([0-9a-f]{16}\n){2}$/);
    const [first, second] = stdout.split("\n");
    assert.equal((await daemon.get(`/runs/${first}`)).title, "run.json");
    assert.match(stderr, /^warning: stdin: .*colour/m);
    assert.ok(stderr.includes(`${daemon.url}/runs/${second}`));
  }));

test("flags outrank the environment, which outranks the file", () =>
  withDaemon(async (daemon) => {
    const env = { SAMEGEAR_PROJECT: "env", SAMEGEAR_GPU: "M1", SAMEGEAR_VARIANT: "" };
    const flags = "--project=flag --dirty --tag a --tag b --condition size=a=b --budget_ns 9";
    const args = ["import", "--json", file, ...flags.split(" "), "--started-at", "2026-04-01"];
    const reply = JSON.parse(await output(daemon.cli(args, { env })));
    assert.deepEqual(Object.keys(reply).sort(), ["id", "url", "warnings"]);
    const run = await daemon.get(`/runs/${reply.id}`);
    assert.deepEqual(
      [run.project, run.device.gpu, run.variant, run.dirty, run.tags, run.conditions],
      ["flag", "M1", "own", true, ["a", "b"], { size: "a=b" }],
    );
    assert.deepEqual([run.budget_ns, run.started_at], [9, "2026-04-01T00:00:00Z"]);
  }));

test("--into adds readings to the run that a prefix names", () =>
  withDaemon(async (daemon) => {
    const series = [{ name: "a", durations: [1, 1, 1], starts: [0, 10, 20] }];
    const id = await daemon.post({ unit: "ms", series });
    const input = "time_ms,clock_mhz\n0,1200\n20,1200\n";
    const args = ["import", "--into", id.slice(0, 8), "-"];
    assert.equal(await output(daemon.cli(args, { input })), `${id}\n`);
    assert.match((await daemon.get(`/runs/${id}`)).state, /1200 MHz/);
    assert.equal(rowsOfRuns(daemon), 1);
  }));

test("bad input is refused by name and place, and stores nothing", () =>
  withDaemon(async (daemon) => {
    const bare = saved("bare.csv", "lighting\n1.5\n");
    const late = saved("late.csv", `a_ns\n${"1000003\n7\n".repeat(300_000)}-5\n`);
    await refused(daemon.cli(["import", bare]), /bare\.csv: .*--unit/);
    await refused(daemon.cli(["import", late]), /late\.csv: line 600002/);
    await refused(daemon.cli(["import", file, "missing.csv"]), /cannot open missing\.csv/);
    await refused(daemon.cli(["import", bare, file]), /stopped at file 1 of 2/);
    await refused(daemon.cli(["import", scratch()]), /is a folder/);
    await refused(daemon.cli(["import", file, "--condition", "x"]), /like resolution=/);
    const env = { SAMEGEAR_TIMING: "slow" };
    await refused(daemon.cli(["import", file], { env }), /SAMEGEAR_TIMING: .*live or capture/);
    assert.equal(rowsOfRuns(daemon), 0);
    await output(daemon.cli(["import", bare, "--unit", "ms"]));
  }));

for (const writerEnds of [false, true]) {
  test(`Ctrl-C discards an import whose pipe ${writerEnds ? "ends too" : "stays open"}`, () =>
    withDaemon(async (daemon) => {
      const { child, finished } = await startImport(daemon);
      await until(() => rowsOfRuns(daemon) === 1);
      child.kill("SIGINT");
      if (writerEnds) child.stdin.end();
      const { signal, stdout } = await finished;
      assert.deepEqual({ signal, stdout }, { signal: "SIGINT", stdout: "" });
      await until(() => rowsOfRuns(daemon) === 0);
    }));
}

test("an import fails, and prints no id, when the daemon dies under it", async () => {
  const daemon = await Daemon.start(await ownPlace());
  const { child, finished } = await startImport(daemon);
  await daemon.kill();
  child.stdin.end();
  await refused(finished, /stdin: the daemon does not answer at tcp:/);
});

test("add makes a locked capture from typed figures", () =>
  withDaemon(async (daemon) => {
    const args = ["add", "--capture", "--locked", "medium", "lighting=2.7,2.5,3.0ms"];
    const { stdout, stderr } = await daemon.cli(args);
    assert.match(stderr, /lighting: 2\.70 ms, 2\.50 ms, 3\.00 ms/);
    const run = await daemon.get(`/runs/${stdout.trim()}/export`);
    assert.deepEqual(run.series[0].durations, [2_700_000, 2_500_000, 3_000_000]);
    assert.equal(run.timing, "capture");
    assert.equal((await daemon.get(`/runs/${stdout.trim()}`)).state, "medium, locked");

    await refused(daemon.cli(["add", "lighting=2.7"]), /lighting: the unit is missing/);
    await refused(daemon.cli(["add", "a=1ms", "a=2ms"]), /named twice/);
    await refused(daemon.cli(["add", "--locked", "high", "a=1ms"]), /--locked: .*maximum/);
  }));
