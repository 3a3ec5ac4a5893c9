// The example renderer, and the proof that is built on it.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";

import { output, refused, saved } from "../support/cli.js";
import { BUILD, launch, ROOT, run, scratch, until } from "../support/daemon.js";
import { compiled } from "../support/spirv.js";
import { assertValid, EXAMPLE, lavapipe, ON_VULKAN, validated } from "../support/vulkan.js";

const example = (args, env) => run(EXAMPLE, args, { env: lavapipe(env) });

/** The bytes of the picture that these options draw. */
async function picture(...args) {
  const path = join(scratch(), "picture.ppm");
  await output(example(["--frames", "1", "--picture", path, ...args]));
  return readFileSync(path);
}

describe("the Vulkan example", ON_VULKAN, () => {
  it("draws validly at an odd size, and times its own passes", async () => {
    const [csv, ppm] = ["times.csv", "picture.ppm"].map((name) => join(scratch(), name));
    const args = ["--frames", "5", "--size", "35x21", "--timestamps", csv, "--picture", ppm];
    const result = await example(args, validated());
    assertValid(result);
    assert.match(result.stdout, /^5 frames of 35x21 on llvmpipe.*: [\d.]+ ms a frame\n$/);

    const [header, ...rows] = readFileSync(csv, "utf8").trim().split("\n");
    assert.equal(header, "frame,total_ns,lighting_ns,blur_ns,tonemap_ns");
    assert.equal(rows.length, 5);
    for (const [i, row] of rows.entries()) {
      const [frame, total, lighting, blur, tonemap] = row.split(",").map(Number);
      assert.ok(frame === i && lighting > 0 && blur > 0 && total >= lighting + blur + tonemap, row);
    }

    const bytes = readFileSync(ppm);
    const start = "P6 17 10 255\n";
    assert.equal(bytes.toString("latin1", 0, start.length), start);
    assert.equal(bytes.length, start.length + 17 * 10 * 3);
    assert.ok(new Set(bytes).size > 30);
  });

  it("does the same work for --work as for an edit of its shader", async () => {
    const edited = await picture("--shader", join(BUILD, "tests/gpu/lighting-1005.spv"));
    assert.deepEqual(await picture("--work", "1005"), edited);
    assert.notDeepEqual(await picture(), edited);
  });

  it("finishes its frames when it is interrupted", async () => {
    const csv = join(scratch(), "times.csv");
    const args = ["--seconds", "0", "--work", "1", "--size", "2x2", "--timestamps", csv];
    const { child, finished } = launch(EXAMPLE, args, { env: lavapipe() });
    await until(() => existsSync(csv));
    child.kill("SIGINT");
    const frames = parseInt(await output(finished));
    assert.equal(readFileSync(csv, "utf8").trim().split("\n").length, 1 + frames);
  });

  it("names what is wrong with its input", async () => {
    for (const [args, reason, env] of [
      [["--work", "0"], /--work takes a whole number from 1 to 50000, not "0"/],
      [["--frames", "3x"], /--frames takes a whole number/],
      [["--seconds", "nan"], /--seconds takes a number/],
      [["--size", "64"], /--size takes WIDTHxHEIGHT/],
      [["lighting"], /"lighting" is not an option/],
      [["--shader", join(scratch(), "absent.spv")], /cannot read .*absent.spv: No such file/],
      [["--shader", saved("lighting.comp", "#version 450")], /lighting.comp is not SPIR-V/],
      [["--shader", saved("cut.spv", compiled("blur.comp").subarray(0, -4))], /is cut short/],
      [["--shader", saved("tonemap.spv", compiled("tonemap.frag"))], /not a compute shader/],
      [["--gpu", "voodoo"], /0: llvmpipe[^]*--gpu names none of the devices/],
      [[], /found no Vulkan driver/, { VK_ICD_FILENAMES: join(scratch(), "absent.json") }],
    ])
      await refused(example(args, env), reason);
  });
});

describe("the proof for a real GPU", ON_VULKAN, () => {
  const prove = (out, ...args) =>
    run(join(ROOT, "tests/gpu/prove.py"), ["--programs", BUILD, "--out", out, ...args], {
      env: lavapipe({ PYTHONDONTWRITEBYTECODE: "1" }),
    });

  it("refuses to take lavapipe for one", () =>
    refused(prove(scratch()), /offers llvmpipe.*needs an NVIDIA GPU/));

  it("can be rehearsed, and fails when a part does not finish", async () => {
    const out = scratch();
    await prove(out, "--rehearse", "agreement");
    const { rehearsal, figures } = JSON.parse(readFileSync(join(out, "figures.json"), "utf8"));
    assert.deepEqual([rehearsal, figures[0].value, figures.length], [true, "20 of 20", 5]);

    const late = await output(prove(out, "--rehearse", "--seconds", "29", "agreement"), 1); // asks for 30
    assert.match(late, /MISS {2}the part failed: the time is up/);
  });
});
