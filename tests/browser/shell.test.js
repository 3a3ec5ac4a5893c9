// What holds for every page.
import assert from "node:assert/strict";
import { assertAccessible, browserTests, drawn, visit } from "../support/browser.js";
import { postRecorded } from "../support/corpus.js";
import { Daemon } from "../support/daemon.js";
import { phoneRun, timed, tinyRun } from "./made.js";

const test = browserTests();
const MARKUP = '<img src=x onerror="alert(1)">';

function everyPage(baseline, candidate) {
  const runs = `baseline=${baseline}&candidate=${candidate}`;
  const compare = `/compare?${runs}&also=${baseline}`;
  return [
    `/runs?${runs}`,
    compare,
    `/runs/${baseline}`,
    `/runs/${baseline}/timeline?frame=3`,
    "/devices",
  ];
}

function hostileRun(source) {
  const fields = ["title", "project", "benchmark", "variant", "branch", "notes", "os"];
  return {
    ...phoneRun(),
    ...Object.fromEntries(fields.map((name) => [name, MARKUP])),
    tags: [MARKUP],
    device: { gpu: MARKUP },
    shaders: { [MARKUP]: { source } },
    series: [
      timed(MARKUP, 4, { kind: "command_buffer" }),
      timed(MARKUP.repeat(20), 1, { parent: [MARKUP], shaders: [MARKUP] }),
    ],
  };
}

test(
  "names that look like markup stay text, and fit a narrow, dark window",
  async (page, daemon) => {
    const ids = [await daemon.post(hostileRun("a")), await daemon.post(hostileRun(MARKUP))];
    for (const path of everyPage(...ids)) {
      await visit(page, path);
      assert.ok((await page.locator("main").innerText()).includes(MARKUP), path);
      assert.equal(await page.locator("main img").count(), 0, path);
      const spare = await page.evaluate(() => innerWidth - document.documentElement.scrollWidth);
      assert.ok(spare >= 0, `${path} is ${-spare} px too wide`);
      await assertAccessible(page);
      for (const name of await page.locator("tbody td .name").all())
        assert.ok((await name.boundingBox()).width > 40, `${path} leaves no room for names`);
    }
  },
  { colorScheme: "dark", viewport: { width: 380, height: 800 } },
);

test("every page passes axe-core, and asks nothing of any other host", async (page, daemon) => {
  const origins = new Set();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await visit(page, "/");
  await assertAccessible(page);
  for (const path of everyPage(await postRecorded(daemon, 19), await postRecorded(daemon, 73))) {
    const response = await page.goto(path);
    assert.match(response.headers()["content-security-policy"], /default-src 'self';/);
    await drawn(page);
    await assertAccessible(page);
  }
  assert.deepEqual([...origins], [daemon.url]);
});

test("two runs are picked and compared by keyboard alone", async (page, daemon) => {
  await daemon.post(phoneRun({ title: "before" }));
  await daemon.post(phoneRun({ title: "after", total: 5 }));
  await visit(page, "/runs");
  async function reach(name, key) {
    const focused = () => document.activeElement.ariaLabel ?? document.activeElement.textContent;
    for (let tabs = 0; (await page.evaluate(focused)) !== name; tabs++) {
      assert.ok(tabs < 40, `Tab never reaches ${name}`);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press(key);
    await drawn(page);
  }
  await reach("after as candidate", "Space");
  await reach("before as baseline", "Space");
  await reach("Compare", "Enter");
  await page.getByRole("heading", { level: 1, name: /slower/ }).waitFor();
  await reach("Swap sides", "Enter");
  await page.getByRole("heading", { level: 1, name: /faster/ }).waitFor();
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Swap sides");
});

test(
  "a wrong address says what is wrong",
  async (page) => {
    const said = {
      "/nowhere": /no page at this address/,
      "/runs/0123456789abcdef": /Not found[^]*0123456789abcdef/,
      "/compare": /Choose the runs/,
      "/compare?run=0123456789abcdef&threshold=7": /threshold is a fraction/,
    };
    for (const [path, words] of Object.entries(said)) {
      await visit(page, path);
      assert.match(await page.locator("main").innerText(), words);
    }
  },
  { expected: /status of 40[04]/ },
);

test(
  "a daemon that goes away is reported, and the page carries on when it is back",
  async (page, daemon) => {
    await daemon.post(tinyRun({ title: "kept" }));
    await visit(page, "/runs");
    await daemon.stop();
    await page.locator("#connection").getByText("The daemon is not answering.").waitFor();
    await page.getByRole("link", { name: "kept" }).click();
    await page.getByText("This could not be shown").waitFor();

    Object.assign(daemon, await Daemon.start({ db: daemon.db, http: new URL(daemon.url).host }));
    await page.getByRole("heading", { name: "kept" }).waitFor();
    assert.equal(await page.locator("#connection").innerText(), "");
  },
  { expected: /net::ERR_/ },
);
