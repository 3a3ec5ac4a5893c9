import assert from "node:assert/strict";
import { browserTests, eventually, visit } from "../support/browser.js";
import { sql } from "../support/database.js";
import { phoneRun } from "./made.js";

const test = browserTests();

test("a run without samples shows its summary, and offers nothing that needs them", async (page, daemon) => {
  const id = await daemon.post(phoneRun());
  await daemon.get(`/runs/${id}`);
  sql(daemon.db, "UPDATE runs SET samples_dropped_at_ns = received_at_ns");
  await visit(page, "/runs");
  await eventually(() => page.getByText("summary only").count(), 1);
  await visit(page, `/runs/${id}`);
  await eventually(() => page.getByText("Only the summary of this run is left.").count(), 1);
  assert.ok((await page.locator(".evidence tbody tr").count()) > 0);
  assert.equal(await page.getByRole("link", { name: /Timeline|Run file|Compare with/ }).count(), 0);
  assert.equal(await page.locator(".empty[role=alert]").count(), 0);
});
