// Ways in which the Compare page could suggest a verdict that the daemon did not give.
import assert from "node:assert/strict";
import { after } from "node:test";
import {
  assertAccessible,
  browserTests,
  cells,
  drawn,
  eventually,
  stopTimers,
  visit,
} from "../support/browser.js";
import { killRecorders, Recorder } from "../support/recorder.js";
import { column, phoneRun, timed } from "./made.js";

const test = browserTests();
after(killRecorders);

const passes = (...series) => phoneRun({ series });
const answer = (page) => page.locator("h1").innerText();

/** Stores the runs, and opens the first against each of the others. */
async function visitRuns(page, daemon, runs, more = "") {
  const ids = [];
  for (const run of runs) ids.push(await daemon.post(run));
  const also = ids.slice(2).map((id) => `&also=${id}`);
  await visit(page, `/compare?baseline=${ids[0]}&candidate=${ids[1]}${also.join("")}${more}`);
  return ids;
}

/** Holds back new comparisons until the function that it gives is called. */
async function holdComparisons(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const isComparison = (url) =>
    url.pathname === "/api/v1/compare" && !url.searchParams.has("format");
  await page.route(isComparison, (route) => released.then(() => route.continue()));
  return release;
}

async function copied(page) {
  await page.getByRole("button", { name: "Copy as Markdown" }).click();
  await page.getByText("Copied as Markdown.").waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

test("while a comparison loads, Swap and Copy act on the one on show", async (page, daemon) => {
  const runs = [2, 1.5].map((lighting, i) =>
    phoneRun({ lighting, title: "run", commit: `${i}`.repeat(40) }),
  );
  await stopTimers(page);
  const ids = await visitRuns(page, daemon, runs, "&to_ns=2000000000");
  const release = await holdComparisons(page);
  await page.getByRole("button", { name: "Use the whole run" }).click();
  const markdown = await copied(page);
  assert.match(markdown, /Baseline: run \(0000000\); candidate: run \(1111111\);.* to 2\.00 s/);
  assert.match(markdown, /^\*\*Verdict: /);

  await page.getByRole("button", { name: "Swap sides" }).dblclick();
  const query = new URLSearchParams(await page.evaluate(() => location.search));
  assert.deepEqual([query.get("baseline"), query.get("candidate")], [ids[1], ids[0]]);
  release();
  await drawn(page);
  assert.match(await answer(page), /^lighting is \S+ slower/);
});

test("the headline is whole, and the evidence on show is the headline's", async (page, daemon) => {
  const run = (shadows, lighting) =>
    passes(timed("2. Shadows", shadows), timed("lighting", lighting));
  await visitRuns(page, daemon, [run(1, 8), run(1.2, 4)]);
  assert.match(await answer(page), /^2\. Shadows is 20% slower \([^)]*\)\.$/);
  assert.equal(await page.locator(".evidence h2").innerText(), "2. Shadows");
});

test("the HTML report stands alone, in light and dark", async (page, daemon) => {
  const [a, b] = await Promise.all([2, 1.5].map((lighting) => daemon.post(phoneRun({ lighting }))));
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(`/api/v1/compare?baseline=${a}&candidate=${b}&format=html`);
  assert.match(await answer(page), /^GPU time on Apple A13/);
  assert.equal((await page.locator("svg.bar").first().boundingBox()).width, 140);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await assertAccessible(page);
  }
  assert.deepEqual(requests, [page.url()]);
});

test("a tiny CPU slice that one side lacks does not head the passes", async (page, daemon) => {
  const run = (...more) => ({ unit: "ms", series: [timed("lighting", 2), ...more] });
  await visitRuns(page, daemon, [run(timed("flush", 0.001, { kind: "cpu" })), run()]);
  const rows = await cells(page, "#tree tbody tr[id]");
  assert.deepEqual(rows[0].slice(0, 2), ["lighting", "inconclusive"]);
  assert.doesNotMatch(await page.locator(".passes .legend").innerText(), /same state/);
});

test("an interleaved run is drawn by the arm that was judged", async (page, daemon) => {
  const arms = column(200, (frame) => frame % 2);
  const mixed = { ...timed("lighting", 2), arms, durations: arms.map((arm) => (arm ? 9 : 2)) };
  await visitRuns(page, daemon, [passes(timed("lighting", 2)), passes(mixed)]);
  await page.locator(".lane .u-over").last().hover();
  assert.match(await page.locator(".tooltip").innerText(), /Value\s+2\.00 ms/);
});

test("refused runs get no charts by state, and a forced verdict is marked", async (page, daemon) => {
  const other = phoneRun({ total: 2, device: { gpu: "Apple M3" } });
  await visitRuns(page, daemon, [phoneRun(), phoneRun(), other], "&shown=1");
  assert.match(await page.locator(".sides").innerText(), /A13[^]*M3/);
  assert.equal(await page.getByRole("heading", { name: /^Against|^In each/ }).count(), 0);

  await page.getByRole("link", { name: "Compare them anyway" }).click();
  await drawn(page);
  await page.locator("#candidate-0").click();
  await drawn(page);
  const [plain, forced] = await cells(page, "[aria-label=Candidates] tbody tr");
  assert.equal(plain[1], "same");
  assert.match(forced[1], /different devices/);
  assert.notEqual(plain[0], forced[0]);
});

test("a state is shaded as shared only if both sides were in it", async (page, daemon) => {
  const at = (...levels) =>
    phoneRun({ states: levels.map((level, i) => ({ start: 1600 * i, level })) });
  for (const [level, keys] of [
    ["medium", 0],
    ["maximum", 1],
  ]) {
    await visitRuns(page, daemon, [at("minimum", "maximum"), at(level)]);
    await page.getByRole("img", { name: /against the level/ }).waitFor();
    assert.equal(await page.getByText("Seen in both").count(), keys, level);
  }
});

test("a time range past a run's end says so", async (page, daemon) => {
  const runs = [400, 200].map((count) => passes(timed("lighting", 2, { count })));
  await visitRuns(page, daemon, runs, "&from_ns=5000000000");
  await page.getByText("The candidate has no frames from 5.00 s to end").waitFor();
  await page.getByRole("link", { name: "Compare the whole runs" }).click();
  await page.getByRole("heading", { name: /^Nothing changed/ }).waitFor();
});

test("a shader that one side did not record is no diff", async (page, daemon) => {
  const run = (more) => ({ ...phoneRun({ source: "x" }), series: [timed("lighting", 2, more)] });
  await visitRuns(page, daemon, [run(), run({ shaders: ["lit"] })]);
  await page.getByText("The baseline recorded none for this pass").waitFor();
});

test("compiled shaders are paired by name, and told apart by hash", async (page, daemon) => {
  const run = (shaders) => ({
    ...phoneRun({ shaders }),
    series: [timed("lighting", 2, { shaders: Object.keys(shaders) })],
  });
  const bare = (hash) => ({ language: "spirv", hash });
  const embedded = (hash) => ({ language: "glsl", hash, source: "x" });
  await visitRuns(page, daemon, [
    run({ "fog@a1": bare("a1"), "sun@b1": embedded("b1") }),
    run({ "dust@c1": bare("c1"), "fog@a2": bare("a2"), "sun@b2": embedded("b2") }),
  ]);
  const text = (names) => page.locator(".panel", { hasText: names }).innerText();
  assert.match(await text("fog@a1 → fog@a2"), /the hashes differ[^]*compile with -g/);
  assert.match(await text("sun@b1 → sun@b2"), /source is the same.*but the hashes differ/);
  assert.match(await text("none → dust@c1"), /not recorded/);
});

test("a live candidate's line is kept current while another is on show", async (page, daemon) => {
  const recorder = await Recorder.start(daemon.zmq);
  await recorder.store(50);
  const run = { unit: "ns", series: [{ name: "blur", durations: column(50, () => 1000) }] };
  await visitRuns(page, daemon, [run, run], `&also=${recorder.id}`);
  const line = () => page.locator("[aria-label=Candidates] tbody tr").last().innerText();
  const before = await line();
  await recorder.store(5000);
  await eventually(async () => (await line()) === before, false);
  await recorder.close();
});

test("a broken budget and an ignored pass show beside a verdict of same", async (page, daemon) => {
  const rules = [
    { pass: "lighting", budget: "1ms", threshold: "5%" },
    { pass: "debug", ignore: true },
  ];
  const states = [{ start: 0, level: "medium", locked: true }];
  const runs = [1, 2].map((ms) => ({
    unit: "ms",
    config: JSON.stringify({ rules }),
    states,
    series: Object.entries({ lighting: 2, debug: ms }).map(([name, cost]) => ({
      name,
      durations: Array(100).fill(cost),
    })),
  }));
  await visitRuns(page, daemon, runs);
  assert.match(await answer(page), /^Nothing that counts changed/);
  assert.match(await page.locator(".gate").innerText(), /gate fails[^]*over its budget of 1\.00/);
  assert.deepEqual(await page.locator(".passes .tag").allInnerTexts(), ["ignored", "±5%"]);
});
