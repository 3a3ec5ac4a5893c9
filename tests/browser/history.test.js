import assert from "node:assert/strict";
import {
  assertAccessible,
  browserTests,
  cells,
  drawn,
  eventually,
  parameter,
  visit,
} from "../support/browser.js";
import { commitId, postHistory } from "../support/history.js";

const test = browserTests();

test("History accepts a step, and a click opens its comparison", async (page, daemon) => {
  await visit(page, "/history");
  assert.match(await page.locator("main").innerText(), /No history yet/);
  const ids = await postHistory(daemon, [2, 2, 3, 2, 2, 2, 2, 2.2, 2.2, 2.2, 2.2, 2.2]);
  await postHistory(daemon, [5], { branch: "topic" });
  await visit(page, "/history?series=lighting");
  const row = async () =>
    (await cells(page, "#steps tbody tr")).find((one) => one[2] === "lighting");
  assert.deepEqual((await row()).slice(3, 7), ["+10.0%", "2.000 ms", "2.200 ms", "slower"]);
  assert.equal((await row())[0], commitId(7).slice(0, 7));
  await assertAccessible(page);

  await page.getByRole("button", { name: "Accept…" }).last().click();
  await page.getByLabel("Why").fill("<b>softer</b>");
  await page.keyboard.press("Enter");
  await eventually(async () => (await row())[6], "accepted\n<b>softer</b>");
  await page.getByRole("button", { name: "Reopen" }).click();
  await eventually(async () => (await row())[6], "slower");

  await drawn(page);
  const chart = page.locator(".u-over");
  const { width } = await chart.boundingBox();
  await chart.click({ position: { x: (width * 7.5) / ids.length, y: 100 } });
  await eventually(
    () => ["baseline", "candidate"].map((key) => parameter(page, key)),
    [ids[6], ids[7]],
  );

  await page.goBack();
  await page.setViewportSize({ width: 400, height: 800 });
  for (const table of ["#steps", "#courses"]) {
    const name = page.locator(`${table} td`, { hasText: "lighting" });
    assert.ok((await name.boundingBox()).width > 40, `${table} shows its names on a phone`);
  }
  await eventually(() => page.locator("html").evaluate((root) => root.scrollWidth), 400);
  await page.getByLabel("Branch").selectOption("topic");
  await eventually(async () => (await cells(page, "#courses tbody tr")).at(-1)[1], "5.000 ms");
});
