import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { Daemon, ROOT, run } from "../support/daemon.js";
import { load } from "../support/packages.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const Ajv = load("ajv/dist/2020");
const ajv = load("ajv-formats")(new Ajv({ allowUnionTypes: true }));
const conforms = ajv.compile(JSON.parse(read("schema/run.schema.json")));

const SMALLEST = { unit: "ms", series: [{ name: "blur", durations: [1.5] }] };
const withSeries = (keys) => ({ unit: "ms", series: [{ ...SMALLEST.series[0], ...keys }] });
const withState = (keys) => ({ ...SMALLEST, states: [{ start: 0, ...keys }] });

const GOOD = [
  SMALLEST,
  JSON.parse(read("tests/fuzz/seeds/run-file/everything.json")),
  ...[...read("docs/run-file.md").matchAll(/```json\n(.*?)```/gs)].map(([, text]) =>
    JSON.parse(text),
  ),
  { ...SMALLEST, branch: null, device: null, extra: [1] },
  withSeries({ parent: null, starts: [-2], frames: [null], arms: null }),
  withState({ end: null, level: "unknown", throttle: false, temperature_c: -5 }),
];

const BAD = [
  { series: SMALLEST.series },
  { unit: "ms" },
  { unit: "ms", series: [] },
  { unit: "ms", series: {} },
  { unit: "ms", series: [{ name: "blur" }] },
  { unit: "ms", series: [{ durations: [1] }] },
  ...[
    { unit: "minutes" },
    { version: 2 },
    { timing: "replay" },
    { dirty: "perhaps" },
    { status: "recording" },
    { started_at: "yesterday" },
    { budget_ns: 16.7 },
    { lost: -1 },
    { device: "M3" },
    { tags: "nightly" },
    { conditions: { size: [1, 2] } },
    { conditions: { "": "x" } },
    { shaders: { a: "source" } },
    { notes: "x".repeat(4097) },
    { states: [{ level: "medium" }] },
  ].map((keys) => ({ ...SMALLEST, ...keys })),
  ...[
    { name: "" },
    { kind: "shader" },
    { durations: [-1] },
    { durations: ["1"] },
    { durations: 1 },
    { frames: [-1] },
    { frames: [0.5] },
    { arms: [2] },
    { arms: [null] },
    { parent: -1 },
    { shaders: [""] },
    { own_clock: 1 },
  ].map(withSeries),
  ...[{ level: "high" }, { locked: "yes" }, { clock_mhz: -1 }, { thermal: 2 }].map(withState),
];

describe("the run file", () => {
  let daemon;
  before(async () => (daemon = await Daemon.start()));
  after(() => daemon.stop());

  test("the schema and the importer take the same good files, and their exports", async () => {
    for (const file of GOOD) {
      assert.ok(conforms(file), ajv.errorsText(conforms.errors));
      const exported = await daemon.get(`/runs/${await daemon.post(file)}/export`);
      assert.ok(conforms(exported), ajv.errorsText(conforms.errors));
      assert.deepEqual(await daemon.get(`/runs/${await daemon.post(exported)}/export`), exported);
    }
  });

  test("the schema and the importer refuse the same bad files, and nothing is stored", async () => {
    const stored = await daemon.get("/runs");
    for (const body of BAD) {
      const { status } = await daemon.request("POST", "/runs", { body });
      assert.ok(!conforms(body) && status >= 400 && status < 500, JSON.stringify(body));
    }
    assert.deepEqual(await daemon.get("/runs"), stored);
  });

  test("a gzip bomb is refused long before the limit of size", async () => {
    const spaces = Array(20).fill(gzipSync(Buffer.alloc(16 << 20, " ")));
    const body = Buffer.concat([gzipSync('{"unit": "ms", "series": ['), ...spaces]);
    const { status, json } = await daemon.request("POST", "/runs", { body });
    assert.equal(status, 413);
    assert.match(json.error.message, /unpacks to over 200 times its size.*unpack it first/);
  });

  test("gzipped UTF-16 gives the same run, titled by the file's name", async () => {
    const saved = gzipSync(Buffer.from(`\ufeff${JSON.stringify(SMALLEST)}\r\n`, "utf16le"));
    const stored = await daemon.get(`/runs/${await daemon.post(saved, { name: "out/a.json.gz" })}`);
    assert.equal(stored.title, "a.json.gz");
    assert.equal(stored.series[0].total_ns, 1_500_000);
  });
});

test("the importer's exit status says whose fault it was", async () => {
  const importing = (file, ...args) =>
    run("samegear-importer", args, { input: JSON.stringify(file) });
  const good = await importing(SMALLEST, "variant=a=b");
  assert.equal(good.status, 0);
  assert.match(good.stdout, /^GEAR.*variant.a=b/s);

  const bad = await importing(SMALLEST, "colour=red");
  assert.deepEqual([bad.status, bad.stdout], [2, ""]);
  assert.match(bad.stderr, /^"colour" is not a setting; use project, .* or into\n$/);
  assert.equal((await importing(withSeries({ name: "x".repeat(5000) }))).status, 3);
});
