// Perfetto's own fixtures, which are not part of the project. SAMEGEAR_SAMPLES names their folder.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { withDaemon } from "../support/daemon.js";
import { slicesNamed, sumOf } from "../support/slices.js";

const FOLDER = process.env.SAMEGEAR_SAMPLES;
const skip = !FOLDER && "set SAMEGEAR_SAMPLES to a folder of sample traces";
const sample = (name) => readFileSync(join(FOLDER, name));

test("Perfetto traces give their expected figures", { skip }, async () => {
  const { files } = JSON.parse(sample("expected.json"));
  const paths = Object.keys(files).filter((path) => path.startsWith("perfetto/"));
  assert.ok(paths.length > 0);
  await withDaemon(async (daemon) => {
    for (const path of paths) {
      const posted = daemon.post(sample(path), { all: true });
      if (path.endsWith("gpu-frequency.pftrace")) {
        const { states } = await daemon.get(`/runs/${await posted}`);
        assert.match(states[0].label, /MHz/);
        continue;
      }
      if (files[path].complete_slices === 0) {
        await assert.rejects(posted, /no timings/, path);
        continue;
      }
      const run = await daemon.get(`/runs/${await posted}`);
      assert.equal(sumOf(run, () => true).count, files[path].complete_slices, path);
      for (const [name, figures] of Object.entries(files[path].named_slices)) {
        assert.deepEqual(slicesNamed(run, name), figures, `${path}: ${name}`);
      }
    }
  });
});

test("joined Perfetto traces give the GPU's name and its clock", { skip }, async () => {
  const parts = ["gpu-info", "gpu-frequency", "render-stages-flow"];
  const trace = Buffer.concat(parts.map((part) => sample(`perfetto/perfetto-${part}.pftrace`)));
  await withDaemon(async (daemon) => {
    const file = await daemon.get(`/runs/${await daemon.post(trace)}/export`);
    assert.match(file.device.gpu, /A100/);
    assert.deepEqual(
      file.states.map((state) => state.clock_mhz),
      [585, 603],
    );
  });
});
