// The Timeline keeps its reader's place.
import assert from "node:assert/strict";
import { after } from "node:test";
import { browserTests, drawn, eventually, parameter, visit } from "../support/browser.js";
import { until } from "../support/daemon.js";
import { killRecorders, Recorder } from "../support/recorder.js";
import { column, phoneRun, timed } from "./made.js";

const test = browserTests();
after(killRecorders);

const scrollOf = (page) => page.locator("#flame").evaluate((node) => node.scrollTop);

test("a live run grows in the timeline, and a zoomed view holds still", async (page, daemon) => {
  const recorder = await Recorder.start(daemon.zmq);
  await recorder.store(10);
  await visit(page, `/runs/${recorder.id}/timeline?q=blur`);
  await page.getByText("10 matches").waitFor();
  await recorder.store(10);
  await page.getByText("20 matches").waitFor();

  await page.keyboard.press("w");
  await until(() => parameter(page, "to_ns"));
  const zoomed = page.url();
  await recorder.store(10);
  await page.getByText("30 matches").waitFor();
  assert.equal(page.url(), zoomed);
  await recorder.close();
});

test("a match on a track out of view is scrolled to, and the next frame stays there", async (page, daemon) => {
  const series = column(40, (i) =>
    timed(`job ${i}`, 1, { count: 5, kind: "cpu", track: `worker ${10 + i}` }),
  );
  await visit(page, `/runs/${await daemon.post({ unit: "ms", series })}/timeline?frame=1`);
  await page.getByLabel("Find a slice").fill("job 39");
  await page.keyboard.press("Enter");
  await eventually(async () => (await scrollOf(page)) > 1000, true);
  await drawn(page);
  const scroll = await scrollOf(page);

  await page.getByRole("button", { name: "Next", exact: true }).click();
  await eventually(() => page.getByLabel("Frame", { exact: true }).inputValue(), "2");
  await eventually(() => scrollOf(page), scroll);
});

test(
  "a frame that the run lacks leaves the controls at hand",
  async (page, daemon) => {
    await visit(page, `/runs/${await daemon.post(phoneRun())}/timeline?frame=999`);
    await page.getByText("This run has no frame 999").waitFor();
    await page.locator("#flame").waitFor();
  },
  { expected: /404/ },
);

test("Next match steps through matches that start in the same nanosecond", async (page, daemon) => {
  const draws = column(3, (i) => timed(`draw ${i}`, 1 + i, { count: 2 }));
  await visit(page, `/runs/${await daemon.post(phoneRun({ series: draws }))}/timeline?q=draw`);
  await page.getByText("6 matches").waitFor();
  for (const place of [1, 2, 3, 4, 5, 6, 1]) {
    await page.locator("#match").click();
    await page.getByText(`${place} of 6`).waitFor();
  }
});
