import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, ROOT, launch, scratch, until } from "../support/daemon.js";

test("the demo serves a faster shader whose plain mean is slower, then cleans up", async (t) => {
  const env = { SAMEGEAR_BUILD: BUILD, TMPDIR: scratch() };
  const { child, output, finished } = launch(join(ROOT, "scripts/demo.sh"), [], { env });
  t.after(() => child.kill("SIGTERM"));
  const isReady = () => output.stdout.includes("Ctrl-C") || child.exitCode !== null;
  await until(isReady, "the demo", Infinity); // the runner's limit holds
  assert.equal(output.stderr, "");

  const page = new URL(output.stdout.match(/Open the comparison: +(\S+)/)[1]);
  assert.match((await fetch(page)).headers.get("content-type"), /html/);
  const reply = await fetch(`${page.origin}/api/v1/compare${page.search}`);
  const lighting = (await reply.json()).series.find((series) => series.name === "lighting");
  assert.equal(lighting.verdict, "faster");
  assert.ok(lighting.low < -0.05 && -0.05 < lighting.high && lighting.raw_change > 0.02);
  const { steps } = await (await fetch(`${page.origin}/api/v1/history`)).json();
  assert.equal(steps.find((step) => step.name === "lighting").change.toFixed(2), "0.03");

  child.kill("SIGTERM");
  assert.equal((await finished).status, 0);
  assert.deepEqual(readdirSync(env.TMPDIR), []);
});
