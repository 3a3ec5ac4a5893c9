// The Run and Timeline pages.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { browserTests, cells, drawn, parameter, visit } from "../support/browser.js";
import { postRecorded } from "../support/corpus.js";
import { ROOT, until } from "../support/daemon.js";
import { phoneRun, timed } from "./made.js";

const test = browserTests();
const trace = readFileSync(join(ROOT, "tests/data/chromium/gpu.json.gz"));
const shownSpan = (page) => ["from_ns", "to_ns"].map((name) => Number(parameter(page, name)));

/** Does something to the flame chart, and gives the span that it comes to rest on. */
async function spanAfter(page, action) {
  const before = page.url();
  await action();
  await until(() => page.url() !== before, "the view to move");
  await drawn(page);
  return shownSpan(page);
}

/** The slices that the pointer meets on its way down the flame chart, at a share of its width. */
function slicesUnder(page, share) {
  return page.locator(".flame canvas").evaluate((canvas, share) => {
    const [box, names] = [canvas.getBoundingClientRect(), []];
    for (let y = 0; y < box.height; y += 18) {
      const place = { clientX: box.left + share * box.width, clientY: box.top + y };
      canvas.dispatchEvent(new PointerEvent("pointermove", place));
      const title = document.querySelector(".tooltip:not([hidden]) strong");
      if (title) names.push(title.textContent);
    }
    return names;
  }, share);
}

test("a throttled run tells of its drift, above its probe, clock and temperature", async (page, daemon) => {
  await visit(page, `/runs/${await postRecorded(daemon, 19)}`);
  assert.match(await page.getByLabel("Findings").innerText(), /lighting is \d+% slower after/);
  const lanes = await page.locator(".gauge > .name").allInnerTexts();
  assert.deepEqual(lanes, ["Total GPU time", "probe", "Clock", "Temperature", "Power"]);
  const edges = await page
    .locator(".gauge .u-over")
    .evaluateAll((all) => all.map((one) => `${one.offsetLeft} ${one.offsetWidth}`));
  assert.equal(new Set(edges).size, 1, "one time axis");

  const first = async () => (await cells(page, "#tree tbody tr"))[0][0];
  assert.equal(await first(), "lighting");
  await page.getByRole("button", { name: "Series" }).click();
  assert.equal(await first(), "blur");
  await page.locator("#tree").getByText("ssao").click();
  await page.reload();
  await page.getByRole("img", { name: "ssao over time" }).waitFor();
  assert.equal(await first(), "blur");
});

test("a label around one pass is not broken down", async (page, daemon) => {
  const series = [
    timed("main", 4, { kind: "command_buffer" }),
    timed("label", 3, { kind: "group", parent: ["main"] }),
    timed("lamps", 3, { parent: ["main", "label"] }),
  ];
  await visit(page, `/runs/${await daemon.post(phoneRun({ series }))}`);
  assert.deepEqual(await page.locator(".breakdown .name").allInnerTexts(), ["main"]);
});

test("unaccounted time is a bar of its own, and passes nest by debug group", async (page, daemon) => {
  const id = await daemon.post(phoneRun({ total: 12.8 }));
  await visit(page, `/runs/${id}`);
  const main = page.locator(".breakdown").first();
  const rows = await cells(page, ".breakdown >> nth=0 >> tr");
  assert.deepEqual(rows, [
    ["scene", "", "3.20 ms", "25%"],
    ["unaccounted", "", "9.60 ms", "75%"],
  ]);
  const [part, rest] = await main
    .locator(".bar")
    .evaluateAll((bars) => bars.map((bar) => bar.offsetWidth));
  assert.ok(Math.abs(rest / part - 3) < 0.1, `${rest} against ${part}`);

  await visit(page, `/runs/${id}/timeline?from_ns=16000000&to_ns=20000000`);
  assert.deepEqual(await slicesUnder(page, 0.5), ["main", "scene", "lighting"]);
});

test("a missed frame of a Chromium trace leads to the slice that held it up", async (page, daemon) => {
  const id = await daemon.post(trace);
  await visit(page, `/runs/${id}`);
  await page.getByText("Budget 16.7 ms").waitFor();
  assert.equal(await page.locator(".key:has(.band)").innerText(), "Longer timings");
  const worst = await cells(page, ".panel:has-text('Worst frames') tbody tr");
  assert.equal(worst.find(([frame]) => frame === "Frame 81")[2], "shader compile");

  const { duration_ns: length, budget } = await daemon.get(`/runs/${id}`);
  const hitch = budget.missed_frames.find(({ frame }) => frame === 81);
  const chart = page.locator(".gauge .u-over");
  const x = ((await chart.boundingBox()).width * (hitch.start_ns + hitch.duration_ns / 2)) / length;
  await chart.click({ position: { x, y: 60 } });
  await page.waitForURL("**/timeline?frame=81");
  await page.locator("#flame").waitFor();

  await page.getByLabel("Find a slice").fill("APICreateRenderPipeline: hitch");
  await page.getByText("1 match", { exact: true }).waitFor();
  await spanAfter(page, () => page.keyboard.press("Enter"));
  await page.getByText("1 of 1: 79.5 ms").waitFor();
  const stack = await slicesUnder(page, 0.5);
  const depths = ["WebGPU", "DeviceBase::APICreateRenderPipeline: hitch-pipeline"].map((name) =>
    stack.indexOf(name),
  );
  assert.ok(depths[0] >= 0 && depths[0] < depths[1], stack.join(", "));

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Chrome trace" }).click();
  const { traceEvents } = JSON.parse(readFileSync(await (await download).path(), "utf8"));
  assert.equal(
    traceEvents.filter(({ name, ph }) => name === "FireAnimationFrame" && ph === "X").length,
    120,
  );
});

test("the wheel and W, A, S and D zoom and pan the timeline", async (page, daemon) => {
  await visit(
    page,
    `/runs/${await daemon.post(phoneRun())}/timeline?from_ns=1000000000&to_ns=1100000000`,
  );
  const key = (name) => spanAfter(page, () => page.keyboard.press(name));
  assert.deepEqual(await key("d"), [1010e6, 1110e6]);
  assert.deepEqual(await key("w"), [1020e6, 1100e6]);
  assert.deepEqual(await key("a"), [1012e6, 1092e6]);
  assert.deepEqual(await key("s"), [1002e6, 1102e6]);
  await page.locator(".flame canvas").hover({ position: { x: 1, y: 100 } });
  const [from, to] = await spanAfter(page, () => page.mouse.wheel(0, -300));
  assert.ok(from < 1003e6 && to < 1070e6, "it zooms in about the pointer");
});

test("a frame without start times shows its passes as bars", async (page, daemon) => {
  await visit(page, `/runs/${await postRecorded(daemon, 8)}/timeline?frame=100`);
  const rows = await cells(page, ".breakdown tr");
  assert.equal(rows.find(([name]) => name === "lighting")[2], "1.12 ms");
  await page.getByRole("button", { name: "Next", exact: true }).click();
  await page.getByRole("heading", { name: "In frame 101" }).waitFor();
});
