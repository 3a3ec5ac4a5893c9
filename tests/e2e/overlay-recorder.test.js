// The overlay's recorder and its WebAssembly core, under Node, against the real daemon.
import assert from "node:assert/strict";
import { webcrypto } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Recorder } from "../../clients/overlay/src/recorder/recorder.js";
import { Daemon, scratch, until, withDaemon } from "../support/daemon.js";
import { ownPlace } from "../support/ports.js";

globalThis.crypto ??= webcrypto; // Node 18 keeps it behind a flag

const SMALL_SPOOL_BYTES = (2048 + 300) << 10;
const shader = (source) => ({ name: "blur.wgsl", language: "wgsl", source });

function newPage(daemon, options) {
  const recorder = new Recorder({ url: daemon.url, ...options });
  const pass = recorder.series({ name: "blur", kind: "pass", track: "gpu", ownClock: true });
  let frame = 0;
  const draw = (count) => {
    for (; count > 0; count--, frame++) recorder.sample(pass, frame, frame * 16e6, 1000 + frame);
  };
  return { recorder, pass, draw };
}

/** Runs `body` with a daemon that it may kill, and bring back at the same address. */
async function withOutage(body) {
  let daemon = await Daemon.start(await ownPlace());
  const back = async ({ db } = daemon) =>
    (daemon = await Daemon.start({ db, http: new URL(daemon.url).host }));
  try {
    await body(daemon, back);
  } finally {
    await daemon.kill();
  }
}

async function importFile(daemon, blob) {
  const path = join(scratch(), "run.gear");
  writeFileSync(path, Buffer.from(await blob.arrayBuffer()));
  const { status, stdout, stderr } = await daemon.cli(["import", path]);
  assert.equal(status, 0, stderr);
  return daemon.get(`/runs/${stdout.trim()}`);
}

test("a run holds its own frames, and what the page said before it began", () =>
  withDaemon(async (daemon) => {
    const { recorder, pass, draw } = newPage(daemon);
    recorder.sample(recorder.series({ name: "gone", kind: "pass" }), 0, NaN, 5);
    recorder.uses(pass, shader("old"));
    recorder.uses(pass, shader("// é\0"));
    recorder.set("gpu", "Test GPU");
    recorder.set("variant", "the page's");
    recorder.warn("Coarse clock.");
    recorder.reading("thermal", "fair");
    const fields = { variant: "mine", tags: ["a", "b"], conditions: { size: 64 } };
    const run = recorder.start({ firstFrame: 2, fields });
    assert.throws(() => recorder.start(), /being recorded already/);
    draw(4);
    run.close(4);
    assert.equal(recorder.recording, false);
    draw(3);
    recorder.lost(2);
    assert.equal(await run.end(), true);

    assert.deepEqual(run.link, { state: "stored", reason: "", waitingBytes: 0, lost: 2 });
    assert.equal(run.frames, 3);
    const head = await daemon.get(`/runs/${run.id}`);
    assert.deepEqual([head.status, head.lost, head.variant], ["complete", 2, "mine"]);
    assert.ok(head.warnings.includes("Coarse clock."));
    const file = await daemon.get(`/runs/${run.id}/export`);
    assert.deepEqual([file.device.gpu, file.tags], ["Test GPU", ["a", "b"]]);
    assert.deepEqual([file.conditions, file.states[0].thermal], [{ size: "64" }, "fair"]);
    assert.equal(file.shaders["blur.wgsl"].source, "// é\uFFFD");
    assert.deepEqual(
      file.series.map(({ name, durations, frames }) => [name, durations, frames]),
      [["blur", [1002, 1003, 1004], [0, 1, 2]]],
    );
    assert.deepEqual(recorder.stats(pass), {
      ...{ count: 7, lastFrame: 6 },
      ...{ meanNs: 1003, p95Ns: 1006, maxNs: 1006 },
    });
  }));

test("only an eager recorder uploads when timings arrive, and one request at a time", (t) =>
  withDaemon(async (daemon) => {
    const { recorder, draw } = newPage(daemon);
    const run = recorder.start();
    await run.flush();
    const send = (run.uplink.send = t.mock.fn(run.uplink.send));
    draw(3);
    recorder.timingsArrived();
    assert.equal(send.mock.callCount(), 0);
    recorder.eager = true;
    recorder.timingsArrived();
    recorder.timingsArrived();
    assert.equal(send.mock.callCount(), 1);
    assert.equal(await send.mock.calls[0].result, true);
    assert.equal((await daemon.get(`/runs/${run.id}/head`)).samples, 3);
    run.finish(false);
    await run.flush();
  }));

test("an experiment's shaders and spoiled frames stay in its own run", () =>
  withDaemon(async (daemon) => {
    const { recorder, pass, draw } = newPage(daemon);
    recorder.uses(pass, shader("page"));
    const experiment = recorder.start();
    experiment.uses(pass, shader("kept"), 0);
    experiment.uses(pass, shader("edit"), 1);
    experiment.spoil(1);
    for (const frame of [0, 1, 2]) recorder.sample(pass, frame, NaN, 7, frame ? 1 : 0);
    await experiment.end();
    const later = recorder.start();
    draw(2);
    await later.end();

    const read = async (run) => {
      const { series, shaders } = await daemon.get(`/runs/${run.id}/export`);
      const sources = (names = []) => names.map((name) => shaders[name].source);
      const [{ durations, arms, shaders: before, modified_shaders: after }] = series;
      return [durations, arms, sources(before), sources(after)];
    };
    assert.deepEqual(await read(experiment), [[7, null, 7], [0, 1, 1], ["kept"], ["edit"]]);
    assert.deepEqual(await read(later), [[1000, 1001], undefined, ["page"], []]);
  }));

test("a killed daemon gets every sample once when it is back, and the file is whole meanwhile", () =>
  withOutage(async (first, back) => {
    const { recorder, draw } = newPage(first);
    const run = recorder.start();
    draw(100);
    assert.equal(await run.flush(), true);
    await first.kill();
    draw(50);
    assert.equal(await run.end(), false);
    assert.equal(run.link.state, "away");
    assert.match(run.link.reason, /No daemon answers at http.*Start samegeard/);
    const file = run.file();

    const daemon = await back();
    await until(() => run.link.state === "stored");
    for (const stored of [await daemon.get(`/runs/${run.id}`), await importFile(daemon, file)])
      assert.deepEqual([stored.status, stored.series[0].count, stored.lost], ["complete", 150, 0]);
  }));

test("batches whose answers are lost are not stored twice", () =>
  withDaemon(async (daemon) => {
    let posts = 0;
    const post = async (body) => {
      const response = await fetch(`${daemon.url}/api/v1/batches`, { method: "POST", body });
      const replies = new Uint8Array(await response.arrayBuffer());
      if (++posts % 3 === 1) throw new Error("the answer went astray");
      return replies;
    };
    const { recorder, draw } = newPage(daemon, { post });
    const run = recorder.start();
    for (let turn = 0; turn < 6; turn++) await (draw(10), run.flush());
    await until(() => run.end());
    assert.equal((await daemon.get(`/runs/${run.id}`)).series[0].count, 60);
  }));

test("without a daemon the buffer stays bounded, and every dropped sample is counted", () =>
  withOutage(async (first, back) => {
    await first.kill();
    const { recorder, draw } = newPage(first, { spoolBytes: SMALL_SPOOL_BYTES });
    const run = recorder.start();
    draw(200_000);
    const file = run.file();
    assert.equal(await run.end(), false);
    const { lost, waitingBytes } = run.link;
    assert.ok(lost > 0 && waitingBytes < SMALL_SPOOL_BYTES);

    const daemon = await back();
    assert.equal(await run.end(), true);
    for (const stored of [await daemon.get(`/runs/${run.id}`), await importFile(daemon, file)])
      assert.deepEqual([stored.lost, stored.series[0].count], [lost, 200_000 - lost]);
  }));

test("a run that the daemon has lost is not made again, and can still be saved", () =>
  withOutage(async (first, back) => {
    const { recorder, draw } = newPage(first);
    const run = recorder.start();
    draw(10);
    await run.flush();
    await first.kill();
    const daemon = await back({});
    draw(10);
    await until(async () => !(await run.end()) && run.link.state === "refused");
    assert.match(run.link.reason, /deleted.*another database/);
    assert.deepEqual((await daemon.get("/runs")).runs, []);
    assert.equal((await importFile(daemon, run.file())).series[0].count, 20);
  }));

test("only the latest runs wait for a daemon that is away", async () => {
  const { recorder } = newPage({ url: "" }, { post: () => Promise.reject(new Error("away")) });
  const runs = [];
  while (runs.length < 6) await runs[runs.push(recorder.start()) - 1].end();
  const states = runs.map((run) => run.link.state);
  assert.deepEqual(states, ["refused", "refused", "away", "away", "away", "away"]);
});

test("the daemon's own words explain a refused run and a failed comparison", () =>
  withDaemon(async (daemon) => {
    const { recorder } = newPage(daemon);
    const run = recorder.start({ fields: { dirty: "maybe" } });
    assert.equal(await run.end(), false);
    assert.equal(run.link.state, "refused");
    assert.match(run.link.reason, /dirty/);
    await assert.rejects(recorder.compare({ run: run.id }), new RegExp(run.id));
  }));

test("series past the limit count as lost, and the run says why", () =>
  withDaemon(async (daemon) => {
    const { recorder } = newPage(daemon);
    const run = recorder.start();
    const handles = Array.from({ length: 4098 }, (_, i) =>
      recorder.series({ name: `${i}`, kind: "pass" }),
    );
    for (const handle of handles.slice(-5)) recorder.sample(handle, 0, NaN, 1);
    await run.end();
    const { series, lost, warnings } = await daemon.get(`/runs/${run.id}`);
    assert.deepEqual([recorder.list().length, series.length, lost], [4096, 2, 3]);
    assert.match(warnings.join(), /more than 4096/);
  }));
