import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { constants, gunzipSync } from "node:zlib";
import { Daemon, ROOT } from "../support/daemon.js";
import { slicesNamed } from "../support/slices.js";

const recording = (name) => readFileSync(join(ROOT, "tests/data/chromium", name));
const EXPECTED = JSON.parse(recording("expected.json"));
const findings = (run) => run.findings.map((finding) => finding.text).join("\n");

describe("importing real recordings", () => {
  let daemon;
  before(async () => (daemon = await Daemon.start()));
  after(() => daemon.stop());
  const imported = async (file, query) => daemon.get(`/runs/${await daemon.post(file, query)}`);

  const CULPRITS = {
    "devtools.json.gz": /writeTexture/,
    "gpu.json.gz": /hitch-pipeline/,
    "gpu.pftrace.gz": /hitch-pipeline/,
  };
  for (const [name, culprit] of Object.entries(CULPRITS)) {
    test(`${name} gives its known figures, its device and its culprit`, async () => {
      const run = await imported(recording(name), { all: true });
      for (const [slice, { count, total_ns }] of Object.entries(EXPECTED[name].slices)) {
        assert.deepEqual(slicesNamed(run, slice), { count, total_ns }, slice);
      }
      assert.equal(run.frames, 120);
      assert.equal(run.device.gpu, "SwiftShader Device (Subzero)");
      assert.equal(run.gpu.sum_ns, null, "GPUTask is CPU time");
      assert.match(findings(run), culprit);
    });
  }

  test("only the page and the GPU process are stored, without ids or the command line", async () => {
    const id = await daemon.post(recording("devtools.json.gz"), { budget: "30fps" });
    const file = await daemon.get(`/runs/${id}/export`);
    const processes = new Set(
      file.series.filter((series) => series.track).map(({ track }) => track.split("/")[0]),
    );
    assert.deepEqual([...processes].sort(), ["GPU Process", "Renderer"]);
    assert.equal(file.budget_ns, 33_333_333);
    assert.doesNotMatch(JSON.stringify(file), /--headless|xxx_|"[^":,]*19641[^":,]*"/);
  });

  test("a recording that is cut off keeps its whole events", async () => {
    const packed = recording("gpu.json.gz").subarray(0, 100_000);
    const unpacked = gunzipSync(packed, { finishFlush: constants.Z_SYNC_FLUSH });
    const whole = unpacked.toString().match(/"name":"FireAnimationFrame".*\}/g).length;
    assert.ok(whole < 120);
    for (const file of [packed, unpacked]) {
      const run = await imported(file);
      assert.equal(slicesNamed(run, "FireAnimationFrame").count, whole);
      assert.equal(run.status, "interrupted");
      assert.equal(run.warnings.filter((text) => text.includes("cut off")).length, 1);
    }
  });

  test("overlapping GPU passes are busy for their union, not their sum", async () => {
    const passes = [0, 1000, 2000].map((ts) => ({ ph: "X", name: `at ${ts}`, ts, dur: 8000 }));
    const { gpu } = await imported(passes, { slices: "gpu" });
    assert.deepEqual(gpu, { sum_ns: 24e6, busy_ns: 10e6, span_ns: 10e6 });
  });

  test("a recorded CSV file gives its passes, and its other columns are not passes", async () => {
    const archive = join(ROOT, "tests/data/h100.tar.gz");
    const names = execFileSync("tar", ["-tzf", archive], { encoding: "utf8" }).split("\n");
    const member = names.find((name) => name.endsWith("001_settle_1000_1000_0.csv"));
    const text = execFileSync("tar", ["-xzOf", archive, member], { encoding: "utf8" });
    const [header, ...rows] = text
      .trim()
      .split(/\r?\n/)
      .map((line) => line.split(","));
    const run = await imported(text, { unit: "ns" });

    const passes = run.series.filter((series) => series.kind === "pass");
    assert.deepEqual(
      passes.map((pass) => pass.name),
      ["lighting", "blur", "ssao", "tonemap"],
    );
    for (const pass of passes) {
      const column = header.indexOf(pass.name);
      assert.equal(
        pass.total_ns,
        rows.reduce((sum, row) => sum + Number(row[column]), 0),
      );
    }
    assert.deepEqual([run.interleaved, run.warnings], [false, []]);
    assert.ok(
      run.states.length > 1 && run.states.at(-1).end_ns > 2e9,
      "states lie on its time axis",
    );
  });
});
