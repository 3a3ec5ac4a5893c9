// The verdicts of live swaps, on our example and on a three.js scene.
/* global samegear */
import assert from "node:assert/strict";
import { EXAMPLE, coarsenTimestamps, webgpuTests, withOverlay } from "../support/webgpu.js";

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
  const OCTAVES = 200;
  var sum = at;
  for (var i = 0; i < OCTAVES; i++) { sum += sin(sum.yx * f32(i)) / 64; }
  return vec3f(sum, 0);
}\`)({ at: THREE.TSL.uv() });
const scene = new THREE.Scene().add(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material));
const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);
renderer.setAnimationLoop(() => renderer.render(scene, camera));
</script>`;

/**
 * In the page: tries the shader with `factor` times its loop, for `frames`, or until the verdict is
 * settled and the shader's own pass has one too. On a busy machine the total may settle first.
 */
async function tryEdit({ factor, frames = Infinity }) {
  const shader = samegear.shaders().find(({ source }) => source.includes("OCTAVES"));
  const edited = shader.source.replace(/(?<=OCTAVES = )\d+/, (octaves) => factor * octaves);
  const looks = [];
  let experiment;
  const pass = await new Promise((resolve, reject) => {
    const onUpdate = (comparison) => {
      if (comparison) looks.push(comparison.verdict);
      const row = comparison?.series.find(({ name }) => shader.passes.includes(name));
      const isDecided = comparison?.settled && row?.verdict !== "inconclusive";
      const isLongEnough = comparison && experiment.run.frames >= frames;
      if (isDecided || isLongEnough || !experiment.running) resolve(row);
    };
    samegear.swap(shader.name, edited, { onUpdate }).then((one) => (experiment = one), reject);
  });
  return { comparison: await experiment.stop(), pass, looks, problem: experiment.problem };
}

/** Returns the name of the pass that twice the work made slower. */
async function assertHonestVerdicts(page) {
  await page.waitForFunction(() =>
    samegear.shaders().some(({ source, passes }) => /OCTAVES/.test(source) && passes.length > 0),
  );
  const same = await page.evaluate(tryEdit, { factor: 1, frames: FRAMES_OF_SAME_SOURCE });
  assert.equal(same.problem, null);
  assert.match(same.looks.join(" "), /^((same|inconclusive) ?)+$/);

  const { comparison, pass, looks } = await page.evaluate(tryEdit, { factor: 2 });
  assert.equal(comparison.verdict, "slower", comparison.summary);
  assert.match(looks.join(" "), /^((slower|inconclusive) ?)+$/);
  assert.deepEqual([pass.verdict, pass.evidence], ["slower", "interleaved"]);
  return pass.name;
}

for (const isCoarse of [false, true]) {
  const timestamps = isCoarse ? "stock Chrome's timestamps" : "exact timestamps";
  test(`twice the work is slower, and the same source is not, with ${timestamps}`, async ({
    page,
    daemon,
  }) => {
    if (isCoarse) await coarsenTimestamps(page);
    await page.goto(withOverlay(`${EXAMPLE}&work=300`, daemon, { panel: false }));
    assert.equal(await assertHonestVerdicts(page), "lighting");
  });
}

test("twice the work is slower, and the same source is not, in three.js", async ({
  page,
  daemon,
  site,
}) => {
  site.pages.set("/three.html", THREE_SCENE);
  await page.goto(withOverlay("/three.html", daemon, { panel: false }));
  await assertHonestVerdicts(page);
});
