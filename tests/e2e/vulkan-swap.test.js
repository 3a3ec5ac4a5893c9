// Swaps on the fake GPU, where the time of each frame shows which shader ran in it.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";

import { Daemon, launch, ROOT, scratch, until } from "../support/daemon.js";
import { reportAt } from "../support/report.js";
import { compile, compiled } from "../support/spirv.js";
import {
  assertValid,
  AWKWARD,
  EXAMPLE,
  layered,
  ON_FAKE_GPU,
  ON_VULKAN,
  validated,
} from "../support/vulkan.js";

const HABITS = "tests/vulkan/habits";
const ENDLESS = ["--seconds", "0", "--size", "16x8"];
const FRAMES = 40;
const DEAR = "77"; // a shader that holds this integer takes the fake ten times as long
const BEING_SLOW = /the app has not run .* frames since/; // said after 3 s, so on a busy machine

/** @param {[string, string]} replace */
const lighting = (...replace) => compiled("lighting.comp", { replace });

/** @param {[string, string]} replace */
const blur = (...replace) => compiled("blur.comp", { replace });

/** @param {string} stage */
function stranger(stage) {
  const layout = "layout(points) in; layout(points, max_vertices = 1) out;";
  return compile(stage, `#version 450\n${stage === "geom" ? layout : ""}\nvoid main() {}`);
}

/** Asserts that every reading in the baseline arm took one time, and in the modified the other. */
function assertTimes({ durations, arms }, ...expectedUs) {
  const readings = (arm) => durations.filter((ns, i) => ns !== null && arms[i] === arm);
  assert.deepEqual(
    [0, 1].map((arm) => [...new Set(readings(arm))]),
    expectedUs.map((us) => [us * 1000]),
  );
}

describe("swapping a SPIR-V shader", ON_VULKAN, () => {
  let daemon, running, original, dearer;
  before(async () => {
    daemon = await Daemon.start();
    original = lighting("", "");
    dearer = lighting("LAMPS = 1000", `LAMPS = ${DEAR}`);
  });
  afterEach(() => running.kill("SIGKILL"));
  after(() => daemon.stop());

  /** Starts a program under validation. Gives what the layer reports, and a way to save edits. */
  function watch(program, args, spirv) {
    const [file, report] = ["edit.spv", "report"].map((name) => join(scratch(), name));
    const save = (bytes) => {
      writeFileSync(`${file}~`, bytes);
      renameSync(`${file}~`, file);
    };
    save(spirv);
    const id = randomBytes(8).toString("hex");
    const more = { SAMEGEAR_RUN: id, SAMEGEAR_SWAP: file, SAMEGEAR_REPORT: report };
    const env = layered(daemon.zmq, validated({ ...ON_FAKE_GPU, ...more }));
    const { child, finished } = launch(program, args, { env });
    running = child;
    return {
      id,
      save,
      report,
      ...reportAt(report, BEING_SLOW),
      finished,
      end: async () => assertValid(await (child.kill("SIGTERM"), finished)),
    };
  }

  /** A run's file, once the named series has enough readings, and that series. */
  function measured(id, name, isEnough = (read) => read.length >= FRAMES) {
    return until(async () => {
      const file = await daemon.get(`/runs/${id}/export`).catch(() => null);
      const pass = file?.series.find((each) => each.name === name && each.kind !== "compile");
      const read = pass?.durations.filter((duration) => duration !== null);
      return pass && isEnough(read, pass.durations) && { ...file, pass };
    }, `readings of ${name}`);
  }

  it("measures each good save against the app's own shader, and explains bad ones", async () => {
    const app = watch(EXAMPLE, ENDLESS, dearer);
    const first = await app.told("swap");
    const { pass } = await measured(first, "lamps");
    assertTimes(pass, 1, 10);
    assertTimes((await measured(first, "streaks")).pass, 1, 1);
    assert.ok(!pass.durations.includes(null));
    assert.match(pass.arms.join(""), /^(0110|1001)+.{0,3}$/);
    assert.match(pass.shaders.join(), /^lamps@[0-9a-f]{8}$/);
    assert.match(pass.modified_shaders.join(), /^edit.spv [0-9a-f]{8}$/);

    const bad = [
      [dearer.subarray(0, 400), /^edit.spv: it is cut short/],
      ["#version 450\nvoid main() {}", /not SPIR-V; compile it first/],
      [lighting("binding = 0", "binding = 1"), /stand in for lamps@.* set 0, binding 1/],
      [lighting("local_size_x = 16", "local_size_x = 8"), /workgroup size differs/],
      [stranger("comp"), /like none of the app's shaders/],
      [stranger("geom"), /no graphics or compute shader of its stage/],
    ];
    for (const [index, [bytes, message]] of bad.entries()) {
      app.save(bytes);
      assert.match(await app.told("error", index), message);
    }
    assert.deepEqual(app.lines("swap"), [first]);

    app.save(blur("1 + size.y / 64", DEAR));
    assertTimes((await measured(await app.told("swap", 1), "streaks")).pass, 1, 10);
    await app.end();
    assert.equal(app.lines("error").length, bad.length);
  });

  describe("in an app with two shaders that are nearly alike", () => {
    let own, args;
    before(() => {
      const file = join(scratch(), "own.spv");
      writeFileSync(file, (own = blur("0.25", "0.5")));
      args = [...ENDLESS, "--shader", file];
    });

    it("does not guess between them", async () => {
      const app = watch(EXAMPLE, args, blur("0.25", "0.75"));
      assert.match(await app.told("error"), /could be an edit of lamps@\w+ or of streaks@\w+/);
      await app.end();
      assert.deepEqual(app.lines("swap"), []);
    });

    it("replaces the one that the file began as", async () => {
      const app = watch(EXAMPLE, args, own);
      await measured(app.id, "lamps");
      app.save(blur("1 + size.y / 64", DEAR));
      assertTimes((await measured(await app.told("swap"), "lamps")).pass, 1, 10);
      await app.end();
    });

    it("remembers which it began as, even if another tool wrote it", async () => {
      const app = watch(EXAMPLE, args, Buffer.from(own).fill(7, 8, 12));
      await app.told("swap");
      app.save(blur("1 + size.y / 64", DEAR));
      assertTimes((await measured(await app.told("swap", 1), "lamps")).pass, 1, 10);
      await app.end();
    });
  });

  it("says so if a program ends before its file could be tried", async () => {
    const app = watch(EXAMPLE, ["--frames", "2", "--size", "16x8"], dearer);
    assertValid(await app.finished);
    assert.match(reportAt(app.report).lines("error")[0], /^edit.spv: the app (ended|has not run)/);
  });

  it("twins pipelines that are made later, from objects that the app has destroyed", async () => {
    const slow = `for (int i = 0; i < ${DEAR}; i++) colour = sin(colour) + 1; picture =`;
    const edit = compiled("tonemap.frag", { replace: ["picture =", slow] });
    const app = watch(HABITS, ["plain"], edit);
    const id = await app.told("swap");
    await measured(id, "render pass");
    running.kill("SIGUSR1");
    const resumes = (read, all) =>
      all.includes(null) && all.slice(all.indexOf(null)).filter(Boolean).length >= FRAMES;
    const { pass } = await measured(id, "render pass", resumes);
    await app.end();
    assertTimes(pass, 3, 30);
    assert.deepEqual([app.lines("swap").length, app.lines("error")], [1, []]);
  });

  for (const [habit, what] of [
    ["ahead", "records a frame ahead"],
    ["keeps-blur", "reuses the commands of another shader"],
  ]) {
    it(`loses no frame of a program that ${what}`, async () => {
      const app = watch(HABITS, [habit], dearer);
      const { pass } = await measured(await app.told("swap"), "lamps");
      await app.end();
      assertTimes(pass, 1, 10);
      assert.ok(!pass.durations.includes(null));
    });
  }

  it("learns when the shader's buffer is submitted, in a frame of several submits", async () => {
    const app = watch(HABITS, ["in-parts"], dearer);
    const { pass } = await measured(await app.told("swap"), "lamps");
    await app.end();
    assertTimes(pass, 1, 10);
    assert.ok(!pass.durations.slice(4).includes(null));
  });

  it("twins a pipeline for dynamic rendering", async () => {
    const own = readFileSync(join(ROOT, "tests/vulkan/app/nowhere.vert"), "utf8");
    const slow = `vec4(gl_VertexIndex + ${DEAR})`;
    const app = watch(AWKWARD, ["endless"], compile("vert", own));
    await measured(app.id, "endless");
    app.save(compile("vert", own.replace("vec4(0)", slow)));
    const { pass } = await measured(await app.told("swap"), "render pass");
    await app.end();
    assertTimes(pass, 300, 3000);
  });

  it("tells of a program that records once, before any edit", async () => {
    const app = watch(HABITS, ["once"], original);
    assert.match(
      await app.told("error"),
      /with lamps@\w+ once and submits them again.*samegear ab/,
    );
    await app.end();
    assert.deepEqual(app.lines("swap"), []);
  });

  it("gives no readings of a shader that is in a reused secondary buffer", async () => {
    const app = watch(HABITS, ["keeps-lighting"], dearer);
    assert.match(await app.told("error"), /once and submits them again/);
    await app.end();
    assert.equal(app.lines("swap").length, 1);
    const { series } = await daemon.get(`/runs/${app.lines("swap")[0]}/export`);
    for (const name of ["lamps", "frame"])
      assert.deepEqual([...new Set(series.find((each) => each.name === name).durations)], [null]);
  });
});
