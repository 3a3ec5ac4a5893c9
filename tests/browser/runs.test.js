import assert from "node:assert/strict";
import { browserTests, eventually, parameter, visit } from "../support/browser.js";
import { postRecorded } from "../support/corpus.js";
import { end, field, samples, series, Writer } from "../support/wire.js";
import { column, phoneRun, tinyRun } from "./made.js";

const test = browserTests();
const names = (page) => page.locator(".runs a.name").allInnerTexts();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

test("the empty page's curl recipe makes a first run, which appears", async (page, daemon) => {
  await visit(page, "/");
  const guide = await page.locator("main").innerText();
  for (const part of [
    "samegear import",
    "samegear add",
    "-- ./MyApp",
    "gear_open",
    `${daemon.url}/overlay.js`,
    daemon.zmq,
    "Drop a file",
  ])
    assert.ok(guide.includes(part), part);
  const [, url, body] = /curl (\S+) --data-binary \\\s+'(.*)'/.exec(guide);
  const { json } = await daemon.request("POST", url, { body });
  await eventually(() => names(page), [json.id.slice(0, 8)]);
});

test("runs are grouped by device and state, and two ticks compare them", async (page, daemon) => {
  const cool = await postRecorded(daemon, 8, { title: "before" });
  const hot = await postRecorded(daemon, 73, { title: "after" });
  await daemon.post(phoneRun({ project: "game", title: "phone" }));
  await visit(page, "/runs");
  const groups = await page.locator(".device-group h2").allInnerTexts();
  assert.deepEqual(groups, ["game / Apple A13 GPU, iPhone 11", "default / H100"]);
  const states = [
    (await daemon.get(`/runs/${hot}`)).state,
    (await daemon.get(`/runs/${cool}`)).state,
  ];
  assert.deepEqual(await page.locator(".group .name").allInnerTexts(), [
    "medium, locked",
    ...states,
  ]);

  await page.getByLabel("after as baseline").check();
  await page.getByLabel("after as candidate").check();
  assert.equal(await page.getByLabel("after as baseline").isChecked(), false);
  await page.getByLabel("before as baseline").check();
  await page.reload();
  await page.getByRole("link", { name: "Compare", exact: true }).click();
  await page.getByRole("heading", { name: /^lighting is \S+ faster/ }).waitFor();
  assert.deepEqual([parameter(page, "baseline"), parameter(page, "candidate")], [cool, hot]);
});

test("several ticks on a side are repeats, or candidates of their own", async (page, daemon) => {
  const ids = [];
  for (const title of "abcd") ids.push(await daemon.post(tinyRun({ title })));
  const [a, b, c, d] = ids;
  await visit(page, "/runs");
  for (const label of ["a as baseline", "b as baseline", "c as candidate", "d as candidate"])
    await page.getByLabel(label, { exact: true }).check();
  const href = (name) => page.getByRole("link", { name }).getAttribute("href");
  assert.equal(await href("Compare as repeats"), `/compare?baseline=${a},${b}&candidate=${c},${d}`);
  assert.equal(await href("Compare each"), `/compare?baseline=${a},${b}&candidate=${c}&also=${d}`);
});

test("search, filters and pages narrow the list, and ticks outlast them", async (page, daemon) => {
  const ids = await Promise.all(column(51, (i) => daemon.post(tinyRun({ title: `run ${i}` }))));
  await daemon.post(phoneRun({ title: "needle" }));
  await visit(page, "/runs");
  await page.getByLabel("needle as baseline").check();
  await page.getByRole("link", { name: "Older" }).click();
  await eventually(async () => (await names(page)).length, ids.length + 1 - 50);
  await page.reload();
  await page.locator(".tray").getByText("needle").waitFor();
  await page.getByRole("link", { name: "Newer" }).click();
  await eventually(async () => (await names(page)).length, 50);

  await page.getByLabel("State", { exact: true }).selectOption("medium, locked");
  await eventually(() => names(page), ["needle"]);
  await page.getByLabel("State", { exact: true }).selectOption("");
  await page.getByLabel("Search runs").fill("run 17");
  await eventually(() => names(page), ["run 17"]);
  await page.reload();
  await eventually(() => names(page), ["run 17"]);
  await page.getByLabel("Search runs").fill("nothing like it");
  await page.getByText("No run matches").waitFor();
});

test("a live run appears and grows, in the list and on its page", async (page, daemon) => {
  await daemon.post(tinyRun());
  await visit(page, "/runs");
  const writer = new Writer(daemon.zmq);
  const grow = (first) =>
    writer.send(
      samples(1, { durations: column(10, () => 1000), frames: column(10, (i) => first + i) }),
    );
  try {
    await writer.send(field("title", "growing"), series(1, "blur"));
    await grow(0);
    const tag = () => page.locator(".live").allInnerTexts();
    await eventually(tag, ["recording: 10 samples"]);
    await grow(10);
    await eventually(tag, ["recording: 20 samples"]);

    await page.getByRole("link", { name: "growing" }).click();
    await eventually(() => page.locator(".figures dd").first().innerText(), "20");
    await grow(20);
    await writer.send(end());
    await eventually(() => page.locator(".figures dd").first().innerText(), "30");
    await page.locator(".live").waitFor({ state: "detached" });
  } finally {
    writer.close();
  }
});

test("a pinned run is the baseline until another is ticked", async (page, daemon) => {
  const pinned = await daemon.post(tinyRun({ title: "release" }));
  const fresh = await daemon.post(tinyRun({ title: "fresh" }));
  await visit(page, "/runs");
  await press(page, "Pin release as a baseline");
  await page.getByRole("button", { pressed: true }).waitFor();
  await page.getByLabel("fresh as candidate").check();
  const link = page.getByRole("link", { name: "Compare", exact: true });
  assert.equal(await link.getAttribute("href"), `/compare?baseline=${pinned}&candidate=${fresh}`);
});

test("labels and notes are edited, and runs deleted only once confirmed", async (page, daemon) => {
  const kept = await daemon.post(tinyRun({ title: "old" }));
  for (const title of ["x", "y"]) await daemon.post(tinyRun({ title }));
  await visit(page, "/runs");
  await press(page, "Edit old");
  await page.getByLabel("Title").fill("new");
  await page.getByLabel("Tags").fill("one, two");
  await page.getByLabel("Notes").fill("fan on");
  await press(page, "Save");
  await eventually(() => names(page), ["y", "x", "new"]);
  const { tags, notes } = await daemon.get(`/runs/${kept}`);
  assert.deepEqual([tags, notes], [["one", "two"], "fan on"]);

  await press(page, "Select to delete");
  await page.getByLabel("Select all in").check();
  await page.getByLabel("Select new").uncheck();
  await page.getByText("2 runs selected").waitFor();
  await press(page, "Delete…");
  await press(page, "Cancel");
  assert.equal((await daemon.get("/runs")).runs.length, 3);
  await press(page, "Delete…");
  await press(page, "Delete");
  await eventually(() => names(page), ["new"]);
});
