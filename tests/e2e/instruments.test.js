// Instruments traces through the command line, with a stand-in for Xcode's xcrun.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, scratch, withDaemon } from "../support/daemon.js";

const seed = (name) => join(ROOT, "tests/fuzz/seeds", name);
const INTERVALS = seed("xctrace/intervals.xml");
const STATES = seed("xctrace/states.xml");

const XCRUN = `#!/bin/sh
case "$1 $2 $3 $5 $6" in
"xctrace export --input --toc ") cat "${seed("xctrace/contents.xml")}" ;;
*'run[@number="1"]'*metal-gpu-intervals*) cat "${INTERVALS}" ;;
*gpu-performance-state-intervals*) cat "${STATES}" ;;
*) exit 1 ;;
esac
`;

async function importRuns(daemon, args, options) {
  const { status, stdout, stderr } = await daemon.cli(["import", ...args], options);
  assert.equal(status, 0, stderr);
  return Promise.all(stdout.match(/\w+/g).map((id) => daemon.get(`/runs/${id}`)));
}

test("tables of one trace make one run, and two traces make two", () =>
  withDaemon(async (daemon) => {
    const runs = await importRuns(daemon, [INTERVALS, STATES]);
    assert.equal(runs.length, 1);
    assert.equal(runs[0].gpu.busy_ns, 800);
    assert.match(runs[0].states[0].label, /medium/);
    assert.equal((await importRuns(daemon, [INTERVALS, INTERVALS])).length, 2);
  }));

test("a bundle is exported with xcrun, or the error says how", () =>
  withDaemon(async (daemon) => {
    const folder = scratch();
    const bundle = join(folder, "my run.trace");
    mkdirSync(bundle);
    const refused = await daemon.cli(["import", bundle], { env: { PATH: folder } });
    assert.equal(refused.status, 2);
    assert.match(refused.stderr, /xctrace export --input/);

    writeFileSync(join(folder, "xcrun"), XCRUN, { mode: 0o755 });
    const env = { PATH: `${folder}:${process.env.PATH}` };
    const [run] = await importRuns(daemon, [bundle], { env });
    assert.equal(run.gpu.sum_ns, 850);
    assert.match(run.states[0].label, /medium, locked/);
  }));

test("powermetrics joins a Metal HUD log by the wall clock", () =>
  withDaemon(async (daemon) => {
    const [{ id }] = await importRuns(daemon, [seed("metal-hud/doubled.log")], {
      env: { TZ: "UTC" },
    });
    const [run] = await importRuns(daemon, ["--into", id, seed("powermetrics/two.txt")]);
    assert.match(run.states[0].label, /900 MHz/);
  }));

test("readings without timings make a run that survives an export", () =>
  withDaemon(async (daemon) => {
    const [run] = await importRuns(daemon, [seed("powermetrics/two.txt")]);
    assert.deepEqual(run.series, []);
    assert.equal(run.device.machine, "Example1,1");
    assert.equal(run.os, "macOS (20A1)");
    assert.match(run.states[0].label, /900 MHz/);
    assert.match(run.warnings.join(), /no timings.*import --into RUN/);

    const [steady] = await importRuns(daemon, [seed("powermetrics/one.plist")]);
    assert.deepEqual([steady.states[0].start_ns, steady.states[0].end_ns], [0, 1e9]);

    const file = await daemon.get(`/runs/${run.id}/export`);
    const copy = await daemon.get(`/runs/${await daemon.post(JSON.stringify(file))}`);
    assert.deepEqual(copy.states, run.states);
    assert.deepEqual(copy.warnings, run.warnings);
  }));
