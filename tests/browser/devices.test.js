import assert from "node:assert/strict";
import { browserTests, cells, eventually, parameter, visit } from "../support/browser.js";
import { phoneRun } from "./made.js";

const test = browserTests();

test("Devices sets passes side by side, with noise and the odd device", async (page, daemon) => {
  const totals = { "iPhone 11": [3.5, 3.55, 3.6], "iPhone 12": [3.5], "iPhone X": [16] };
  for (const [machine, list] of Object.entries(totals))
    for (const total of list)
      await daemon.post(phoneRun({ total, device: { gpu: "GPU", machine } }));
  await daemon.post(phoneRun({ benchmark: "other" }));
  await visit(page, "/devices");
  const devices = await cells(page, "table.boxed tbody tr");
  const row = (machine) => devices.find(([name]) => name.endsWith(machine));
  assert.match(row("iPhone X")[5], /^80%\s+unlike the others/);
  assert.match(row("iPhone 11")[4], /^at most ±\d/);
  assert.equal(row("iPhone 12")[4], "–");
  const [head, main] = await cells(page, "#tree tr");
  assert.equal(main[head.indexOf("iPhone X\nmedium, locked")], "16.0 ms");

  await page.getByLabel("Benchmark").selectOption({ label: "default / other" });
  await eventually(() => page.locator("table.boxed tbody tr").count(), 1);
  assert.equal(parameter(page, "benchmark"), "other");
});

test("Devices says when a difference may be the code's", async (page, daemon) => {
  const machines = {
    clean: { commit: "aaaaaaa" },
    edited: { commit: "aaaaaaa", dirty: true },
    named: { variant: "fast", dirty: true },
  };
  for (const [machine, labels] of Object.entries(machines))
    for (const total of [4.9, 5, 5.1])
      await daemon.post(phoneRun({ total, device: { machine }, ...labels }));
  await visit(page, "/devices");
  const rows = await cells(page, ".steadiness tbody tr");
  assert.deepEqual(Object.fromEntries(rows.map((row) => [row[0], row[4]])), {
    clean: "±2.0%",
    edited: "at most ±2.0%",
    named: "±2.0%",
  });
  const remarks = await page.locator(".notes").innerText();
  assert.match(
    remarks,
    /ran different code: fast, aaaaaaa\.[^]*changes of code may count as noise/,
  );

  await page.getByLabel("variant", { exact: true }).fill("fast");
  await page.keyboard.press("Enter");
  await page.locator(".notes").waitFor({ state: "detached" });
  assert.deepEqual((await cells(page, "#tree tr"))[0], ["Pass", "named\nmedium, locked · fast"]);
});
