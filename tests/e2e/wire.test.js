import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { Daemon, ROOT, until, withDaemon } from "../support/daemon.js";
import { sql } from "../support/database.js";
import { ownPlace } from "../support/ports.js";
import * as w from "../support/wire.js";

let daemon;

function connectWriter(t, options, to = daemon) {
  const writer = new w.Writer(to.zmq, options);
  t.after(() => writer.close());
  return writer;
}

const exported = (id, from = daemon) => from.get(`/runs/${id}/export`);
const statusOf = async (id, from = daemon) => (await from.get(`/runs/${id}`)).status;
const exists = async (id, from = daemon) =>
  (await from.request("GET", `/runs/${id}`)).status === 200;
const ORIGIN = 1_772_366_400_000_000_000n; // 2026-03-01T12:00:00Z

describe("the wire protocol", () => {
  before(async () => (daemon = await Daemon.start()));
  after(() => daemon.stop());

  test("the example in the protocol's page is a valid batch", async (t) => {
    const page = readFileSync(join(ROOT, "schema/wire.md"), "utf8");
    const lines = page.match(/```text\n([^`]*)```/)[1].split("\n");
    const hex = lines.map((line) => line.split(/ {3,}/)[0].replaceAll(" ", "")).join("");
    const reply = await connectWriter(t).exchange(Buffer.from(hex, "hex"));

    assert.deepEqual(reply, { status: "stored", sequence: 1, text: "" });
    const file = await exported("0000000000000001");
    assert.deepEqual(file.series, [
      { name: "blur", kind: "pass", durations: [1000, 1010], frames: [0, 1] },
    ]);
    assert.equal(file.status, "complete");
  });

  test("every part of the model comes back as it was sent", async (t) => {
    const writer = connectWriter(t);
    await writer.send(
      w.clock(ORIGIN),
      w.field("benchmark", "sponza"),
      w.field("dirty", "true"),
      w.field("tag", "nightly"),
      w.field("condition.resolution", "2436x1125"),
      w.series(1, "main", { kind: "command_buffer", track: "queue 0" }),
      w.series(7, "lighting ✨", { parent: 1, track: "queue 0", flags: 1 }),
      w.shader("v2", { language: "msl", source: "kernel void f() {}" }),
      w.uses(7, 1, "v2"),
      w.samples(7, {
        durations: [47, -1, 2 ** 53 - 1],
        starts: [-5, w.NO_START, 9],
        frames: [-1, 3, 2],
        arms: [0, 1, 1],
      }),
      w.reading("level", 0, 1),
      w.reading("temperature_c", 5, 49.1, 20),
      w.reading("level", 30, NaN),
      w.lost(2),
      w.warning("counters ran out"),
    );
    await writer.send(w.field("gpu", "Apple A11 GPU"), w.lost(3), w.end());

    assert.deepEqual(await exported(writer.id), {
      version: 1,
      unit: "ns",
      project: "default",
      benchmark: "sponza",
      dirty: true,
      timing: "live",
      device: { gpu: "Apple A11 GPU" },
      started_at: "2026-03-01T12:00:00Z",
      tags: ["nightly"],
      conditions: { resolution: "2436x1125" },
      status: "complete",
      lost: 5,
      warnings: ["counters ran out"],
      shaders: { v2: { language: "msl", source: "kernel void f() {}" } },
      series: [
        { name: "main", kind: "command_buffer", track: "queue 0", durations: [] },
        {
          name: "lighting ✨",
          kind: "pass",
          parent: ["main"],
          own_clock: true,
          modified_shaders: ["v2"],
          durations: [47, null, 2 ** 53 - 1],
          starts: [-5, null, 9],
          frames: [null, 3, 2],
          arms: [0, 1, 1],
        },
      ],
      states: [
        { start: 0, level: "medium" },
        { start: 5, end: 20, temperature_c: 49.1 },
        { start: 30, level: null },
      ],
    });
  });

  test("a repeat is stored once, and a gap asks for a resend", async (t) => {
    const writer = connectWriter(t);
    const batch = (n) => writer.batch(n, w.series(1, "a"), w.samples(1, { durations: [n] }));
    const replies = [];
    for (const n of [2, 1, 1, 3, 2, 1, 3]) replies.push(await writer.exchange(batch(n)));
    replies.push(await writer.ping());

    assert.equal(
      replies.map((reply) => `${reply.status} ${reply.sequence}`).join(", "),
      "resend 0, stored 1, stored 1, resend 1, stored 2, stored 2, stored 3, resend 3",
    );
    assert.deepEqual((await exported(writer.id)).series[0].durations, [1, 2, 3]);
  });

  test("writers share a run's series, each on its own clock", async (t) => {
    const hook = connectWriter(t);
    const sampler = connectWriter(t, { id: hook.id });
    await hook.send(
      w.clock(ORIGIN),
      w.series(1, "a"),
      w.samples(1, { durations: [1], starts: [0] }),
    );
    await sampler.send(
      w.clock(ORIGIN + 1000n),
      w.series(5, "a"),
      w.series(1, "gpu clock", { flags: 1 }),
      w.samples(5, { durations: [2], starts: [10] }),
      w.samples(1, { durations: [3], starts: [10] }),
      w.reading("clock_mhz", 20, 1980),
    );
    await hook.send(w.end());
    assert.equal(await statusOf(hook.id), "recording");
    await sampler.send(w.end());

    const file = await exported(hook.id);
    assert.equal(file.status, "complete");
    assert.deepEqual(
      file.series.map((series) => series.starts),
      [[0, 1010], [10]],
    );
    assert.deepEqual(file.states, [{ start: 1020, clock_mhz: 1980 }]);
  });

  test("large batches, which are packed ahead, follow the same rules", async (t) => {
    const durations = Array.from({ length: 16_384 }, (_, i) => (i * 7919) % 1009);
    const starts = durations.map((_, i) => i * 1e6);
    const large = w.samples(1, { durations, starts });
    assert.ok(large.length > 64 << 10);
    const first = connectWriter(t);
    const later = connectWriter(t, { id: first.id });
    await first.send(w.clock(ORIGIN), w.series(1, "a"));
    await first.send(large, w.series(2, "b"), w.samples(2, { durations: [4], arms: [1] }));
    await later.send(w.clock(ORIGIN + 1000n), w.series(1, "a"), large);
    await later.send(large);
    for (const [record, message] of [
      [w.samples(1, { durations: [-2] }), /sample 0 is -2/],
      [w.samples(9, { durations: [1] }), /series 9 has not been named/],
    ])
      assert.match((await first.offer(large, record)).text, message);

    const [a, b] = (await exported(first.id)).series;
    const shifted = starts.map((start) => start + 1000);
    assert.deepEqual(a.starts, [...starts, ...shifted, ...shifted]);
    assert.deepEqual(a.durations, [...durations, ...durations, ...durations]);
    assert.deepEqual([b.durations, b.arms], [[4], [1]]);
  });

  test("many small batches keep their order through merging", async (t) => {
    const writer = connectWriter(t);
    await writer.send(w.series(1, "a"));
    const durations = [];
    for (let batch = 0; batch < 6; batch++) {
      const sizes =
        batch === 3 ? [3000] : Array.from({ length: 50 }, (_, i) => 1 + ((i * 37) % 200));
      const records = sizes.map((length) => {
        const more = Array.from({ length }, (_, i) => ((durations.length + i) * 7919) % 100_003);
        durations.push(...more);
        return w.samples(1, { durations: more });
      });
      await writer.send(...records);
      const live = await daemon.get(`/runs/${writer.id}`);
      assert.deepEqual([live.status, live.series[0].count], ["recording", durations.length]);
    }
    await writer.send(w.end());
    assert.deepEqual((await exported(writer.id)).series[0].durations, durations);
  });

  test("a live series ends up in a few large chunks", async (t) => {
    const writer = connectWriter(t);
    const durations = Array.from({ length: 16_000 }, (_, i) => (i * 7919) % 100_003);
    const records = [];
    for (let i = 0; i < durations.length; i += 40)
      records.push(w.samples(1, { durations: durations.slice(i, i + 40) }));
    await writer.send(w.series(1, "compacted"), ...records, w.end());

    const query = `SELECT c.sample_count FROM chunks c JOIN series s ON s.id = c.series
      WHERE s.name = 'compacted' ORDER BY first_sample`;
    assert.equal(sql(daemon.db, query), "12800\n3200");
    assert.deepEqual((await exported(writer.id)).series[0].durations, durations);
  });

  test("columns may come in blocks", async (t) => {
    const writer = connectWriter(t);
    const [one, count, framesInBlocks] = [1, 66, 2 + 8].map(w.uint);
    const durations = [2, 0xd0, 0x07, ...Array(2 * 63).fill(0), 1, 20, 19]; // 1000, then +10, -10
    const frames = [0, 1, 2, 2]; // a block without bytes, then +1, +1
    const body = Buffer.from([...durations, ...frames]);
    await writer.send(w.series(1, "a"), w.record(6, one, count, framesInBlocks, body));

    const [series] = (await exported(writer.id)).series;
    assert.deepEqual(series.durations, [...Array(64).fill(1000), 1010, 1000]);
    assert.deepEqual(series.frames, [...Array(64).fill(0), 1, 2]);
  });

  test("a bad batch is refused whole, with its cause and place", async (t) => {
    const writer = connectWriter(t);
    await writer.send(w.series(1, "a"), w.samples(1, { durations: [5] }));
    const nested = Array.from({ length: 256 }, (_, i) => w.series(i + 2, "b", { parent: i + 1 }));
    const cases = [
      [
        w.samples(1, { durations: [1, -2] }),
        /samples record at byte \d+: .*sample 1 is -2.*negative/,
      ],
      [w.samples(1, { durations: [2 ** 53] }), /past 2\^53/],
      [w.samples(1, { durations: [1], arms: [2] }), /arm of sample 0 is 2/],
      [w.samples(1, { durations: [1, 2], starts: [1] }), /cut short/],
      [w.record(6, Buffer.from([1, 1, 8, 9]), Buffer.alloc(9)), /width is over 8/],
      [w.record(6, Buffer.from([1, 2, 8, 1, 4])), /block is cut short/],
      [w.record(6, Buffer.from([1, 1, 8, 1, 3])), /sample 0 is -2.*negative/],
      [w.samples(9, { durations: [1] }), /series 9 has not been named/],
      [w.series(2, "b", { parent: 8 }), /parent of "b": series 8 has not been named/],
      [w.series(1, "other"), /number 1 already names another series/],
      [w.series(2, ""), /name is empty/],
      [w.series(2, Buffer.from([0xc3, 0x28])), /not UTF-8/],
      [w.series(2, "a\0b"), /without NUL/],
      [w.field("timing", "soon"), /timing is "soon"; use live or capture/],
      [w.reading("clock_mhz", 0, Infinity), /clock_mhz cannot be inf/],
      [w.reading("level", 0, 0.5), /level cannot be 0.5/],
      [w.attach(writer.id), /only an import can attach/],
      [Buffer.from([6, 200]), /cut short/],
      [Buffer.alloc(11, 0xff), /more than 64 bits/],
      [Buffer.concat([w.end(), w.lost(1)]), /has ended/],
      [w.series(2, "x".repeat(4097)), /4097 bytes; the limit is 4096/, "too much"],
      [Buffer.concat(nested), /at most 256 deep/, "too much"],
      [Buffer.alloc(1 << 20), /the limit is 1048576/, "too much"],
    ];
    for (const [record, message, status = "refused"] of cases) {
      const good = [w.field("title", "half"), w.samples(1, { durations: [6] })];
      const reply = await writer.offer(...good, record);
      assert.match(reply.text, message);
      assert.deepEqual([reply.status, reply.sequence], [status, 1], reply.text);
    }

    await writer.send(w.samples(1, { durations: [7] }), w.end());
    const file = await exported(writer.id);
    assert.deepEqual(file.series, [{ name: "a", kind: "pass", durations: [5, 7] }]);
    assert.equal(file.title, undefined);
  });

  test("what is not a batch is refused, and makes no run", async (t) => {
    const writer = connectWriter(t);
    const changed = (offset, value) => writer.batch(1, w.lost(1)).fill(value, offset, offset + 1);
    const cases = [
      [Buffer.from("GET / HTTP/1.1"), /not a samegear batch/],
      [Buffer.alloc(0), /not a samegear batch/],
      [changed(4, 2), /wire version 2/],
      [changed(5, 2), /type 2/],
      [changed(8, 99), /has 35 bytes, but its header says 99/],
      [["", writer.batch(1)], /has 2 frames/],
      [writer.batch(1, w.samples(1, { durations: [1] })), /has not been named/],
    ];
    for (const [message, expected] of cases) {
      const reply = await writer.exchange(message);
      assert.equal(reply.status, "refused");
      assert.match(reply.text, expected);
    }
    assert.equal(await exists(writer.id), false);
  });

  test("a frame too large to answer leaves the daemon serving", async (t) => {
    const writer = connectWriter(t);
    const dropped = new Promise((resolve) => writer.socket.events.on("disconnect", resolve));
    await writer.socket.send(writer.batch(1, Buffer.alloc(5 << 20)));
    await dropped;
    await writer.send(w.end());
    assert.equal(await statusOf(writer.id), "complete");
  });

  test("a peer that skips ZeroMQ's greeting, as a web page must, is cut off unheard", async (t) => {
    const writer = connectWriter(t);
    const batch = writer.batch(1, w.end());
    const socket = connect(Number(daemon.zmq.split(":").at(-1)), "127.0.0.1");
    socket.on("error", () => {}).resume();
    socket.write(Buffer.concat([Buffer.from([1, 0, batch.length + 1, 0]), batch]));
    await new Promise((resolve) => socket.on("close", resolve));
    assert.equal((await writer.ping()).sequence, 0);
  });

  test("records and fields from a later release are skipped with a warning", async (t) => {
    const writer = connectWriter(t);
    const longerLost = w.record(8, w.uint(4), w.text("a later part"));
    await writer.send(w.record(99, w.text("new")), w.field("colour", "red"), longerLost, w.end());

    const run = await daemon.get(`/runs/${writer.id}`);
    assert.equal(run.lost, 4);
    assert.match(run.warnings.join("\n"), /newer client[^]*unknown field "colour"/);
  });

  test("an import is hidden until it ends, and vanishes if it fails", async (t) => {
    const start = async () => {
      const writer = connectWriter(t, { isImport: true });
      await writer.send(w.field("project", "hidden"), w.field("gpu", "Unseen"), w.series(1, "a"));
      return writer;
    };
    const [ended, refused, discarded] = [await start(), await start(), await start()];
    const listed = async () => (await daemon.get("/runs?project=hidden")).runs.map((run) => run.id);
    assert.deepEqual(await listed(), []);
    assert.equal(await exists(ended.id), false);
    assert.doesNotMatch(JSON.stringify(await daemon.get("/devices")), /Unseen/);
    assert.match((await connectWriter(t, { id: ended.id }).offer(w.end())).text, /only one/);

    await ended.send(w.end());
    await discarded.send(w.end(2));
    assert.equal((await refused.offer(w.samples(2, { durations: [1] }))).status, "refused");
    assert.deepEqual(await refused.offer(w.end()), { status: "resend", sequence: 0, text: "" });
    assert.deepEqual(await listed(), [ended.id]);
  });

  test("a restart keeps what was acknowledged, and sweeps unfinished imports", async (t) => {
    const first = await Daemon.start(await ownPlace());
    const live = connectWriter(t, {}, first);
    const partial = connectWriter(t, { isImport: true }, first);
    await live.send(w.series(1, "a"), w.samples(1, { durations: [1] }));
    await partial.send(w.series(1, "a"));
    await first.kill();

    await withDaemon(
      async (second) => {
        const again = (old) => connectWriter(t, { id: old.id, ...old }, second);
        assert.equal((await again(partial).ping()).sequence, 0);
        const writer = again(live);
        writer.sequence = (await writer.ping()).sequence;
        await writer.send(w.samples(1, { durations: [2] }), w.end());
        assert.deepEqual((await exported(live.id, second)).series[0].durations, [1, 2]);
      },
      { db: first.db },
    );
  });

  test("a silent writer's run is interrupted, keeps its samples, and can go on", (t) =>
    withDaemon(
      async (impatient) => {
        const writer = connectWriter(t, {}, impatient);
        await writer.send(w.series(1, "a"), w.samples(1, { durations: [1] }));
        await until(async () => (await statusOf(writer.id, impatient)) === "interrupted");
        assert.equal((await impatient.get(`/runs/${writer.id}`)).series[0].count, 1);

        await writer.send(w.samples(1, { durations: [2] }), w.end());
        const run = await impatient.get(`/runs/${writer.id}`);
        assert.deepEqual([run.status, run.series[0].count], ["complete", 2]);
      },
      { args: ["--client-timeout", "0.2"] },
    ));
});
