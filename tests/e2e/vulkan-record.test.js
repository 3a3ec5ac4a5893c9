// `samegear record`, `ab` and `doctor` with the Vulkan layer, on lavapipe.
import assert from "node:assert/strict";
import {
  copyFileSync,
  cpSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { output, refused, saved } from "../support/cli.js";
import { BUILD, Daemon, run, scratch } from "../support/daemon.js";
import { EXAMPLE, LAYER, lavapipe, ON_FAKE_GPU, ON_VULKAN } from "../support/vulkan.js";

const LINKED_EXAMPLE = join(BUILD, "tests/programs/vulkan-example-linked");
const LIGHT = ["--frames", "12", "--work", "20"];

/** A folder that is laid out as a build is, with these bytes as its layer. */
function secondCopy(library) {
  const folder = scratch();
  cpSync(join(BUILD, "share"), join(folder, "share"), { recursive: true });
  writeFileSync(join(folder, "libsamegear-vulkan.so"), library);
  copyFileSync(join(BUILD, "samegear"), join(folder, "samegear"));
  for (const name of ["samegeard", "samegear-importer", "samegear-vulkan-devices"])
    symlinkSync(join(BUILD, name), join(folder, name));
  return folder;
}

describe("the Vulkan layer", ON_VULKAN, () => {
  let daemon;
  before(async () => (daemon = await Daemon.start()));
  after(() => daemon?.stop());

  const cli = (args, env) => daemon.cli(args, { env: lavapipe(env) });
  const record = (flags, program, env) => cli(["record", ...flags, "--", ...program], env);
  const stored = async (command) =>
    daemon.get(`/runs/${(await output(command)).trimEnd().split("\n").at(-1)}`);
  const lighting = ({ series }) => series.find(({ name }) => name === "lighting");

  /** On the fake GPU, since on a busy CPU two timestamps in a row can be far apart. */
  async function examine(status, env, program = "samegear") {
    const options = { env: lavapipe({ ...ON_FAKE_GPU, SAMEGEAR_URL: daemon.url, ...env }) };
    const { checks } = JSON.parse(
      await output(run(program, ["doctor", "--json"], options), status),
    );
    const ours = checks.filter(({ name }) => name.startsWith("vulkan "));
    return Object.fromEntries(ours.map((one) => [one.name.slice(7), `${one.status}: ${one.text}`]));
  }

  it("records an unmodified program, even one that a script starts", async () => {
    const script = ["sh", "-c", `cd / && "${EXAMPLE}" ${LIGHT.join(" ")}; true`];
    const got = await stored(record(["--variant", "old", "--no-probes"], script));
    assert.deepEqual([got.status, got.variant, got.lost], ["complete", "old", 0]);
    assert.match(got.device.gpu, /^llvmpipe/);
    assert.equal(lighting(got).count, 12);
    assert.ok(!got.series.some(({ kind }) => kind === "probe"));
  });

  it("leaves the program the folders in which the loader finds drivers", async () => {
    const seen = async (flags, env) =>
      (await record(flags, ["sh", "-c", 'echo "$SAMEGEAR_VULKAN $XDG_DATA_DIRS"'], env)).stdout;
    const ours = join(realpathSync(BUILD), "share");
    assert.ok((await seen([])).startsWith(`1 ${ours}:/usr/local/share:/usr/share`));
    assert.equal(await seen([], { XDG_DATA_DIRS: "/a:/b" }), `1 ${ours}:/a:/b\n`);
    assert.equal(await seen([], { XDG_DATA_DIRS: `/a:${ours}/` }), `1 /a:${ours}/\n`);
    assert.equal(await seen(["--hook", "none"], { SAMEGEAR_VULKAN: "1" }), " \n");
  });

  it("says what may have kept it out", async () => {
    await refused(record([], ["true"]), /no Vulkan work of true was seen.*not reach OpenGL/);
    const disabled = await record([], [EXAMPLE, ...LIGHT], { SAMEGEAR_VULKAN_DISABLE: "1" });
    assert.equal(disabled.status, 2);
    assert.match(disabled.stderr, /SAMEGEAR_VULKAN_DISABLE is set/);

    const alone = join(scratch(), "samegear");
    copyFileSync(join(BUILD, "samegear"), alone);
    const env = { SAMEGEAR_URL: daemon.url };
    await refused(run(alone, ["record", "--", "true"], { env }), /has no Vulkan layer. Install/);
  });

  it("refuses to swap in a shader's source, before the program starts", async () => {
    const source = saved("lighting.comp", "#version 450\n");
    await refused(record(["--swap", source], ["echo", "ran"]), /not SPIR-V.*glslangValidator -V/);
  });

  it("leaves alone a program that links libsamegear, unless both are wanted", async () => {
    const { status, stderr } = await record([], [LINKED_EXAMPLE, ...LIGHT]);
    assert.equal(status, 2);
    assert.match(stderr, /links libsamegear.*SAMEGEAR_VULKAN_ALONGSIDE=1/);
    const both = record([], [LINKED_EXAMPLE, ...LIGHT], { SAMEGEAR_VULKAN_ALONGSIDE: "1" });
    assert.equal(lighting(await stored(both)).count, 12);
  });

  it("gives ab a run of each command", async () => {
    const commands = [10, 20].map((work) => `"${EXAMPLE}" --frames 12 --work ${work}`);
    const flags = ["--json", "--rounds", "3", "--warmup", "0"];
    const { status, stdout, stderr } = await cli(["ab", ...flags, ...commands]);
    assert.ok(status < 2, stderr);
    const result = JSON.parse(stdout);
    assert.equal(result.ab.rounds, 3);
    assert.ok(lighting(result).baseline_ns > 0 && lighting(result).candidate_ns > 0);
    const { runs } = await daemon.get(`/runs?tag=${result.ab.tag}`);
    const sides = runs.map(({ variant, frames }) => `${variant} ${frames}`).sort();
    assert.deepEqual(sides, ["A 12", "A 12", "A 12", "B 12", "B 12", "B 12"]);
  });

  it("passes doctor, which stores nothing", async () => {
    const before = await daemon.get("/runs");
    const checks = await examine(0);
    assert.match(checks.loader, /^ok: version 1\.\d+\.\d+$/);
    assert.match(checks.device, /^ok: llvmpipe.*timestamps of 36 bits, in steps of 62.5 ns/);
    assert.equal(checks.layer, `ok: ${realpathSync(LAYER)} loads`);
    assert.match(checks.times, /^ok: llvmpipe.*: 30 of 30 passes arrived, 30 within/);
    assert.deepEqual(await daemon.get("/runs"), before);
  });

  it("is absent to doctor where there is no driver, or it is turned off", async () => {
    const bare = await examine(0, { VK_ICD_FILENAMES: join(scratch(), "none.json") });
    assert.deepEqual(Object.keys(bare), ["loader"]);
    assert.match(bare.loader, /^absent: .*finds no device; install/);
    const off = await examine(0, { SAMEGEAR_VULKAN_DISABLE: "1" });
    assert.match(off.layer, /^absent: SAMEGEAR_VULKAN_DISABLE is set/);
  });

  it("is taken in place of another installation's copy", async () => {
    const other = secondCopy(readFileSync(LAYER));
    const checks = await examine(0, { XDG_DATA_DIRS: `${other}/share:/usr/share` });
    assert.equal(checks.layer, `ok: ${realpathSync(LAYER)} loads`);
  });

  it("fails doctor if the program's own times differ", async () => {
    const folder = secondCopy(readFileSync(LAYER));
    const script = `#!/bin/sh\n"${EXAMPLE}" "$@" --work 20 && sed -i '1s/_ns/_us/g' "$4"\n`;
    writeFileSync(join(folder, "samegear-vulkan-example"), script, { mode: 0o755 });
    const checks = await examine(2, {}, join(folder, "samegear"));
    assert.match(checks.times, /^failed: .*30 of 30 passes arrived, 0 within .*Do not trust/);
  });

  it("fails doctor if it does not load", async () => {
    const checks = await examine(2, {}, join(secondCopy("no library"), "samegear"));
    assert.match(checks.layer, /^failed: the loader does not load .*VK_LOADER_DEBUG/);
  });
});
