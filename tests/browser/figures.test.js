// What the Run page claims of a run: its figures, its findings and its marks.
import assert from "node:assert/strict";
import { browserTests, cells, eventually, visit } from "../support/browser.js";
import { column, phoneRun, timed, tinyRun } from "./made.js";

const test = browserTests();
const frames = (durations) => ({ name: "frame", kind: "frame", durations });

function figures(page) {
  const pairs = (all) => all.map((one) => [...one.children].map((part) => part.textContent));
  return page.locator(".figures > div").evaluateAll(pairs).then(Object.fromEntries);
}

/** Whether each third of the top chart has a triangle: more red in a column than the budget's line. */
function markedThirds(page) {
  return page
    .locator(".gauge")
    .first()
    .evaluate((lane) => {
      const [canvas, { offsetLeft: left, offsetWidth: width }] = ["canvas", ".u-over"].map((name) =>
        lane.querySelector(name),
      );
      const marked = [false, false, false];
      for (let x = 12; x < width - 12; x++) {
        const { data } = canvas.getContext("2d").getImageData(left + x, 0, 1, canvas.height);
        const red = data.filter(
          (r, i) => i % 4 === 0 && r > 150 && data[i + 1] < 70 && data[i + 3],
        );
        marked[Math.floor((3 * x) / width)] ||= red.length > 3;
      }
      return marked;
    });
}
const READBACK = { expected: /willReadFrequently/ };

test(
  "every missed frame is marked, not only the hundred worst",
  async (page, daemon) => {
    const durations = column(600, (i) => (i < 150 ? 20 : i < 450 ? 8 : 40) + (i % 7) / 3);
    const id = await daemon.post({ unit: "ms", budget_ns: 15e6, series: [frames(durations)] });
    await visit(page, `/runs/${id}`);
    await eventually(() => markedThirds(page), [true, false, true]);
  },
  READBACK,
);

test(
  "a budget without frame times is drawn against the GPU's time",
  async (page, daemon) => {
    const durations = column(200, (i) => (i === 100 ? 12 : 4));
    const series = [timed("lighting", 4, { durations })];
    await visit(page, `/runs/${await daemon.post({ unit: "ms", budget_ns: 10e6, series })}`);
    await eventually(() => markedThirds(page), [false, true, false]);
  },
  READBACK,
);

test("a guess is not shown as a fact, nor a hitch as a missed budget", async (page, daemon) => {
  const durations = column(200, (i) => (i === 100 ? 90 : 20 + (i % 7)));
  const series = [frames(durations), { name: "blur", durations: column(200, () => 1) }];
  await visit(page, `/runs/${await daemon.post({ unit: "ms", series })}`);
  const shown = await figures(page);
  assert.deepEqual([shown["Bound by"], shown.Hitches], ["probably CPU", "1 (0.50%)"]);
  await page.getByText("Twice typical: 46.0 ms").waitFor();
});

test("the time in passes is not called the frame's GPU time", async (page, daemon) => {
  await visit(page, `/runs/${await daemon.post(phoneRun({ total: 12.8 }))}`);
  const shown = await figures(page);
  assert.deepEqual([shown["Passes / frame"], shown.State], ["3.00 ms", "medium, locked"]);
  await visit(page, "/runs");
  assert.equal(await page.getByTitle("unaccounted time").innerText(), "Passes / frame");
});

test("a trace that marks no frames is not said to have any", async (page, daemon) => {
  const slice = (i) => ({ name: "work", ph: "X", ts: 1000 * i, dur: 300, pid: 1, tid: 1 });
  const id = await daemon.post({ traceEvents: column(20, slice) });
  await visit(page, `/runs/${id}`);
  assert.equal((await figures(page)).Frames, "none marked");
  assert.ok((await cells(page, "#tree tr"))[0].includes("Per call"));
  assert.doesNotMatch((await daemon.cli(["show", id])).stdout, /\d frames/);
});

test("a run at vsync is told to compare GPU time only if it has any", async (page, daemon) => {
  const atVsync = frames(column(200, () => 1000 / 60));
  const advice = [
    [[atVsync], /no GPU times: record GPU timestamps/],
    [[atVsync, { name: "blur", durations: column(200, () => 1) }], /compare GPU time instead/],
  ];
  for (const [series, words] of advice) {
    await visit(page, `/runs/${await daemon.post({ unit: "ms", series })}`);
    assert.match(await page.getByLabel("Findings").innerText(), words);
  }
});

test("a run without start times is offered neither a time range nor a trace", async (page, daemon) => {
  await visit(page, `/runs/${await daemon.post(tinyRun())}`);
  const text = await page.locator("main").innerText();
  assert.match(text, /Run file[^]*By frame/);
  assert.doesNotMatch(text, /Time range|Chrome trace/);
});

test("a finished run of state readings does not promise samples", async (page, daemon) => {
  const states = [{ start: 0, clock_mhz: 1000 }];
  await visit(page, `/runs/${await daemon.post({ unit: "ms", series: [], states })}`);
  assert.match(await page.locator(".empty").innerText(), /has no timings[^]*--into/);
});
