// What the overlay costs a page that draws 20 passes a frame, beside stats-gl on the same page.
// The cost is the CPU time of the page's thread, less that of the same page with neither.
/* global GPUBufferUsage, GPUMapMode, GPUTextureUsage, document, requestAnimationFrame, samegear, window */
import { openPage } from "../support/browser.js";
import { withDaemon } from "../support/daemon.js";
import { launchWebgpu, openSite, withOverlay } from "../support/webgpu.js";

const TARGET_MS = 0.1;
const PASSES = 20;
const WARM_FRAMES = Number(process.env.WARM_FRAMES ?? 600);
const LEAD_IN_FRAMES = 15;
const FRAMES = Number(process.env.FRAMES ?? 60);
const ROUNDS = Number(process.env.ROUNDS ?? 5);

/**
 * Runs in the page. The least that timing its passes can cost: timestampWrites made beforehand, and
 * a read-back as often as the overlay's, whose numbers nobody looks at.
 */
function offerBareTimer() {
  window.bareTimer = (device, passes) => {
    const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const pairs = passes * 8;
    const size = 16 * pairs;
    const querySet = device.createQuerySet({ type: "timestamp", count: 2 * pairs });
    const resolved = device.createBuffer({ size, usage: QUERY_RESOLVE | COPY_SRC });
    const writes = Array.from({ length: pairs }, (_, i) => ({
      querySet,
      beginningOfPassWriteIndex: 2 * i,
      endOfPassWriteIndex: 2 * i + 1,
    }));
    const idle = [];
    let next = 0;
    async function readBack() {
      next = 0;
      const buffer = idle.pop() ?? device.createBuffer({ size, usage: COPY_DST | MAP_READ });
      const encoder = device.createCommandEncoder();
      encoder.resolveQuerySet(querySet, 0, 2 * pairs, resolved, 0);
      encoder.copyBufferToBuffer(resolved, 0, buffer, 0, size);
      device.queue.submit([encoder.finish()]);
      await buffer.mapAsync(GPUMapMode.READ);
      buffer.getMappedRange();
      buffer.unmap();
      idle.push(buffer);
    }
    return {
      begin() {},
      getTimestampWrites: () => writes[next++],
      end() {},
      update: () => void (next === pairs && readBack()),
    };
  };
}

/** Runs in the page. Uploads as often and about as much as the overlay. */
function uploadBare(url) {
  const request = { method: "POST", body: new Uint8Array(15_000), credentials: "omit" };
  setInterval(async () => (await fetch(url, request)).arrayBuffer(), 500);
}

/** Runs in the page. Half of the passes have no label, since those cost more to name. */
async function buildScene({ passes, timer }) {
  const requiredFeatures = timer ? ["timestamp-query"] : [];
  const device = await (await navigator.gpu.requestAdapter()).requestDevice({ requiredFeatures });
  const format = "rgba8unorm";
  const usage = GPUTextureUsage.RENDER_ATTACHMENT;
  const view = device.createTexture({ size: [4, 4], format, usage }).createView();
  const module = device.createShaderModule({
    code: `@vertex fn vs() -> @builtin(position) vec4f { return vec4f(); }
      @fragment fn fs() -> @location(0) vec4f { return vec4f(); }`,
  });
  const stages = {
    layout: "auto",
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  };
  const steps = Array.from({ length: passes }, (_, i) => ({
    label: i % 2 ? `pass ${i}` : undefined,
    pipeline: device.createRenderPipeline({ label: `effect ${i}`, ...stages }),
  }));

  let stats = timer === "bare" ? window.bareTimer(device, passes) : undefined;
  if (timer === "stats-gl") {
    const Stats = (await import("/node_modules/stats-gl/dist/main.js")).default;
    stats = new Stats({ trackGPU: true });
    await stats.init(device);
    document.body.append(stats.dom);
  }

  const draw = () => {
    stats?.begin();
    const encoder = device.createCommandEncoder();
    for (const { label, pipeline } of steps) {
      const colorAttachments = [{ view, loadOp: "clear", storeOp: "store" }];
      const timestampWrites = stats?.getTimestampWrites();
      const pass = encoder.beginRenderPass({ label, colorAttachments, timestampWrites });
      pass.setPipeline(pipeline);
      pass.draw(3);
      pass.end();
    }
    stats?.end(encoder);
    device.queue.submit([encoder.finish()]);
    stats?.update();
  };
  window.play = async (frames) => {
    for (let frame = 1; frame <= frames; frame++) {
      await new Promise((resolve) => requestAnimationFrame(() => resolve(draw())));
      // With no canvas to hold it back, the page would outrun a software GPU and lose readings.
      if (frame % 5 === 0) await device.queue.onSubmittedWorkDone();
    }
  };
}

/** Gives a function that plays frames, and says what each cost the page's thread. */
async function openCase(browser, site, { path, timer, uploadsTo, records = false }) {
  const page = await openPage(browser, site, { viewport: { width: 480, height: 480 } });
  await page.goto(path);
  await page.evaluate(offerBareTimer);
  await page.evaluate(buildScene, { passes: PASSES, timer });
  if (uploadsTo) await page.evaluate(uploadBare, uploadsTo);
  if (records) await page.evaluate(() => void samegear.record());
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const threadMs = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * metrics.find(({ name }) => name === "ThreadTime").value;
  };
  return async (frames) => {
    // Read-backs lag their frames. Those of the lead-in stand for the ones that come too late.
    await page.evaluate((count) => window.play(count), LEAD_IN_FRAMES);
    const before = await threadMs();
    await page.evaluate((count) => window.play(count), frames);
    if (page.problems.length > 0) throw new Error(page.problems[0]);
    return ((await threadMs()) - before) / frames;
  };
}

function cases(daemon, site) {
  const floor = { path: "/blank.html", timer: "bare" };
  const quiet = withOverlay("/blank.html", daemon, { panel: false, probes: false });
  const eager = withOverlay("/blank.html", daemon, { panel: false, probes: false, eager: true });
  return [
    { name: "neither", path: "/blank.html" },
    { name: "floor: timestamps", ...floor },
    { name: "  with uploads", ...floor, uploadsTo: `${site.url}/blank.html` },
    { name: "samegear, recording", path: quiet, records: true, hasTarget: true },
    { name: "  eager", path: eager, records: true },
    { name: "  with panel and probes", path: withOverlay("/blank.html", daemon), records: true },
    { name: "stats-gl", path: "/blank.html", timer: "stats-gl" },
  ];
}

function outcome(value, target) {
  if (value > target) process.exitCode = 1;
  return `at most ${target}: ${value <= target ? "met" : "MISSED"}`;
}

function report(rows) {
  const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];
  const [bare, ...others] = rows;
  console.log(
    `CPU a frame with ${PASSES} passes; the page alone: ${median(bare.ms).toFixed(3)} ms`,
  );
  for (const { name, ms, hasTarget } of others) {
    const added = ms.map((value, round) => value - bare.ms[round]);
    const range = `${Math.min(...added).toFixed(3)} to ${Math.max(...added).toFixed(3)}`;
    const verdict = hasTarget ? outcome(median(added), TARGET_MS) : "";
    console.log(`${name.padEnd(26)}adds ${median(added).toFixed(3)} ms (${range})  ${verdict}`);
  }
}

await withDaemon(async (daemon) => {
  const [browser, site] = await Promise.all([launchWebgpu(), openSite()]);
  try {
    const rows = cases(daemon, site).map((one) => ({ ...one, ms: [] }));
    for (const row of rows) row.play = await openCase(browser, site, row);
    await Promise.all(rows.map((row) => row.play(WARM_FRAMES)));
    // In turns, so that a drift in the machine's speed falls on all alike.
    for (let round = 0; round < ROUNDS; round++)
      for (const row of rows) row.ms.push(await row.play(FRAMES));
    report(rows);
  } finally {
    site.close();
    await browser.close();
  }
});
