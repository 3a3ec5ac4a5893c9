// The longest that a recorded sample takes to show in the API.
/* global requestAnimationFrame, samegear, window */
import { setTimeout as sleep } from "node:timers/promises";
import { openPage } from "../../support/browser.js";
import { countSamples, findRun, Recorder } from "../../support/recorder.js";
import { launchWebgpu, openSite, withOverlay } from "../../support/webgpu.js";

/** @typedef {import("../../support/daemon.js").Daemon} Daemon */

const LIVE_SAMPLES = 40;
const WARM_FRAMES = 60;
const FRAMES = 300;
const PATIENCE_MS = 60_000;

/** Each sample follows the showing of the last, which is the worst moment. @param {Daemon} daemon */
export async function libraryWaitMs(daemon) {
  const recorder = await Recorder.start(daemon.zmq);
  let longestMs = 0;
  for (let total = 1; total <= LIVE_SAMPLES; total++) {
    const beganMs = performance.now();
    await recorder.ask("record 1");
    while ((await countSamples(daemon, recorder.id)) < total) {
      if (performance.now() - beganMs > PATIENCE_MS) throw new Error("a sample never showed");
      await sleep(2);
    }
    longestMs = Math.max(longestMs, performance.now() - beganMs);
  }
  await recorder.close();
  return longestMs;
}

/** Runs in the page. Submits a pass in each frame, notes when, and gives the run's id. */
async function startDrawing() {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const { id } = samegear.record();
  window.submittedAtMs = [];
  const draw = () => {
    const encoder = device.createCommandEncoder();
    encoder.beginComputePass({ label: "timed" }).end();
    device.queue.submit([encoder.finish()]);
    window.submittedAtMs.push(Date.now());
    requestAnimationFrame(draw);
  };
  requestAnimationFrame(draw);
  return id;
}

/** When each of the page's passes was first seen in the API. @param {Daemon} daemon @param {string} id */
async function watchPasses(daemon, id) {
  const seenAtMs = [];
  for (const endMs = Date.now() + PATIENCE_MS; seenAtMs.length < WARM_FRAMES + FRAMES;) {
    if (Date.now() > endMs) throw new Error("the page's passes never showed");
    const series = (await findRun(daemon, id))?.series.find(({ name }) => name === "timed");
    while (seenAtMs.length < (series?.count ?? 0)) seenAtMs.push(Date.now());
    await sleep(10);
  }
  return seenAtMs;
}

/**
 * From a pass's submit, so it includes reading the timestamps back.
 * @param {Daemon} daemon
 * @param {boolean} eager
 */
export async function overlayWaitMs(daemon, eager) {
  const [browser, site] = await Promise.all([launchWebgpu(), openSite()]);
  try {
    const page = await openPage(browser, site);
    await page.goto(withOverlay("/blank.html", daemon, { panel: false, probes: false, eager }));
    const seenAtMs = await watchPasses(daemon, await page.evaluate(startDrawing));
    const submittedAtMs = await page.evaluate(() => window.submittedAtMs);
    return Math.max(...seenAtMs.map((atMs, i) => atMs - submittedAtMs[i]).slice(WARM_FRAMES));
  } finally {
    site.close();
    await browser.close();
  }
}
