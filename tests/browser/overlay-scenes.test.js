// Whole pages under the overlay: our example, three.js, a worker, and a very long session.
/* global samegear */
import assert from "node:assert/strict";
import { eventually } from "../support/browser.js";
import { until } from "../support/daemon.js";
import { EXAMPLE, webgpuTests, withOverlay } from "../support/webgpu.js";
import { readings } from "./hooked/scenario.js";

const FRAMES = 8;
const THREE = `/tests/browser/hooked/three.html?frames=${FRAMES}`;
const test = webgpuTests();

async function picture(page, path) {
  await page.goto(path);
  await page.waitForSelector("[data-done]", { state: "attached" });
  return page.locator("canvas").screenshot();
}

/** Records a page from its start. Gives its run, and its last picture. */
async function record({ page, daemon }, path) {
  const start = () => globalThis.samegear && (window.recording ??= samegear.record());
  await page.addInitScript(`{
    const { requestAdapter } = GPU.prototype;
    GPU.prototype.requestAdapter = function (options) {
      (${start})();
      return requestAdapter.call(this, options);
    };
  }`);
  const pixels = await picture(page, withOverlay(path, daemon, { panel: false, probes: false }));
  const { id } = await page.evaluate(() => window.recording.stop());
  return { ...(await daemon.get(`/runs/${id}`)), pixels };
}

/** A recording may leave out the frame in which it starts. */
function assertInEveryFrame(run, names, drawnFrames) {
  assert.deepEqual(readings(run), Object.fromEntries(names.map((name) => [name, [run.frames, 0]])));
  assert.ok([0, 1].includes(drawnFrames - run.frames), `it has ${run.frames} frames`);
}

test("the example gives named passes, and draws what it draws without the overlay", async (t) => {
  const path = `${EXAMPLE}&frames=${FRAMES}`;
  const bare = await picture(t.page, path);
  const run = await record(t, path);
  assert.ok(run.pixels.equals(bare));
  const names = ["move", "scene", "scene/lighting", "scene/fireflies", "tonemap → canvas"];
  assertInEveryFrame(run, names, FRAMES);
  assert.deepEqual(run.warnings, []);

  const file = await t.daemon.get(`/runs/${run.id}/export`);
  assert.deepEqual(file.series.find(({ name }) => name === "fireflies").shaders, ["fireflies"]);
  assert.match(file.shaders.lighting.source, /const OCTAVES = 48/);
  assert.deepEqual([file.api, file.conditions.resolution], ["WebGPU", "64x64"]);
  assert.match(file.device.gpu, /swiftshader/i);
  assert.match(`${file.browser}, ${file.os}`, /^Chrome \d+, (Linux|macOS)$/);
  assert.equal(file.budget_ns, 16666667);
});

test("three.js draws the same, and an inserted pass leaves its others paired", async (t) => {
  const bare = await picture(t.page, THREE);
  const baseline = await record(t, THREE);
  assert.ok(baseline.pixels.equals(bare));
  const names = [
    "MeshLambertMaterial → rgba16float + depth24plus",
    "ShadowMaterial → Shadow / Depth",
    "main(nodeUniform0, object)",
    "outputColorTransform → canvas + Depth",
  ];
  assertInEveryFrame(baseline, names, FRAMES);

  const candidate = await record(t, `${THREE}&mirror`);
  const { series } = await t.daemon.get(
    `/compare?baseline=${baseline.id}&candidate=${candidate.id}`,
  );
  const passes = series.filter(({ kind }) => kind === "pass");
  const isPaired = ({ verdict }) => verdict !== "added" && verdict !== "removed";
  assert.deepEqual(
    passes
      .filter(isPaired)
      .map(({ name }) => name)
      .sort(),
    names,
  );
  assert.deepEqual(
    passes.filter((pass) => !isPaired(pass)).map(({ name, verdict }) => [name, verdict]),
    [["MeshNormalMaterial → rgba8unorm + depth24plus", "added"]],
  );
});

test("a worker that draws to an OffscreenCanvas is recorded", async ({ page, daemon, site }) => {
  const work = async ({ data: canvas }) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const context = canvas.getContext("webgpu");
    context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
    const recording = samegear.record();
    for (let frame = 0; frame < 4; frame++) {
      await new Promise(requestAnimationFrame);
      const encoder = device.createCommandEncoder();
      const target = { view: context.getCurrentTexture(), loadOp: "clear", storeOp: "store" };
      encoder.beginRenderPass({ colorAttachments: [target] }).end();
      device.queue.submit([encoder.finish()]);
    }
    postMessage((await recording.stop()).id);
  };
  const load = `samegearOptions = {url: "${daemon.url}"}; importScripts("${daemon.url}/overlay.js")`;
  site.pages.set("/worker.js", `${load}; onmessage = ${work};`);
  await page.goto("/blank.html");
  const id = await page.evaluate(() => {
    const canvas = document.body.appendChild(document.createElement("canvas"));
    const offscreen = canvas.transferControlToOffscreen();
    const worker = new Worker("/worker.js");
    worker.postMessage(offscreen, [offscreen]);
    return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
  });
  const run = await daemon.get(`/runs/${id}`);
  assertInEveryFrame(run, ["empty → canvas"], 4);
  assert.equal(run.conditions.resolution, "300x150");
});

/** Runs in the page. Frames come from submits, and reach the GPU many at a time, to be quick. */
function startLongSession() {
  const { submit } = GPUQueue.prototype;
  const held = [];
  GPUQueue.prototype.submit = function (buffers) {
    held.push(...buffers);
    if (buffers[0].label !== "frame") submit.call(this, held.splice(0));
  };
  window.playFrames = async (device, count) => {
    for (let frame = 1; frame <= count; frame++) {
      const encoder = device.createCommandEncoder();
      encoder.beginComputePass({ label: "step" }).end();
      device.queue.submit([encoder.finish({ label: "frame" })]);
      await (frame % 2000 ? undefined : device.queue.onSubmittedWorkDone());
    }
  };
}

test("memory stays flat over 100,000 recorded frames", async ({ page, daemon }) => {
  await page.addInitScript(startLongSession);
  await page.goto(withOverlay("/blank.html", daemon, { panel: false, probes: false }));
  const id = await page.evaluate(async () => {
    window.device = await (await navigator.gpu.requestAdapter()).requestDevice();
    window.recording = samegear.record();
    return window.recording.id;
  });
  const session = await page.context().newCDPSession(page);
  const bytesNow = async () => {
    await session.send("HeapProfiler.collectGarbage");
    const usage = await session.send("Runtime.getHeapUsage");
    return usage.usedSize + usage.backingStorageSize + usage.embedderHeapUsedSize;
  };
  // Readings and batches that are still on their way are no growth, so it waits for them.
  let played = 0;
  const play = async (frames) => {
    await page.evaluate((count) => window.playFrames(window.device, count), frames);
    played += frames;
    const hasArrived = async () => {
      const { json } = await daemon.request("GET", `/runs/${id}`);
      return json.series?.find(({ name }) => name === "step")?.count >= played - 1;
    };
    await until(hasArrived, "the readings");
  };
  await play(20_000);
  const early = Math.min(await bytesNow(), await bytesNow(), await bytesNow());
  await play(80_000);
  // Buffers are freed in the background, some time after a collection. A leak never is.
  await eventually(async () => Math.max(0, (await bytesNow()) - early - 500_000), 0);
  await page.evaluate(() => window.recording.stop());
  assertInEveryFrame(await daemon.get(`/runs/${id}`), ["step"], 100_000);
});
