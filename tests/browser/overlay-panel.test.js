// The overlay's panel and editor, driven as a user drives them.
/* global samegear */
import assert from "node:assert/strict";
import { assertAccessible, eventually } from "../support/browser.js";
import { scriptGpu } from "../support/scripted-gpu.js";
import { EXAMPLE, coarsenTimestamps, webgpuTests, withOverlay } from "../support/webgpu.js";

const test = webgpuTests({ width: 480, height: 480 });
const SCENE = `${EXAMPLE}&work=8`;
const TALL = { viewport: { width: 400, height: 640 } };

// Buttons below the figures move as those change, so they are pressed by key and not by pointer.
const button = (page, name) => page.getByRole("button", { name });
const panel = (page) => page.getByRole("region", { name: "samegear" });

/** Ends the page's frames and the panel's redraws, which would replace what axe-core is reading. */
function holdStill(page) {
  return page.evaluate(() => {
    window.requestAnimationFrame = () => 0;
    for (let id = setInterval(() => {}); id > 0; id--) clearInterval(id);
  });
}

async function record(page, variant) {
  await button(page, `Record ${variant}`).press("Enter");
  await page.waitForFunction(() => samegear.status().run.frames >= 6);
  await button(page, `Stop ${variant}`).press("Enter");
  await button(page, `Record ${variant}`).waitFor();
}

test(
  "a baseline outlives a reload, and is compared with the modified run",
  async ({ page, daemon }) => {
    await page.goto(withOverlay(SCENE, daemon, { seconds: 600, project: "viewer" }));
    await panel(page).getByRole("rowheader", { name: "lighting" }).waitFor();
    await record(page, "baseline");
    await page.reload();
    await record(page, "modified");
    await page.locator(".outcome").waitFor();

    const { runs } = (await daemon.request("GET", "/runs")).json;
    const described = runs.map(({ variant, project, benchmark }) => [variant, project, benchmark]);
    assert.deepEqual(described, [
      ["modified", "viewer", "examples/webgpu"],
      ["baseline", "viewer", "examples/webgpu"],
    ]);
    assert.equal(
      await page.getByRole("link", { name: "Open the comparison" }).getAttribute("href"),
      `${daemon.url}/compare?baseline=${runs[1].id}&candidate=${runs[0].id}`,
    );
  },
  TALL,
);

test(
  "the editor shows an error at its line, then compares a dropped file and keeps it",
  async ({ page, daemon }) => {
    await scriptGpu(page);
    await page.goto(withOverlay(SCENE, daemon));
    await button(page, "Live A/B").press("Enter");
    await page.getByRole("combobox", { name: "Shader" }).selectOption("lighting");
    const code = page.getByRole("textbox", { name: "WGSL source" });
    const source = await code.inputValue();
    await code.fill(`\n${source.replace("= 8;", "= eight;")}`);
    await code.press("Control+Enter");
    await button(page, "Line 2").waitFor();
    assert.match(await page.locator(".wrong").textContent(), /^const OCTAVES = eight/);
    const selected = (box) => box.value.slice(box.selectionStart, box.selectionEnd);
    assert.equal(await code.evaluate(selected), "eight");

    const edited = source.replace("= 8;", "= 16;");
    const asSavedOnWindows = [
      ...Buffer.from(`\ufeff${edited.replaceAll("\n", "\r\n")}`, "utf16le"),
    ];
    const dataTransfer = await page.evaluateHandle((bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], "lighting.wgsl"));
      return transfer;
    }, asSavedOnWindows);
    await code.dispatchEvent("drop", { dataTransfer });
    await page.locator(".progress").getByRole("rowheader", { name: "lighting" }).waitFor();
    assert.equal(await code.inputValue(), edited);
    await holdStill(page);
    await button(page, "Keep the edit").press("Enter");
    await page.getByText("Kept until a reload").waitFor();
    await assertAccessible(page);
  },
  { ...TALL, expected: /eight/ },
);

test(
  "the panel is sealed from a strict page's styles and keys, and names stay text",
  async ({ page, daemon, site }) => {
    const policy =
      `default-src 'none'; img-src data:; style-src 'self'; connect-src ${daemon.url}; ` +
      `script-src 'self' 'wasm-unsafe-eval' ${daemon.url}; require-trusted-types-for 'script'`;
    site.pages.set("/strict.html", {
      headers: { "content-security-policy": policy },
      body: `<!doctype html><html lang=en><title>Strict</title><link rel=icon href=data:,>
      <link rel=stylesheet href=strict.css><script src=strict.js></script><body>`,
    });
    site.pages.set(
      "/strict.css",
      "* { font-size: 40px !important; --text: red; display: none !important } html { display: block !important }",
    );
    site.pages.set(
      "/strict.js",
      `window.heard = [];
    for (const type of ["keydown", "keyup"])
      addEventListener(type, (event) => (heard.push(event.key), event.preventDefault()), true);
    addEventListener("click", () => heard.push("click"));`,
    );
    await page.goto(withOverlay("/strict.html", daemon));
    const name = "<img src=x onerror=alert(1)>";
    await page.evaluate(async (label) => {
      const device = await (await navigator.gpu.requestAdapter()).requestDevice();
      device.createShaderModule({ label, code: "" });
      const encoder = device.createCommandEncoder();
      encoder.beginComputePass({ label }).end();
      device.queue.submit([encoder.finish()]);
    }, name);
    const row = page.getByRole("rowheader", { name });
    const look = await row.evaluate((cell) => [
      getComputedStyle(cell).fontSize,
      getComputedStyle(cell).color,
    ]);
    assert.deepEqual(look, ["12px", "rgb(26, 31, 39)"]);

    const before = await panel(page).boundingBox();
    await button(page, "Move samegear").press("ArrowLeft");
    await page.mouse.move(before.x + 120, before.y + 15);
    await page.mouse.down();
    await page.mouse.move(before.x + 100, before.y + 45);
    await page.mouse.up();
    const after = await panel(page).boundingBox();
    assert.deepEqual([after.x - before.x, after.y - before.y], [-36, 30]);

    await button(page, "Live A/B").press("Enter");
    await page.getByRole("textbox").pressSequentially("  was\nd");
    assert.equal(await page.getByRole("textbox").inputValue(), "  was\n  d");
    assert.ok((await page.getByRole("option").textContent()).startsWith(name));
    await page.keyboard.press("Escape");
    await button(page, "Details").press("Space");
    await row.waitFor({ state: "hidden" });
    assert.deepEqual(await page.evaluate(() => window.heard), []);

    await button(page, "Details").blur();
    await button(page, "Details").click();
    await page.keyboard.press("w");
    assert.deepEqual(await page.evaluate(() => window.heard), ["w", "w"]);
  },
  TALL,
);

test(
  "with coarse timestamps and no daemon, it says so, and saves a run that imports",
  async ({ page, daemon }) => {
    await coarsenTimestamps(page);
    await page.route("**/api/v1/**", (route) => route.abort());
    await page.goto(withOverlay(SCENE, daemon, { seconds: 600 }));
    await record(page, "baseline");
    await panel(page).getByText("No daemon answers").waitFor();
    await panel(page)
      .getByText(/--enable-webgpu-developer-features.*Live A\/B/)
      .waitFor();
    await button(page, "Save the run").waitFor();
    await holdStill(page);
    await page.emulateMedia({ colorScheme: "dark" });
    await assertAccessible(page);

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button(page, "Save the run").press("Enter"),
    ]);
    const body = Buffer.concat(await (await download.createReadStream()).toArray());
    const { id } = (await daemon.request("POST", "/runs", { body })).json;
    const run = (await daemon.request("GET", `/runs/${id}`)).json;
    assert.equal(run.variant, "baseline");
    assert.ok(run.series.some(({ name }) => name === "lighting"));
  },
  { ...TALL, expected: /ERR_FAILED/ },
);

test("a bad option, missing timestamps and a lost device each get a notice", async ({
  page,
  daemon,
}) => {
  await page.addInitScript(() => {
    const { has } = window.GPUSupportedFeatures.prototype;
    window.GPUSupportedFeatures.prototype.has = function (name) {
      return name !== "timestamp-query" && has.call(this, name);
    };
  });
  await page.goto(withOverlay("/blank.html", daemon, { probes: "maybe" }));
  const device = await page.evaluateHandle(async () =>
    (await navigator.gpu.requestAdapter()).requestDevice(),
  );
  const types = () => page.evaluate(() => samegear.status().notices.map(({ type }) => type));
  await eventually(types, ["options", "no_timestamps"]);
  await device.evaluate((made) => made.destroy());
  await panel(page).getByText("The GPU device was lost").waitFor();
  assert.deepEqual(await types(), ["options", "device_lost"]);
});

test("the module shares the script's overlay, whose options can change", async ({
  page,
  daemon,
}) => {
  await page.goto(withOverlay("/blank.html", daemon));
  const isShared = async (url) => (await import(`${url}/overlay.mjs`)).default === samegear;
  assert.ok(await page.evaluate(isShared, daemon.url));
  await page.getByRole("checkbox", { name: "Probes" }).uncheck();
  assert.equal(await page.evaluate(() => samegear.status().probes.enabled), false);
  await assert.rejects(
    page.evaluate(() => samegear.configure({ seconds: -1 })),
    /"seconds" must be/,
  );

  const { id } = await page.evaluate(() => {
    samegear.configure({ panel: false, fields: { tags: ["ci", "night"] } });
    return samegear.record({ title: "By script" }).stop();
  });
  const { title, tags } = (await daemon.request("GET", `/runs/${id}`)).json;
  assert.deepEqual([title, tags], ["By script", ["ci", "night"]]);
  assert.equal(await panel(page).count(), 0);
});
