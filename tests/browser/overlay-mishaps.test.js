// The overlay on unusual pages, and when the daemon or the GPU goes away under it.
/* global samegear, stage */
import assert from "node:assert/strict";
import { webgpuTests, withOverlay } from "../support/webgpu.js";

const test = webgpuTests({ width: 480, height: 480 });

/** Opens a page that draws the shader "flat" in red. */
async function openStage(page, daemon, { path = "/blank.html", panel = false } = {}) {
  await page.goto(withOverlay(path, daemon, { panel }));
  await page.evaluate(async () => {
    window.stage = await import("/tests/browser/swap-stage.js");
    const pipeline = stage.pipelineOf("flat", stage.wgsl(stage.RED));
    stage.play((pass) => stage.draw(pass, pipeline));
  });
}

test("a cross-origin isolated page loads the overlay and its editor, and records", async (t) => {
  const headers = {
    "cross-origin-embedder-policy": "require-corp",
    "cross-origin-opener-policy": "same-origin",
  };
  t.site.pages.set("/isolated.html", { body: t.site.pages.get("/blank.html"), headers });
  await openStage(t.page, t.daemon, { path: "/isolated.html", panel: true });
  const outcome = await t.page.evaluate(async () => {
    const recording = samegear.record();
    await stage.colours(3);
    return [window.crossOriginIsolated, (await recording.stop()).stored];
  });
  assert.deepEqual(outcome, [true, true]);
  await t.page.getByRole("button", { name: "Live A/B" }).press("Enter");
  await t.page.getByRole("textbox").waitFor();
});

test(
  "stop() tries again once the daemon is back",
  async ({ page, daemon }) => {
    await page.route("**/api/v1/**", (route) => route.abort());
    await openStage(page, daemon);
    const away = await page.evaluate(async () => {
      window.recording = samegear.record();
      await stage.colours(3);
      return window.recording.stop();
    });
    assert.equal(away.stored, false);
    await page.unroute("**/api/v1/**");
    const back = await page.evaluate(() => window.recording.stop());
    assert.deepEqual(back, { ...away, stored: true, problem: null });
    assert.equal((await daemon.get(`/runs/${back.id}`)).frames, away.frames);
  },
  { expected: /api\/v1|ERR_FAILED/ },
);

test("restore() ends the experiment, and drops a kept edit", async ({ page, daemon }) => {
  await openStage(page, daemon);
  const seen = await page.evaluate(async () => {
    const { BLUE, GREEN, palette, wgsl } = stage;
    await (await samegear.swap("flat", wgsl(GREEN))).stop({ keep: true });
    const experiment = await samegear.swap("flat", wgsl(BLUE));
    const before = await palette();
    await samegear.restore();
    return [before, experiment.running, await palette()];
  });
  assert.deepEqual(seen, ["bg", false, "r"]);
});

test("a pass that is submitted a frame late counts in the arm that it drew", async (t) => {
  await openStage(t.page, t.daemon);
  const id = await t.page.evaluate(async () => {
    const { GREEN, colours, device, wgsl } = stage;
    const experiment = await samegear.swap("flat", wgsl(GREEN));
    let held = [];
    requestAnimationFrame(function encodeAhead() {
      requestAnimationFrame(encodeAhead);
      device.queue.submit(held);
      const encoder = device.createCommandEncoder();
      encoder.beginComputePass({ label: "late" }).end();
      held = [encoder.finish()];
    });
    await colours(16);
    await experiment.stop();
    return experiment.run.id;
  });
  const { series } = await t.daemon.get(`/runs/${id}/export`);
  const [paint, late] = ["paint", "late"].map((name) => series.find((one) => one.name === name));
  assert.ok(late.frames.length >= 8);
  assert.deepEqual(
    late.arms,
    late.frames.map((frame) => paint.arms[paint.frames.indexOf(frame)]),
  );
});

test("the closing look may contradict a settled change, but not undo it", async (t) => {
  await openStage(t.page, t.daemon);
  const verdicts = await t.page.evaluate(async () => {
    const { fetch } = window;
    let answer;
    window.fetch = async (url, init) =>
      url.includes("/compare") ? Response.json(answer) : fetch(url, init);
    const final = [];
    for (const verdict of ["inconclusive", "faster"]) {
      answer = { verdict: "slower", settled: true, series: [], warnings: [] };
      const experiment = await samegear.swap("flat", stage.wgsl(stage.GREEN));
      await experiment.settled;
      answer = { ...answer, verdict, settled: false };
      final.push((await experiment.stop()).verdict);
    }
    return final;
  });
  assert.deepEqual(verdicts, ["slower", "faster"]);
});

// Last, since it takes the GPU from the whole browser.
test(
  "a crash of the GPU process ends the experiment, even if the page gets a new device at once",
  async ({ page, daemon, browser }) => {
    await openStage(page, daemon);
    await page.evaluate(async () => {
      window.experiment = await samegear.swap("flat", stage.wgsl(stage.GREEN));
      await stage.colours(12);
      // Readings that are still on the GPU will go down with it.
      const recordedFrame = samegear.status().frame;
      const paint = () => samegear.stats().find(({ name }) => name === "paint");
      while (!(paint()?.lastFrame >= recordedFrame)) await new Promise(requestAnimationFrame);
      window.recovered = stage.device.lost.then(async () => {
        let adapter;
        while (!adapter) adapter = await navigator.gpu.requestAdapter();
        await adapter.requestDevice();
      });
      // Looks at the verdict wait until the page has recovered.
      const { fetch } = window;
      await new Promise((resolve) => {
        window.fetch = async (url, init) => {
          if (url.includes("/compare")) await (resolve(), window.recovered);
          return fetch(url, init);
        };
      });
    });
    await (await browser.newBrowserCDPSession()).send("Browser.crashGpuProcess");
    const { id, problem } = await page.evaluate(async () => {
      const { experiment } = window;
      while (experiment.running) await new Promise(requestAnimationFrame);
      await experiment.stop();
      return { id: experiment.run.id, problem: experiment.problem };
    });
    assert.equal(problem, "The page lost its GPU device.");
    const run = await daemon.get(`/runs/${id}`);
    assert.equal(run.status, "complete");
    assert.match(run.warnings.join(" "), /lost its GPU device: /);
    assert.ok(run.series.find(({ name }) => name === "paint").count > 0);
  },
  { expected: /Instance reference no longer exists/ },
);
