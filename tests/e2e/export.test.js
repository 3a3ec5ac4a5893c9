import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { lockedRun, output, refused } from "../support/cli.js";
import { Daemon, scratch } from "../support/daemon.js";
import { end, samples, series, Writer } from "../support/wire.js";

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon.stop());

const PARSE = `
import csv, io, json, sys
print(json.dumps(list(csv.DictReader(io.TextIOWrapper(sys.stdin.buffer, "utf-8", newline="")))))`;
const csvRows = (input) => JSON.parse(execFileSync("python3", ["-c", PARSE], { input }));
const jsonRows = (text) => text.trimEnd().split("\n").map(JSON.parse);
const numbers = (row) => [row.sample, row.frame, row.arm, row.start_ns, row.duration_ns, row.lost];
const exported = async (id, format) =>
  (await daemon.request("GET", `/runs/${id}/export?format=${format}`)).text;

const NAME = '=1+1, "é"/\n';
const LARGEST = Number.MAX_SAFE_INTEGER;
const AWKWARD = {
  unit: "ns",
  series: [
    { name: "main", kind: "command_buffer", track: "queue", durations: [LARGEST, 0] },
    {
      name: NAME,
      parent: ["main"],
      track: "queue",
      durations: [7, null, 9],
      starts: [-5, 10, null],
      frames: [null, 4, 4],
      arms: [0, 1, 1],
    },
  ],
};
const NUMBERS = [
  [0, 0, null, null, LARGEST, false],
  [1, 1, null, null, 0, false],
  [0, null, 0, -5, 7, false],
  [1, 4, 1, 10, null, true],
  [2, 4, 1, null, 9, false],
];

test("NDJSON has every sample, and what is unknown is null", async () => {
  const id = await daemon.post(AWKWARD);
  const rows = jsonRows(await exported(id, "ndjson"));
  assert.deepEqual(rows.map(numbers), NUMBERS);
  const { run, series, name, path, kind, track } = rows[2];
  const stored = (await daemon.get(`/runs/${id}`)).series[1];
  assert.deepEqual(
    [run, series, name, path, kind, track],
    [id, stored.id, NAME, ["main", NAME], "pass", "queue"],
  );
});

test("CSV has the same, and a name is no formula", async () => {
  const id = await daemon.post(AWKWARD);
  const rows = csvRows(await exported(id, "csv"));
  const asText = NUMBERS.map((row) => row.map((value) => `${value ?? ""}`));
  assert.deepEqual(rows.map(numbers), asText);
  assert.deepEqual([rows[2].name, rows[2].path], [`'${NAME}`, `main/${NAME.replace("/", "\\/")}`]);
  assert.deepEqual(Object.keys(rows[0]), Object.keys(jsonRows(await exported(id, "ndjson"))[0]));
});

test("several runs make one table, each once", async () => {
  const ids = [await daemon.post(lockedRun(1)), await daemon.post(lockedRun(2))];
  const path = join(scratch(), "samples.csv");
  await output(daemon.cli(["export", ...ids, ids[0].slice(0, 8), "-o", path]));
  const runs = csvRows(readFileSync(path)).map(({ run }) => run);
  assert.deepEqual(
    runs,
    ids.flatMap((id) => Array(400).fill(id)),
  );
  await refused(daemon.cli(["import", path]), /table of samples.*--format run/);
  await refused(daemon.cli(["export", ...ids]), /--format csv or ndjson/);
  await refused(
    daemon.cli(["export", ids[0], "0".repeat(16), "--format", "csv"]),
    /no run "0{16}"/,
  );
});

/** Starts to export a live run that is more text than sockets hold, and reads none of it yet. */
async function stalledExport(t) {
  const writer = new Writer(daemon.zmq);
  t.after(() => writer.close());
  let count = 0;
  const record = (more) =>
    writer.send(samples(1, { durations: Array.from({ length: more }, () => count++) }));
  await writer.send(series(1, "x".repeat(1000)));
  for (const more of [16_384, 1000, 1000, 1000]) await record(more);
  const request = get(`${daemon.url}/api/v1/runs/${writer.id}/export?format=csv&header=false`);
  const [response] = await once(request, "response");
  return { writer, record, count, read: async () => `${Buffer.concat(await response.toArray())}` };
}

test("a live run is exported as it stood, though its chunks are merged meanwhile", async (t) => {
  const { writer, record, count, read } = await stalledExport(t);
  await record(500);
  await writer.send(end());
  const lines = (await read()).trimEnd().split("\n");
  assert.equal(lines.length, count);
  assert.ok(lines.every((line, i) => line.endsWith(`,${i},${i},,,${i},false`)));
});

test("an export whose run is deleted breaks off, and does not look whole", async (t) => {
  const { writer, read } = await stalledExport(t);
  await writer.send(end());
  assert.equal((await daemon.request("DELETE", `/runs/${writer.id}`)).status, 204);
  await assert.rejects(read(), /aborted/);
});
