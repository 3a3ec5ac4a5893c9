// Runs a scenario under the hook alone, and reads its run back from the daemon.

/**
 * `scenario` runs in the page, on {hook, frames, recorder, shaders, Gpu, tick, fill} and `argument`.
 * `prepare` runs there before the hook is installed, to stand in for a browser that misbehaves.
 * Gives the run with `result`, and `named(name)` to find a series.
 */
export async function play({ page, daemon }, scenario, { prepare, argument } = {}) {
  await page.goto("/blank.html");
  if (prepare) await page.evaluate(prepare);
  const { id, result } = await page.evaluate(`import("/tests/browser/hooked/rig.js").then((rig) =>
    rig.record("${daemon.url}", (parts) => (${scenario})(parts, ${JSON.stringify(argument)})))`);
  const run = await daemon.get(`/runs/${id}`);
  return { ...run, result, named: (name) => run.series.find((series) => series.name === name) };
}

/** Each pass's path, with how many readings it has and how many it lost. */
export function readings(run) {
  const passes = run.series.filter(({ kind }) => kind === "pass" || kind === "group");
  return Object.fromEntries(passes.map(({ path, count, lost }) => [path.join("/"), [count, lost]]));
}
