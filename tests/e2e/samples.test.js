// Other people's traces, which are not part of the project. SAMEGEAR_SAMPLES names their folder,
// where expected.json gives each file's figures over all of its processes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { withDaemon } from "../support/daemon.js";
import { slicesNamed, sumOf } from "../support/slices.js";

const FOLDER = process.env.SAMEGEAR_SAMPLES;
const skip = !FOLDER && "set SAMEGEAR_SAMPLES to a folder of sample traces";

function tally(run, words) {
  return Number(run.warnings.find((text) => text.includes(words))?.match(/: (\d+)/)[1] ?? 0);
}

function check(run, { named_slices, complete_slices, counts }) {
  for (const [name, figures] of Object.entries(named_slices)) {
    assert.deepEqual(slicesNamed(run, name), figures, name);
  }
  const isSlice = ({ kind, track }) =>
    kind !== "frame" && kind !== "js" && !/\/(async|user timing)$/.test(track);
  assert.equal(sumOf(run, isSlice).count, complete_slices);
  assert.equal(tally(run, "never began"), counts.stray_end ?? 0);
  assert.equal(
    tally(run, "never ended"),
    (counts.unclosed ?? 0) + (counts.X_without_valid_dur ?? 0),
  );
  if (counts.cpu_samples) assert.ok(run.series.some((series) => series.kind === "js"));
  if (counts.kernels) {
    const kernels = sumOf(run, ({ kind, name }) => kind === "draw" && !/^Mem(cpy|set)/.test(name));
    assert.deepEqual(kernels, { count: counts.kernels, total_ns: counts.kernel_ns });
    assert.match(run.device.gpu, /NVIDIA|AMD/);
  }
}

test("traces from Chrome and PyTorch give their expected figures", { skip }, async (t) => {
  const { files } = JSON.parse(readFileSync(join(FOLDER, "expected.json"), "utf8"));
  const traces = Object.entries(files).filter(([path]) => /^(chrome|kineto)\//.test(path));
  assert.ok(traces.length > 0);
  await withDaemon(async (daemon) => {
    for (const [path, expected] of traces) {
      await t.test(path, async () => {
        const id = await daemon.post(readFileSync(join(FOLDER, path)), { all: true });
        check(await daemon.get(`/runs/${id}`), expected);
      });
    }
  });
});
