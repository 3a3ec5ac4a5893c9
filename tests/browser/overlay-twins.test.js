// What a page draws while a shader is swapped, pixel by pixel, and what becomes of bad edits.
/* global samegear, stage */
import assert from "node:assert/strict";
import { it } from "node:test";
import { Show } from "../../clients/overlay/src/swap/show.js";
import { eventually } from "../support/browser.js";
import { scriptGpu } from "../support/scripted-gpu.js";
import { webgpuTests, withOverlay } from "../support/webgpu.js";

const test = webgpuTests();

async function openStage(page, daemon) {
  await scriptGpu(page);
  await page.goto(withOverlay("/blank.html", daemon, { panel: false }));
  await page.evaluate(async () => (window.stage = await import("/tests/browser/swap-stage.js")));
}

/** Runs `script` in a page that has the overlay and the stage, and gives its result to `check`. */
function stageTest(name, script, check) {
  test(name, async ({ page, daemon }) => {
    await openStage(page, daemon);
    await check(await page.evaluate(script), daemon);
    assert.deepEqual(await page.evaluate(() => stage.errors), []);
  });
}

stageTest(
  "the run's arms are what was drawn, in blocks of A B B A and B A A B, and it holds both sources",
  async () => {
    const { RED, GREEN, colours, draw, palette, pipelineOf, play, wgsl } = stage;
    const pipeline = pipelineOf("flat", wgsl(RED));
    play((pass) => draw(pass, pipeline));
    const experiment = await samegear.swap("flat", wgsl(GREEN));
    const drawn = await colours(40);
    await experiment.stop();
    return {
      id: experiment.run.id,
      drawn,
      after: await palette(),
      sources: [RED, GREEN].map((colour) => wgsl(colour)),
    };
  },
  async ({ id, drawn, after, sources }, daemon) => {
    const run = await (await fetch(`${daemon.url}/api/v1/runs/${id}/export`)).json();
    const paint = run.series.find(({ name }) => name === "paint");
    const arms = paint.arms.map((arm) => "rg"[arm]).join("");
    assert.deepEqual(paint.frames, [...paint.frames.keys()]);
    assert.match(arms, /^(rggr|grrg){9,}.{0,3}$/);
    assert.ok(drawn.includes(arms.slice(0, 36)), `drew ${drawn}, recorded ${arms}`);
    const sourcesOf = (names) => names.map((name) => run.shaders[name].source);
    assert.deepEqual([...sourcesOf(paint.shaders), ...sourcesOf(paint.modified_shaders)], sources);
    assert.equal(after, "r");
  },
);

stageTest(
  "an automatic layout draws with the edit, whichever bindings it drops, and in an old bundle",
  async () => {
    const { bufferOf, bundleOf, draw, groupOf, paletteWith, pipelineOf, play, uniform, wgsl } =
      stage;
    const globals = uniform("a", 0, 0) + uniform("b", 0, 1) + uniform("c", 1, 0);
    const pipeline = pipelineOf("sum", wgsl("a + b + c", globals));
    const [red, green, blue] = [bufferOf(1, 0, 0, 1), bufferOf(0, 1, 0, 1), bufferOf(0, 0, 1, 1)];
    const groups = () => [groupOf(pipeline, 0, red, green), groupOf(pipeline, 1, blue)];
    const bundle = bundleOf((encoder) => draw(encoder, pipeline, ...groups()));
    play((pass) => {
      groups().forEach((group, index) => pass.setBindGroup(index, group));
      draw(pass, pipeline);
    });
    const shadowing = "fn pick(c: vec4f) -> vec4f { let a = b; /* a /* c */ */ return a + c * 0; }";
    const shadowed = await paletteWith("sum", wgsl("pick(vec4f())", globals + shadowing));
    const withoutGroup0 = await paletteWith("sum", wgsl("c", globals));
    play((pass) => pass.executeBundles([bundle]));
    return [shadowed, withoutGroup0, await paletteWith("sum", wgsl("a", globals))];
  },
  (palettes) => assert.deepEqual(palettes, ["gw", "bw", "rw"]),
);

stageTest(
  "reused descriptors, dynamic offsets, and pipelines made in mid-experiment draw with the edit",
  async () => {
    const { bufferOf, bundleOf, colours, descriptorOf, device, palette, play, uniform, wgsl } =
      stage;
    const layout = device.createBindGroupLayout({
      entries: [{ binding: 0, visibility: 2, buffer: { hasDynamicOffset: true } }],
    });
    const buffer = bufferOf(1, 0, 0, 1, ...Array(60).fill(0), 0, 1, 0, 1);
    const group = device.createBindGroup({
      layout,
      entries: [{ binding: 0, resource: { buffer, size: 16 } }],
    });
    const layouts = device.createPipelineLayout({ bindGroupLayouts: [layout] });
    const describe = () => descriptorOf("tint", wgsl("tint", uniform("tint", 0, 0)), layouts);
    const descriptor = describe();
    const making = device.createRenderPipelineAsync(descriptor);
    descriptor.fragment.targets[0].writeMask = 0;
    let pipeline = await making;
    const offsets = Uint32Array.of(0, 0);
    const paint = (encoder) => {
      encoder.setBindGroup(0, group, offsets, 1, 1);
      encoder.setPipeline(pipeline);
      encoder.draw(3);
    };
    play(paint);
    await samegear.swap("tint", wgsl("tint.gbra", uniform("tint", 0, 0)));
    const first = await palette();
    pipeline = device.createRenderPipeline(describe());
    offsets[1] = 256;
    const bundle = bundleOf(paint);
    offsets[1] = 0;
    play((pass) => pass.executeBundles([bundle]));
    while (!(await colours(4)).includes("r"));
    return [first, await palette()];
  },
  (palettes) => assert.deepEqual(palettes, ["br", "gr"]),
);

stageTest(
  "compute shaders and external textures swap, and a kept edit is the next baseline",
  async () => {
    const { BLUE, GREEN, RED, bufferOf, device, draw, groupOf, palette, paletteWith } = stage;
    const fill = (colour) => `@group(0) @binding(0) var<storage, read_write> out: vec4f;
      @compute @workgroup_size(1) fn main() { out = ${colour}; }`;
    const module = device.createShaderModule({ label: "fill", code: fill(RED) });
    const compute = await device.createComputePipelineAsync({
      layout: "auto",
      compute: { module },
    });
    const globals = `${stage.uniform("tint", 0, 0)} @group(0) @binding(1) var video: texture_external;`;
    const show = (swizzle) => stage.wgsl(`tint.${swizzle} * textureLoad(video, vec2u())`, globals);
    const render = stage.pipelineOf("show", show("rgba"));
    const tint = bufferOf(0, 0, 0, 0);
    const shape = { format: "RGBA", codedWidth: 2, codedHeight: 2, timestamp: 0 };
    const source = (window.video = new VideoFrame(new Uint8Array(16).fill(255), shape));
    stage.play(
      (pass) =>
        draw(pass, render, groupOf(render, 0, tint, device.importExternalTexture({ source }))),
      (encoder) => {
        const pass = encoder.beginComputePass();
        pass.setPipeline(compute);
        pass.setBindGroup(0, groupOf(compute, 0, tint));
        pass.dispatchWorkgroups(1);
        pass.end();
      },
    );
    await (await samegear.swap("fill", fill(GREEN))).stop({ keep: true });
    const kept = await palette();
    const again = await paletteWith("fill", fill(BLUE));
    return [kept, again, await paletteWith("show", show("gbra")), await palette()];
  },
  (palettes) => assert.deepEqual(palettes, ["g", "bg", "gr", "g"]),
);

stageTest(
  "a bad edit is refused at its line, and the page draws on and sees no error",
  async () => {
    const { bufferOf, colours, draw, groupOf, pipelineOf, play, refusalOf, uniform, wgsl } = stage;
    const tint = uniform("tint", 0, 0);
    const pipeline = pipelineOf("tint", wgsl("tint", tint));
    const group = groupOf(pipeline, 0, bufferOf(1, 0, 0, 1));
    play((pass) => draw(pass, pipeline, group));
    const drawn = colours(30);
    const refusals = [
      await refusalOf("tint", wgsl("tnit", tint)),
      await refusalOf("tint", wgsl("tint + more", tint + uniform("more", 1, 0))),
      await refusalOf("tint", wgsl("tint[1]", `\n\n${uniform("tint", 0, 0, "mat4x4f")}`)),
      await refusalOf("tint", wgsl("tint", tint).replace("@location(0)", "@location(1)")),
      await refusalOf("tnit", ""),
      await refusalOf("tint", wgsl("tint", tint), { threshold: 2 }),
    ];
    return { refusals, drawn: await drawn };
  },
  ({ refusals: [typo, unbound, outgrown, unwritten, unknown, threshold], drawn }) => {
    const assertAt = ({ line, column, length, text }, place, pattern) => {
      assert.match(text, pattern);
      assert.deepEqual([line, column, length], place);
    };
    assertAt(typo, [6, 56, 4], /tnit/);
    assertAt(unbound, [2, 36, 4], /binds nothing at @group\(1\) @binding\(0\)/);
    assertAt(outgrown, [3, 36, 4], /64/);
    assertAt(unwritten, [6, 14, 8], /output/);
    assert.match(unknown.message, /no shader named "tnit". It has "tint"/);
    assert.match(threshold.message, /fraction/);
    assert.equal(drawn, "r".repeat(30));
  },
);

stageTest(
  "a shader that is not drawn, or no longer, is reported and is never the same",
  async () => {
    const { RED, draw, pipelineOf, play, refusalOf, wgsl } = stage;
    const pipeline = pipelineOf("flat", wgsl(RED));
    pipelineOf("unused", wgsl(RED));
    play((pass) => draw(pass, pipeline));
    // The overlay's clock moves only when it is told to.
    let nowMs = performance.now();
    performance.now = () => nowMs;
    const frame = () => new Promise(requestAnimationFrame);
    const hurried = async (isDone) => {
      for (; !isDone(); nowMs += 1000) await frame();
    };
    let looked;
    const look = () => new Promise((resolve) => (looked = resolve));
    const onUpdate = (comparison) => looked?.(comparison);
    const experiment = await samegear.swap("flat", wgsl(RED), { onUpdate });
    while ((await look())?.verdict !== "same");
    play(() => {});
    for (let count = 0; count < 2; count++) await frame();
    await look(); // it still covers frames that drew the shader
    const unused = await look();
    await hurried(() => !experiment.running);
    const last = await experiment.stop();

    let never;
    refusalOf("unused", wgsl(RED)).then((refusal) => (never = refusal));
    await hurried(() => never);
    return { comparisons: [unused, last], problem: experiment.problem, never };
  },
  ({ comparisons, problem, never }) => {
    for (const { verdict, warnings } of comparisons) {
      assert.equal(verdict, "inconclusive");
      assert.match(warnings[0], /not being drawn/);
    }
    assert.match(problem, /no longer draws with "flat"/);
    assert.match(never.message, /did not draw with "unused"/);
  },
);

it("a page that stalls just as its twin is built has not stopped using the shader", (t) => {
  let nowMs = 0;
  t.mock.method(performance, "now", () => nowMs);
  const edition = { pending: 1, idleSinceMs: 0 };
  const show = new Show([edition]);
  const isOutOfUseAfter = (frames) => {
    while (frames--) show.endFrame();
    return show.isOutOfUse;
  };
  assert.equal(isOutOfUseAfter(100), false);
  [edition.pending, nowMs] = [0, 6000];
  assert.deepEqual([0, 7, 1].map(isOutOfUseAfter), [false, false, true]);
});

test("nothing outlives an experiment, or the page's own objects", async ({ page, daemon }) => {
  await page.addInitScript(() => {
    window.made = [];
    for (const kind of ["ShaderModule", "RenderPipeline", "RenderPipelineAsync", "BindGroup"]) {
      const create = GPUDevice.prototype[`create${kind}`];
      GPUDevice.prototype[`create${kind}`] = function (descriptor) {
        const result = create.call(this, descriptor);
        Promise.resolve(result).then((object) => window.made.push([kind, new WeakRef(object)]));
        return result;
      };
    }
  });
  await openStage(page, daemon);
  await page.evaluate(async () => {
    const { bufferOf, bundleOf, draw, groupOf, pipelineOf, play, uniform, wgsl } = stage;
    const source = wgsl("tint", uniform("tint", 0, 0));
    const [pipeline, red] = [pipelineOf("tint", source), bufferOf(1, 0, 0, 1)];
    const paint = (encoder) => draw(encoder, pipeline, groupOf(pipeline, 0, red));
    play((pass) => pass.executeBundles([bundleOf(paint)]));
    window.experiment = await samegear.swap("tint", source);
    await window.experiment.stop();
    window.pipeline = pipeline;
    play(() => {});
  });
  const alive = async () => {
    await page.requestGC();
    return page.evaluate(() => window.made.filter(([, ref]) => ref.deref()).map(([kind]) => kind));
  };
  await eventually(alive, ["ShaderModule", "RenderPipeline"]);
});
