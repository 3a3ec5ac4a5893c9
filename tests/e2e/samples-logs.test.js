// Other people's frame logs and Apple recordings, in the folder that SAMEGEAR_SAMPLES names.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { withDaemon } from "../support/daemon.js";

const FOLDER = process.env.SAMEGEAR_SAMPLES;
const skip = !FOLDER && "set SAMEGEAR_SAMPLES to a folder of sample traces";
const NS_PER_UNIT = { ns: 1, us: 1e3, ms: 1e6, s: 1e9 };

function sampleTest(name, pattern, check) {
  test(name, { skip }, () =>
    withDaemon(async (daemon) => {
      const { files } = JSON.parse(readFileSync(join(FOLDER, "expected.json"), "utf8"));
      const paths = Object.keys(files).filter((path) => pattern.test(path));
      assert.ok(paths.length > 0);
      for (const path of paths) await check(daemon, readFileSync(join(FOLDER, path)), files[path]);
    }),
  );
}

async function durations(daemon, id, kind) {
  const { unit, series } = await daemon.get(`/runs/${id}/export`);
  return series
    .filter((one) => !kind || (one.kind ?? "pass") === kind)
    .flatMap((one) => one.durations.filter((value) => value !== null))
    .map((value) => Math.round(value * NS_PER_UNIT[unit]))
    .sort((a, b) => a - b);
}

sampleTest("frame logs agree in counts and medians", /^frame-logs/, async (daemon, file, want) => {
  const id = await daemon.post(file, { all: true });
  for (const [column, { count, median_ms }] of Object.entries(want.columns)) {
    const all = await durations(daemon, id, /GPU/.test(column) ? "pass" : "frame");
    assert.equal(all.length, count);
    const median = (all[(count - 1) >> 1] + all[count >> 1]) / 2e6;
    assert.ok(Math.abs(median - median_ms) <= 0.0001, `${column}: ${median}`);
  }
  const { series } = await daemon.get(`/runs/${id}`);
  assert.equal(series.filter(({ kind }) => kind === "frame").length, want.swap_chains);
});

sampleTest("GPU intervals agree for each process", /gpu-intervals/, async (daemon, file, want) => {
  for (const [pid, { rows, sum_ns, union_ns }] of Object.entries(want.by_pid)) {
    const id = await daemon.post(file, { process: pid });
    const { gpu } = await daemon.get(`/runs/${id}`);
    assert.deepEqual([gpu.sum_ns, gpu.busy_ns], [sum_ns, union_ns]);
    assert.equal((await durations(daemon, id, "pass")).length, rows);
  }
});

sampleTest("display tables agree", /xctrace.*display/, async (daemon, file, want) => {
  const all = await durations(daemon, await daemon.post(file));
  assert.deepEqual([all.length, all.reduce((a, b) => a + b)], [want.rows, want.duration_sum_ns]);
});

sampleTest("state readings agree", /powermetrics|thermal/, async (daemon, file, want) => {
  const run = { unit: "ms", series: [{ name: "blur", durations: [1] }] };
  const day = /<date>([\d-]+)/.exec(file)?.[1] ?? "2025-11-08";
  const id = await daemon.post(run, { started_at: day });
  const reply = await daemon.request("POST", `/runs/${id}/states`, { body: file });
  assert.ok(reply.status < 300, reply.text);
  const { states } = await daemon.get(`/runs/${id}/export`);
  const state = Object.assign({}, ...states);
  assert.equal(state.clock_mhz, want.gpu_freq_hz ?? want.gpu_active_mhz);
  assert.equal(state.thermal, (want.thermal_pressure ?? want.thermal_state)?.toLowerCase());
});
