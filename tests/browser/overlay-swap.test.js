// The verdicts of live swaps, on our example and on a three.js scene. The scripted GPU charges each
// pass for the shader that it really binds.
/* global samegear */
import assert from "node:assert/strict";
import { OCTAVE_NS, scriptGpu } from "../support/scripted-gpu.js";
import { EXAMPLE, webgpuTests, withOverlay } from "../support/webgpu.js";

const test = webgpuTests();
const FRAMES_OF_SAME_SOURCE = 80;

const THREE_SCENE = `<!doctype html><link rel=icon href=data:,><body>
<script type="importmap">{"imports": {"three/webgpu": "/node_modules/three/build/three.webgpu.js"}}</script>
<script type="module">
import * as THREE from "three/webgpu";
const renderer = new THREE.WebGPURenderer();
renderer.setSize(64, 64);
document.body.append(renderer.domElement);
const material = new THREE.MeshBasicNodeMaterial();
material.colorNode = THREE.TSL.wgslFn(\`fn waves(at: vec2f) -> vec3f {
  const OCTAVES = 4;
  var sum = at;
  for (var i = 0; i < OCTAVES; i++) { sum += sin(sum.yx * f32(i)) / 64; }
  return vec3f(sum, 0);
}\`)({ at: THREE.TSL.uv() });
const scene = new THREE.Scene().add(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material));
const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);
renderer.setAnimationLoop(() => renderer.render(scene, camera));
</script>`;

/**
 * In the page: tries the shader with `factor` times its loop, until the verdict is settled, or for
 * `frames`.
 */
async function tryEdit({ factor, frames = Infinity }) {
  const shader = samegear.shaders().find(({ source }) => source.includes("OCTAVES"));
  const edited = shader.source.replace(/(?<=OCTAVES = )\d+/, (octaves) => factor * octaves);
  const looks = [];
  let experiment;
  await new Promise((resolve, reject) => {
    const onUpdate = (comparison) => {
      if (comparison) looks.push(comparison.verdict);
      const isLongEnough = comparison && experiment.run.frames >= frames;
      if (comparison?.settled || isLongEnough || !experiment.running) resolve();
    };
    samegear.swap(shader.name, edited, { onUpdate }).then((one) => (experiment = one), reject);
  });
  const comparison = await experiment.stop();
  const pass = comparison?.series.find(({ name }) => shader.passes.includes(name));
  return { comparison, pass, looks, problem: experiment.problem };
}

/** Returns the name of the pass that twice the work made slower. */
async function assertHonestVerdicts(page) {
  await page.waitForFunction(() =>
    samegear.shaders().some(({ source, passes }) => /OCTAVES/.test(source) && passes.length > 0),
  );
  const same = await page.evaluate(tryEdit, { factor: 1, frames: FRAMES_OF_SAME_SOURCE });
  assert.equal(same.problem, null);
  assert.match(same.looks.join(" "), /^((same|inconclusive) ?)+$/);
  assert.equal(same.pass.verdict, "same");

  const { comparison, pass, looks } = await page.evaluate(tryEdit, { factor: 2 });
  assert.equal(comparison.verdict, "slower", comparison.summary);
  assert.match(looks.join(" "), /^((slower|inconclusive) ?)+$/);
  assert.deepEqual([pass.verdict, pass.evidence], ["slower", "interleaved"]);
  assert.ok(Math.abs(pass.candidate_ns - pass.baseline_ns - 4 * OCTAVE_NS) < OCTAVE_NS / 10);
  return pass.name;
}

for (const isCoarse of [false, true]) {
  const timestamps = isCoarse ? "stock Chrome's timestamps" : "exact timestamps";
  test(`twice the work is slower, and the same source is not, with ${timestamps}`, async ({
    page,
    daemon,
  }) => {
    await scriptGpu(page, { coarse: isCoarse });
    await page.goto(withOverlay(`${EXAMPLE}&work=4`, daemon, { panel: false }));
    assert.equal(await assertHonestVerdicts(page), "lighting");
  });
}

test("twice the work is slower, and the same source is not, in three.js", async ({
  page,
  daemon,
  site,
}) => {
  site.pages.set("/three.html", THREE_SCENE);
  await scriptGpu(page);
  await page.goto(withOverlay("/three.html", daemon, { panel: false }));
  await assertHonestVerdicts(page);
});
