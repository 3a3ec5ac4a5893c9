// libsamegear in real programs, against the real daemon.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { BUILD, ROOT, run, scratch, until, withDaemon } from "../support/daemon.js";
import {
  assertFrames,
  countSamples,
  findRun,
  killRecorders,
  Recorder,
} from "../support/recorder.js";

after(killRecorders);

const absentEndpoint = () => `ipc://${join(scratch(), "in")}`;
const HEADER = join(ROOT, "clients/lib/samegear.h");

async function runExample(endpoint) {
  const result = await run("examples/record", [], { env: { SAMEGEAR_ENDPOINT: endpoint } });
  assert.equal(result.status, 0, result.stderr);
  return result.stdout.trim();
}

function assertIsExample(summary) {
  assert.equal(summary.status, "complete");
  assert.equal(summary.benchmark, "example");
  assert.deepEqual(summary.conditions, { resolution: "1920x1080" });
  assert.deepEqual(
    summary.series.map(({ name, kind, count, total_ns }) => [name, kind, count, total_ns]).sort(),
    [
      ["blur", "pass", 300, 300 * 280_000 + 897_000],
      ["frame", "frame", 300, 300 * 16_666_667],
    ],
  );
}

test("the example records a complete run, though it ends before it has connected", () =>
  withDaemon(async (daemon) => {
    assertIsExample(await daemon.get(`/runs/${await runExample(daemon.zmq)}`));
  }));

test("a run saved to a file imports as the same run", () =>
  withDaemon(async (daemon) => {
    const path = join(scratch(), "run.gear");
    await runExample(`file:${path}`);
    assertIsExample(await daemon.get(`/runs/${await daemon.post(readFileSync(path))}`));
  }));

test("without libzmq, a run is saved in the working folder under its id", () =>
  withDaemon(async (daemon) => {
    const cwd = scratch();
    const { status, stdout, stderr } = await run("tests/programs/record-to-file", [], { cwd });
    assert.equal(status, 0, stderr);
    const name = `samegear-${stdout.trim()}.gear`;
    assert.deepEqual(readdirSync(cwd), [name]);
    assertIsExample(await daemon.get(`/runs/${await daemon.post(readFileSync(join(cwd, name)))}`));
  }));

test("without libzmq, a daemon's endpoint is refused with the reason", async () => {
  const options = { cwd: scratch(), env: { SAMEGEAR_ENDPOINT: absentEndpoint() } };
  const { status, stderr } = await run("tests/programs/record-to-file", [], options);
  assert.equal(status, 1);
  assert.match(stderr, /has no libzmq, so it cannot reach ipc:.*file:run\.gear/);
  assert.deepEqual(readdirSync(options.cwd), []);
});

test("samples appear while the run is recorded, without a flush", () =>
  withDaemon(async (daemon) => {
    const recorder = await Recorder.start(daemon.zmq);
    for (const total of [3, 6]) {
      await recorder.ask("record 3");
      await until(async () => (await countSamples(daemon, recorder.id)) === total);
    }
    assert.equal((await findRun(daemon, recorder.id)).status, "recording");
    await recorder.close();
  }));

test("with no daemon, closing says why and does not wait for its timeout", async () => {
  const endpoint = absentEndpoint();
  const recorder = await Recorder.start(endpoint);
  await recorder.ask("record 10");
  const { ok, stored, lost, error } = await recorder.close();
  assert.deepEqual({ ok, stored, lost }, { ok: false, stored: 0, lost: 10 });
  assert.ok(error.includes(`no daemon is at ${endpoint}`), error);
});

test("closing does not wait for a daemon that has gone", async () => {
  const recorder = await withDaemon(
    async (daemon) => {
      const started = await Recorder.start(daemon.zmq);
      await started.store(10);
      return started;
    },
    { zmq: absentEndpoint() },
  );
  await recorder.ask("record 5");
  const { ok, stored, lost } = await recorder.close();
  assert.deepEqual({ ok, stored, lost }, { ok: false, stored: 10, lost: 5 });
});

test("with no daemon, a program exits without closing its run", async () => {
  const recorder = await Recorder.start(absentEndpoint());
  assert.equal((await recorder.ask("record 100000")).connected, false);
  await recorder.exit();
});

test("a daemon that arrives late gets all that was recorded", async () => {
  const zmq = absentEndpoint();
  const recorder = await Recorder.start(zmq);
  await recorder.ask("record 100000");
  await withDaemon(
    async (daemon) => {
      assert.ok((await recorder.close()).ok);
      await assertFrames(daemon, recorder.id, 100_000);
    },
    { zmq },
  );
});

test("what did not fit while the daemon was away is the run's `lost`", async () => {
  const zmq = absentEndpoint();
  const recorder = await Recorder.start(zmq, { bufferBytes: 64 << 10 });
  await recorder.ask("record 1000000");
  await withDaemon(
    async (daemon) => {
      const stats = await recorder.close();
      assert.ok(!stats.ok && stats.lost > 0 && stats.stored > 0);
      assert.equal(stats.stored + stats.lost, 1_000_000);
      assert.match(stats.error, /buffer_bytes/);
      const { status, lost, series } = await findRun(daemon, recorder.id);
      assert.deepEqual([status, lost, series[0].count], ["complete", stats.lost, stats.stored]);
    },
    { zmq },
  );
});

test("two writers on different clocks share one run and one timeline", () =>
  withDaemon(async (daemon) => {
    const renderer = await Recorder.start(daemon.zmq);
    await renderer.store(1);
    const options = { series: "sampler", clock: "unix", run: renderer.id };
    const sampler = await Recorder.start(daemon.zmq, options);
    await sampler.store(1);
    await renderer.store(1);
    assert.ok((await renderer.close()).ok);
    assert.equal((await findRun(daemon, renderer.id)).status, "recording");
    assert.ok((await sampler.close()).ok);
    assert.equal((await findRun(daemon, renderer.id)).status, "complete");

    const { series } = await daemon.get(`/runs/${renderer.id}/export`);
    const [[first, last], [between]] = series.map(({ starts }) => starts);
    assert.ok(first < between && between < last, `${first}, ${between}, ${last}`);
  }));

test("a killed program leaves an interrupted run with what had arrived", () =>
  withDaemon(
    async (daemon) => {
      const recorder = await Recorder.start(daemon.zmq);
      await recorder.store(500);
      recorder.child.kill("SIGKILL");
      await until(async () => (await findRun(daemon, recorder.id)).status === "interrupted");
      await assertFrames(daemon, recorder.id, 500);
    },
    { args: ["--client-timeout", "1"] },
  ));

test("a run that is deleted while it is recorded stays deleted, and the program is told", () =>
  withDaemon(async (daemon) => {
    const recorder = await Recorder.start(daemon.zmq);
    await recorder.store(10);
    assert.ok((await daemon.request("DELETE", `/runs/${recorder.id}`)).status < 300);
    await recorder.ask("record 5");
    const { ok, lost, error } = await recorder.close();
    assert.deepEqual({ ok, lost }, { ok: false, lost: 5 });
    assert.match(error, /deleted/);
    assert.equal(await findRun(daemon, recorder.id), undefined);
  }));

test("no mistake of the host gets a batch refused", () =>
  withDaemon(async (daemon) => {
    const recorder = await Recorder.start(daemon.zmq);
    await recorder.ask("abuse");
    await recorder.ask("record 10");
    const { stored, lost } = await recorder.close();
    assert.deepEqual({ stored, lost }, { stored: 13, lost: 3 });
    const summary = await findRun(daemon, recorder.id);
    assert.deepEqual([summary.status, summary.lost, summary.title], ["complete", 3, "caf\uFFFD"]);
    assert.ok(summary.warnings.some((text) => text.includes('dirty is "perhaps"')));
  }));

test("the header is C99 and C++11", () => {
  const strict = ["-Wall", "-Wextra", "-Wshadow", "-Wpedantic", "-Werror", "-fsyntax-only"];
  execFileSync("cc", ["-x", "c", "-std=c99", ...strict, HEADER]);
  execFileSync("c++", ["-x", "c++", "-std=c++11", ...strict, HEADER]);
});

const elfOnly = { skip: process.platform !== "linux" && "it reads ELF files" };
const symbols = (...args) =>
  execFileSync("nm", ["--portability", ...args], { cwd: BUILD, encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(" "))
    .map((line) => line.split(" ")[0]);

test("the libraries export the header's functions and nothing else", elfOnly, () => {
  const declarations = readFileSync(HEADER, "utf8").matchAll(/^GEAR_API .*?(\w+)\(/gm);
  const declared = [...declarations].map(([, name]) => name).sort();
  assert.deepEqual(symbols("-g", "--defined-only", "libsamegear.a").sort(), declared);
  assert.deepEqual(symbols("-g", "--defined-only", "libsamegear-file.a").sort(), declared);
  assert.deepEqual(symbols("-D", "--defined-only", "libsamegear.so").sort(), declared);
});

test("the library has no thread-local storage, which a first call would allocate", elfOnly, () => {
  const segments = execFileSync("readelf", ["-lW", join(BUILD, "libsamegear.so")]).toString();
  assert.match(segments, /^\s+LOAD /m);
  assert.doesNotMatch(segments, /^\s+TLS /m);
});
