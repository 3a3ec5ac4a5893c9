// The iOS kit's files, built alone into an app on the mock of Metal.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, run, scratch, withDaemon } from "../support/daemon.js";
import { ON_MOCK, SHADERS } from "../support/metal.js";

const KIT = join(BUILD, "tests/kit");
const FRAMES = 40;

async function draw(env) {
  const args = ["game", String(FRAMES), SHADERS];
  const { status, stderr } = await run("tests/programs/kit-app", args, { cwd: scratch(), env });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
}

function onlyRunIn(folder) {
  const names = readdirSync(folder);
  assert.match(names.join(), /^samegear-[0-9a-f]{16}\.gear$/);
  return join(folder, names[0]);
}

test("an app attaches with one call, and the run in its Documents imports", ON_MOCK, () =>
  withDaemon(async (daemon) => {
    const HOME = scratch();
    mkdirSync(join(HOME, "Documents"));
    await draw({ HOME, SAMEGEAR_VARIANT: "phone" });

    const file = onlyRunIn(join(HOME, "Documents"));
    const imported = await run("samegear", ["import", file, "--url", daemon.url]);
    assert.equal(imported.status, 0, imported.stderr);
    const { status, variant, api, series } = await daemon.get(`/runs/${imported.stdout.trim()}`);
    assert.deepEqual([status, variant, api], ["complete", "phone", "Metal"]);
    const blur = series.find(({ name }) => name === "blur");
    assert.deepEqual([blur.count, blur.total_ns], [FRAMES, FRAMES * 1_000_000]);
  }),
);

test("with no Documents, the run is saved in the temporary folder", ON_MOCK, async () => {
  const TMPDIR = scratch();
  await draw({ HOME: scratch(), TMPDIR });
  assert.ok(readFileSync(onlyRunIn(TMPDIR)).includes("lighting"));
});

test("no name of the kit's can clash with an app's", ON_MOCK, () => {
  const symbols = execFileSync("nm", ["-gj", "--defined-only", `${KIT}.o`], {
    encoding: "utf8",
  }).split("\n");
  assert.ok(symbols.includes("gear_metal_attach"));
  const unprefixed = (name) => name && !/^(same)?gear[_.]/.test(name);
  assert.deepEqual(symbols.filter(unprefixed), []);
  assert.deepEqual(readdirSync(KIT).filter(unprefixed), [
    "LICENSE",
    "README.md",
    "module.modulemap",
  ]);
});

test("the module map gives the hook's calls and the library's", ON_MOCK, () => {
  const cache = `-fmodules-cache-path=${scratch()}`;
  execFileSync("clang", ["-fmodules", cache, "-I", KIT, "-Werror", "-fsyntax-only", "-xc", "-"], {
    input: `#pragma clang module import Samegear
      bool start(void *device) { return gear_metal_attach(device, 0) && gear_now(); }`,
  });
});
