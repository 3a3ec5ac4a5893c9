// Runs scenarios under the hook alone, and reads their runs back from the daemon.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { openPage } from "../../support/browser.js";
import { Daemon, ROOT } from "../../support/daemon.js";
import { launchWebgpu, openSite } from "../../support/webgpu.js";

/**
 * Gives `test(name, body)`, whose body gets {page, daemon, site, browser} and must leave a clean
 * console. The tests share all four, since opening a tab takes longer than most scenarios do.
 */
export function hookTests() {
  const shared = {};
  before(async () => {
    const [browser, site, daemon] = await Promise.all([launchWebgpu(), openSite(), Daemon.start()]);
    const rig = join(ROOT, "tests/browser/hooked/rig.js");
    site.pages.set("/rig.js", execFileSync("esbuild", [rig, "--bundle", "--format=esm"]));
    Object.assign(shared, { browser, site, daemon, page: await openPage(browser, site) });
  });
  after(() => Promise.all([shared.site.close(), shared.browser.close(), shared.daemon.stop()]));
  return (name, body) =>
    test(name, async () => {
      shared.page.problems.length = 0;
      await body(shared);
      assert.deepEqual(shared.page.problems, []);
    });
}

/**
 * `scenario` runs in the page, on {hook, frames, recorder, shaders, Gpu, tick, fill} and `argument`.
 * `prepare` runs there before the hook is installed, to stand in for a browser that misbehaves.
 * Gives the run with `result`, and `named(name)` to find a series.
 */
export async function play({ page, daemon }, scenario, { prepare, argument } = {}) {
  await page.goto("/blank.html");
  if (prepare) await page.evaluate(prepare);
  const { id, result } = await page.evaluate(`import("/rig.js").then((rig) =>
    rig.record("${daemon.url}", (parts) => (${scenario})(parts, ${JSON.stringify(argument)})))`);
  const run = await daemon.get(`/runs/${id}`);
  return { ...run, result, named: (name) => run.series.find((series) => series.name === name) };
}

/** Each pass's path, with how many readings it has and how many it lost. */
export function readings(run) {
  const passes = run.series.filter(({ kind }) => kind === "pass" || kind === "group");
  return Object.fromEntries(passes.map(({ path, count, lost }) => [path.join("/"), [count, lost]]));
}
