import assert from "node:assert/strict";
import {
  browserTests,
  cells,
  drawn,
  eventually,
  parameter,
  revisit,
  stopTimers,
  visit,
} from "../support/browser.js";
import { postRecorded } from "../support/corpus.js";
import * as w from "../support/wire.js";
import { column, phoneRun, timed } from "./made.js";

const test = browserTests();
const ROWS = "#tree tbody tr[id]";
const verdicts = async (page) =>
  (await cells(page, ROWS)).map(([name, verdict]) => [name.split("\n")[0], verdict]);
const firstVerdict = async (page) => (await verdicts(page))[0];

/** The candidate does 5% less work in lighting, but ran throttled for longer. */
async function visitRecordedPair(page, daemon) {
  const ids = [await postRecorded(daemon, 19), await postRecorded(daemon, 73)];
  const query = `baseline=${ids[0]}&candidate=${ids[1]}`;
  const comparison = await daemon.get(`/compare?${query}`);
  await visit(page, comparison.url);
  return { ids, comparison };
}

test("the answer comes first, then each pass, then the evidence", async (page, daemon) => {
  const { comparison } = await visitRecordedPair(page, daemon);
  const said = await page.locator(".headline :is(h1, p)").allInnerTexts();
  assert.equal(said.join(" ").trim(), comparison.summary);
  assert.match(comparison.summary, /^lighting is \S+ faster .* plain means say \S+ slower/);
  assert.deepEqual(await firstVerdict(page), ["lighting", "faster"]);

  const box = (mark) => page.locator(`[aria-selected=true] .interval .${mark}`).boundingBox();
  const [range, tolerance, raw] = [await box("range"), await box("tolerance"), await box("raw")];
  assert.ok(range.x + range.width < tolerance.x, "the interval lies left of the threshold");
  assert.ok(raw.x > tolerance.x + tolerance.width / 2, "the plain means lie right of zero");

  for (const name of [
    /^Baseline: lighting over/,
    /^Candidate: lighting over/,
    /against the probe/,
    /^Distribution/,
  ])
    await page.getByRole("img", { name }).locator("canvas").waitFor();
  const { states } = comparison.series.find((row) => row.name === "lighting");
  assert.ok(states.length > 0);
  const shown = await cells(page, ".states tbody tr");
  assert.deepEqual(
    shown.map(([label]) => label),
    states.map(({ label }) => label),
  );

  await page
    .locator(".lane .u-over")
    .first()
    .hover({ position: { x: 40, y: 40 } });
  assert.match(await page.locator(".tooltip").innerText(), /1\.12 ms[^]*State\s+1980 MHz/);
  await page.getByLabel("Draw against").selectOption({ label: "clock" });
  await page.getByRole("img", { name: /against the clock/ }).waitFor();
});

test("threshold, sides and time range change the question", async (page, daemon) => {
  const { ids } = await visitRecordedPair(page, daemon);
  await page.getByRole("button", { name: "Swap sides" }).click();
  await eventually(() => firstVerdict(page), ["lighting", "slower"]);
  assert.equal(parameter(page, "baseline"), ids[1]);

  await page.getByLabel("Threshold").fill("10");
  await page.keyboard.press("Enter");
  await eventually(() => firstVerdict(page), ["lighting", "same"]);
  assert.equal(parameter(page, "threshold"), "0.1");
  await page.goBack();
  await eventually(() => firstVerdict(page), ["lighting", "slower"]);
  await drawn(page);

  const { x, y, width } = await page.locator(".lane .u-over").last().boundingBox();
  await page.mouse.move(x + 0.1 * width, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 0.3 * width, y + 20, { steps: 3 });
  await page.mouse.up();
  // That early, the run on the candidate's side is still at full clock.
  await eventually(async () => (await cells(page, ROWS))[0][6], "1.12 ms");
  assert.ok(Math.abs(parameter(page, "to_ns") - 0.9e9) < 0.05e9, page.url());

  await page.locator("#range").click();
  await page.getByLabel("From", { exact: true }).fill("2");
  await page.getByLabel("To", { exact: true }).fill("");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "2.00 s to end" }).waitFor();
  assert.equal(parameter(page, "from_ns"), "2000000000");
});

test("a nested pass shows its shader's diff, and the whole copies as Markdown", async (page, daemon) => {
  const source = (line) => [...column(9, (i) => `// ${i}`), line, "}"].join("\n");
  const before = await daemon.post(phoneRun({ title: "a|*b*", source: source("1 / sqrt(d);") }));
  const after = await daemon.post(phoneRun({ lighting: 1.5, source: source("rsqrt(d);") }));
  await stopTimers(page);
  await visit(page, `/compare?baseline=${before}&candidate=${after}`);
  const tree = [
    ["main", "same"],
    ["scene", "same"],
    ["lighting", "faster"],
    ["blur", "same"],
  ];
  assert.deepEqual((await verdicts(page)).slice(0, 4), tree);
  const diff = await cells(page, ".diff tr:is(.gap, .inserted, .deleted)");
  assert.deepEqual(diff, [
    ["6 unchanged lines"],
    ["10", "", "-", "1 / sqrt(d);"],
    ["", "10", "+", "rsqrt(d);"],
  ]);

  await page.getByRole("button", { name: "Copy as Markdown" }).click();
  await page.getByText("Copied as Markdown.").waitFor();
  const markdown = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(markdown, /^\| main › scene › lighting \| faster \| −25\.0% \|/m);
  assert.ok(markdown.includes("a\\|\\*b\\*"), markdown);

  await page.locator("#tree").press("ArrowDown");
  await page.getByRole("heading", { name: "main › scene › blur" }).waitFor();
  for (const key of ["Home", "ArrowLeft"]) await page.keyboard.press(key);
  await revisit(page);
  await page.getByRole("heading", { name: "main", exact: true }).waitFor();
  assert.equal(await page.locator("#tree").getByText("scene").count(), 0);
});

test("several candidates stand against one baseline", async (page, daemon) => {
  const ids = [];
  for (const [title, total] of [
    ["base", 4],
    ["lean", 3.5],
    ["heavy", 5],
  ])
    ids.push(await daemon.post(phoneRun({ title, total })));
  await visit(page, `/compare?baseline=${ids[0]}&candidate=${ids[1]}&also=${ids[2]}`);
  const rows = await cells(page, "[aria-label=Candidates] tbody tr");
  assert.deepEqual(
    rows.map((row) => row.slice(0, 2)),
    [
      ["lean", "faster"],
      ["heavy", "slower"],
    ],
  );
  await page.getByRole("link", { name: "heavy" }).click();
  await page.getByRole("heading", { level: 1, name: /slower/ }).waitFor();
});

test("repeats and the arms of one run each get their charts", async (page, daemon) => {
  const ids = [];
  for (const number of [8, 76, 9, 38, 5]) ids.push(await postRecorded(daemon, number));
  await visit(page, `/compare?baseline=${ids[0]},${ids[1]}&candidate=${ids[2]},${ids[3]}`);
  await page.getByLabel("Candidate run").selectOption(ids[3]);
  await drawn(page);
  await page.locator(".lane .u-over").last().click();
  await page.waitForURL(`**/runs/${ids[3]}/timeline?frame=*`);

  await visit(page, `/runs/${ids[4]}`);
  await page.getByRole("link", { name: "Compare the arms" }).click();
  await page.getByText("evidence: interleaved").waitFor();
  await eventually(() => page.locator(".lane canvas").count(), 2);
});

test("a run that is still recording gets the sequential verdict", async (page, daemon) => {
  const writer = new w.Writer();
  const post = (...batch) => daemon.request("POST", "/batches", { body: writer.batch(...batch) });
  await post(1, w.series(1, "blur"), w.doubledArm(1, 0, 16));
  await visit(page, `/compare?run=${writer.id}`);
  await page.getByText("This is not settled yet").waitFor();
  assert.deepEqual(await firstVerdict(page), ["blur", "inconclusive"]);

  await post(2, w.doubledArm(1, 16, 200));
  await page.getByText("This is settled").waitFor();
  await eventually(() => firstVerdict(page), ["blur", "slower"]);
});

test("runs of two devices are refused, until the user insists", async (page, daemon) => {
  const one = await daemon.post(phoneRun());
  const other = await daemon.post(phoneRun({ lighting: 1, device: { gpu: "Apple M3" } }));
  await visit(page, `/compare?baseline=${one}&candidate=${other}`);
  assert.match(await page.locator(".headline").innerText(), /incomparable[^]*M3/);
  await page.getByRole("link", { name: "Compare them anyway" }).click();
  await page.locator("#tree .verdict.faster").waitFor();
});

test("of a thousand passes only those in view are drawn, and any can be found", async (page, daemon) => {
  const run = (last) => ({
    ...phoneRun(),
    series: column(1000, (i) => timed(`pass ${i}`, i === 999 ? last : 1, { count: 40 })),
  });
  await visit(
    page,
    `/compare?baseline=${await daemon.post(run(1))}&candidate=${await daemon.post(run(2))}`,
  );
  assert.deepEqual(await firstVerdict(page), ["pass 999", "slower"]);
  await page.getByRole("button", { name: "Show 800 more" }).waitFor();
  await page.locator("#tree").press("End");
  await page.locator("[aria-selected=true]", { hasText: "Total GPU time" }).waitFor();
  assert.ok((await page.locator(ROWS).count()) < 60);
  await page.keyboard.press("/");
  await page.keyboard.type("pass 512");
  await eventually(() => verdicts(page), [["pass 512", "same"]]);
});

test("a row that has no say in the verdict is marked, and is not red", async (page, daemon) => {
  const post = (ms) => {
    const run = phoneRun();
    return daemon.post({ ...run, series: [...run.series, timed("script", ms, { kind: "cpu" })] });
  };
  await visit(page, `/compare?baseline=${await post(1)}&candidate=${await post(2)}`);
  const badge = (name) => page.locator(ROWS, { hasText: name }).locator(".verdict-cell");
  assert.match(await badge("script").innerText(), /^slower\s*\*\s*has no say/);
  assert.equal(await badge("lighting").innerText(), "same");
  const colour = (name) =>
    badge(name)
      .locator(".verdict")
      .evaluate((node) => getComputedStyle(node).color);
  assert.equal(await colour("script"), await colour("lighting"));
  await page.locator(".legend", { hasText: "* has no say in the verdict" }).waitFor();
});
