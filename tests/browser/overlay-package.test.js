// The npm package, as a user gets it: packed, installed, type-checked, bundled and run.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratch } from "../support/daemon.js";
import { locate } from "../support/packages.js";
import { webgpuTests } from "../support/webgpu.js";

const test = webgpuTests();

// Each expected error shows that the types are real ones, and not `any`.
const APP = `
import samegear, { record, type Outcome } from "samegear-overlay";

export async function main(): Promise<Outcome> {
  samegear.configure({ panel: false, probes: false });
  const device = await (await navigator.gpu.requestAdapter())!.requestDevice();
  const recording = record({ variant: "baseline" });
  for (let frame = 0; frame < 5; frame++) {
    await new Promise(requestAnimationFrame);
    const encoder = device.createCommandEncoder();
    encoder.beginComputePass({ label: "simulate" }).end();
    device.queue.submit([encoder.finish()]);
  }
  return recording.stop();
}

export async function mistakes() {
  // @ts-expect-error
  samegear.configure({ probes: "yes" });
  // @ts-expect-error
  samegear.stats()[0].meanMs;
  // @ts-expect-error
  samegear.shaders()[0].text;
  // @ts-expect-error
  (await samegear.swap("blur", "")).halt();
}`;

function output(cwd, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: "utf8" });
  assert.equal(status, 0, `${program} ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout.trim();
}

function installedApp() {
  const folder = scratch();
  const made = output(ROOT, process.env.GNU_MAKE ?? "make", "-s", "overlay-package");
  const tarball = join(ROOT, made.split("\n").at(-1));
  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  writeFileSync(join(folder, "app.ts"), APP);
  // Its one dependency comes from build/, so that the test needs no network.
  const types = join(ROOT, "build/node_modules/@webgpu/types");
  output(folder, "npm", "install", "--offline", "--no-audit", "--ignore-scripts", tarball, types);
  return folder;
}

test("the package installs, has strict types, and records from a user's bundle", async (given) => {
  const { page, daemon, site } = given;
  const folder = installedApp();
  const strict = "--strict --noEmit --skipDefaultLibCheck --target es2022 --module nodenext";
  output(folder, "node", locate("typescript/bin/tsc"), ...strict.split(" "), "app.ts");
  // Frameworks also import a page's modules on the server.
  output(folder, "node", "--input-type=module", "--eval", 'import "samegear-overlay"');
  site.pages.set("/app.js", output(folder, "esbuild", "app.ts", "--bundle", "--format=esm"));

  await page.goto("/blank.html");
  const { id, stored } = await page.evaluate(async (url) => {
    globalThis.samegearOptions = { url };
    return (await import("/app.js")).main();
  }, daemon.url);
  assert.equal(stored, true);
  const { variant, series } = await daemon.get(`/runs/${id}`);
  assert.equal(variant, "baseline");
  assert.ok(series.find(({ name }) => name === "simulate").count >= 4);
});
