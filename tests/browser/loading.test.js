// What a page fetches, and what it leaves until it is needed.
import assert from "node:assert/strict";
import { browserTests, cells, eventually, visit } from "../support/browser.js";
import { until } from "../support/daemon.js";
import { column, phoneRun, timed } from "./made.js";

const test = browserTests();

const firstName = async (page) => (await cells(page, "#tree tbody tr[id]"))[0]?.[0];

function wideRun() {
  const pass = (i) => timed(`pass ${i}`, (i + 1) / 1e4, { count: 5, parent: ["main"] });
  const main = timed("main", 9, { count: 5, kind: "command_buffer" });
  return phoneRun({ series: [main, ...column(300, pass)] });
}

test("each page preloads its modules, and a second visit fetches none", async (page, daemon) => {
  const id = await daemon.post(phoneRun());
  const compare = `/compare?baseline=${id}&candidate=${id}`;
  const modules = () =>
    page.evaluate(() => ({
      preloaded: [...document.querySelectorAll("[rel=modulepreload]")].map(({ href }) => href),
      used: performance
        .getEntriesByType("resource")
        .filter(({ name }) => name.endsWith(".js"))
        .map(({ name, transferSize }) => ({ name, transferSize })),
    }));
  for (const path of ["/", compare, `/runs/${id}`, `/runs/${id}/timeline`, "/devices"]) {
    await visit(page, path);
    const { preloaded, used } = await modules();
    assert.deepEqual(new Set(used.map(({ name }) => name)), new Set(preloaded), path);
  }
  await visit(page, compare);
  assert.deepEqual(
    (await modules()).used.filter(({ transferSize }) => transferSize > 0),
    [],
  );
  assert.equal((await page.request.get("/")).headers()["cache-control"], "no-cache");
  const outdated = await page.request.get("/static/0/main.js");
  assert.deepEqual([outdated.status(), outdated.headers()["cache-control"]], [404, "no-cache"]);
});

test("a run's cheap series are counted, and come with a search, a sort or a link", async (page, daemon) => {
  const id = await daemon.post(wideRun());
  const more = page.getByRole("button", { name: "Show 100 more" });
  await visit(page, `/runs/${id}`);
  await page.getByText("292 others").waitFor();
  await more.click();
  await page.locator("#tree[aria-rowcount='302']").waitFor();

  await visit(page, `/runs/${id}`);
  await page.getByPlaceholder("Find a series").fill("pass 0");
  await eventually(() => firstName(page), "pass 0");

  await visit(page, `/runs/${id}`);
  await page.locator("#sort-name").click();
  await page.locator("#tree-row-1", { hasText: "pass 0" }).waitFor();

  const cheapest = (await daemon.get(`/runs/${id}`)).series.find(({ name }) => name === "pass 0");
  await visit(page, `/runs/${id}?series=${cheapest.id}`);
  await page.locator("[aria-selected=true]", { hasText: "pass 0" }).waitFor();
});

test("an address that needs every series is drawn before they have come", async (page, daemon) => {
  const id = await daemon.post(wideRun());
  const isForAll = ({ pathname, searchParams }) =>
    /^\/api\/v1\/(compare|runs\/\w+)$/.test(pathname) && !searchParams.has("top");
  const held = [];
  await page.route(isForAll, (route) => held.push(route));
  for (const path of [
    `/runs/${id}?sort=name`,
    `/compare?baseline=${id}&candidate=${id}&all=true`,
  ]) {
    await page.goto(path);
    await page.locator("#tree-row-1").waitFor();
    await page.getByText("Fetching the other series").waitFor();
    await (await until(() => held.pop())).continue();
    await page.locator("#tree[aria-rowcount='302'], #tree[aria-rowcount='303']").waitFor();
  }
});

test("a slow page asks the daemon before its code has come, and only once", async (page, daemon) => {
  const id = await daemon.post(phoneRun());
  const [held, asked] = [[], []];
  await page.route("**/page.js", (route) => held.push(route));
  page.on("request", (request) => asked.push(new URL(request.url()).pathname));
  for (const [path, api] of [
    [`/compare?baseline=${id}&candidate=${id}`, "/api/v1/compare"],
    [`/runs/${id}/timeline?frame=3`, `/api/v1/runs/${id}/timeline`],
  ]) {
    await page.goto(path, { waitUntil: "commit" });
    await until(() => asked.includes(api) && held.length > 0);
    await held.pop().continue();
    await page.locator("canvas").first().waitFor();
    assert.equal(asked.filter((one) => one === api).length, 1);
  }
});
