import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { after, before, describe, test } from "node:test";
import { Daemon } from "../support/daemon.js";

const sha = (name) => createHash("sha1").update(name).digest("hex");
const idsOf = (heads) => heads.map((head) => head.id).sort();
const query = (parameters) => new URLSearchParams(parameters);

/** A run at a locked clock, whose one pass costs about `ms`. */
function recording(ms = 2, { frames = 200, ...more } = {}) {
  const durations = Array.from({ length: frames }, (_, i) => ms * (1 + ((i * 37) % 11) / 2000));
  return {
    unit: "ms",
    device: { gpu: "H100" },
    series: [{ name: "lighting", durations }],
    states: [{ start: 0, level: "maximum", locked: true }],
    ...more,
  };
}

describe("baselines", () => {
  let daemon;
  before(async () => (daemon = await Daemon.start()));
  after(() => daemon.stop());

  /** Requests within one benchmark, so that tests do not see each other's runs. */
  function benchmark(name) {
    const post = (fields = {}, file = recording()) =>
      daemon.post(file, { benchmark: name, ...fields });
    return {
      post,
      main: (commit, fields, file) =>
        post({ branch: "main", commit: sha(commit), ...fields }, file),
      gate: (parameters, file = recording()) =>
        daemon.request("POST", `/runs?${query({ benchmark: name, ...parameters })}`, {
          body: file,
        }),
      count: async () => (await daemon.get(`/runs?benchmark=${name}`)).runs.length,
    };
  }

  async function check(run, body = {}) {
    const reply = await daemon.request("POST", "/check", {
      body: { runs: [run], against: "main", ...body },
    });
    assert.equal(reply.status, 200, reply.text);
    return reply.json;
  }

  const compare = (parameters) => daemon.request("GET", `/compare?${query(parameters)}`);

  test("commit fields survive an export, and lists leave the config out", async () => {
    const config = JSON.stringify({ threshold: "2%" }).padEnd(8192);
    const id = await benchmark("fields").post({
      parent_commit: sha("a"),
      committed_at: "2026-03-01T13:00:00+01:00",
      config,
    });
    const copy = await daemon.post(await daemon.get(`/runs/${id}/export`));
    const run = await daemon.get(`/runs/${copy}/head`);
    assert.deepEqual(
      [run.parent_commit, run.committed_at, run.config],
      [sha("a"), "2026-03-01T12:00:00Z", config],
    );
    assert.ok(!("config" in (await daemon.get("/runs?benchmark=fields")).runs[0]));

    const tooLong = await benchmark("fields").gate({ config: `${config} ` });
    assert.match(tooLong.json.error.message, /limit is 8192 bytes/);
    const undated = await benchmark("fields").gate({ committed_at: "yesterday" });
    assert.match(undated.json.error.message, /committed_at.*is not a time/);
  });

  test("the merge base gives all its clean repeats, and nothing else", async () => {
    const { post, main } = benchmark("repeats");
    const repeats = [await main("base"), await post({ commit: sha("base").slice(0, 7) })];
    await main("base", { dirty: "true" });
    await main("base", { variant: "fast" });
    await main("base", { gpu: "RTX 4090" });
    await main("base", { "condition.size": "4k" });
    await main("base", { project: "other" });
    await main("base", {}, recording(2, { status: "interrupted" }));
    await post({ commit: sha("base").slice(0, 7).padEnd(40, "0") });
    await main("tip");

    const run = await post({ branch: "topic", commit: sha("topic") }, recording(2.4));
    const result = await check(run, { ancestors: [sha("base"), sha("older")] });
    assert.deepEqual(idsOf(result.baseline), repeats.sort());
    assert.deepEqual([result.verdict, result.gate.status], ["slower", "fail"]);
    assert.deepEqual([result.against.found, result.against.distance], [true, 0]);
    assert.equal(
      result.against.text,
      `Baseline: 2 runs of repeats on H100 at ${sha("base").slice(0, 7)}, the merge base with ` +
        "main. Left out: 2 dirty or unfinished runs.",
    );
  });

  test("the nearest measured ancestor stands in, and its distance is told", async () => {
    const { post, main } = benchmark("ancestors");
    const near = await main("c2");
    await main("c3");
    await main("c1", { dirty: "true" });
    const run = await post({ commit: sha("topic") });

    const result = await check(run, { ancestors: ["c0", "c1", "c2", "c3"].map(sha) });
    assert.deepEqual([idsOf(result.baseline), result.against.distance], [[near], 2]);
    assert.match(result.against.text, /2 commits before the merge base with main/);

    const unrelated = await check(run, { ancestors: [sha("x"), sha("y")] });
    assert.match(unrelated.against.text, /Branch main has some at other commits; rebase/);
    assert.equal((await check(run, { ancestors: [] })).against.found, false);
  });

  test("a missing baseline is an error that names what sets the runs apart", async () => {
    const cases = [
      [{ gpu: "RTX 4090" }, /only on RTX 4090; this run is from H100/],
      [{ variant: "fast" }, /only with variant fast; this run has no variant/],
      [{ timing: "capture" }, /only with capture timing; this run has live timing/],
      [{ "condition.size": "4k" }, /only with size=4k; this run has fewer conditions/],
      [{ dirty: "true" }, /that had uncommitted changes/],
    ];
    for (const [index, [fields, why]] of cases.entries()) {
      const { post, main } = benchmark(`missing-${index}`);
      await main("base", fields);
      const run = await post({ commit: sha("topic") });
      for (const body of [{}, { ancestors: [sha("base")] }]) {
        const result = await check(run, body);
        assert.match(result.against.text, why);
        assert.deepEqual(
          [result.verdict, result.baseline, result.gate.status],
          ["incomparable", [], "error"],
        );
      }
      const allowed = await check(run, { allow_missing_baseline: true });
      assert.equal(allowed.gate.status, "pass");
      assert.match(allowed.against.text, why);
    }
  });

  test("an interleaved run is no baseline, even one too large to be summarised at once", async () => {
    for (const frames of [200, 500_001]) {
      const { post, main } = benchmark(`arms ${frames}`);
      const series = { name: "lighting", durations: Array(frames).fill(2) };
      series.arms = series.durations.map((_, i) => i % 2);
      await main("base", {}, recording(2, { series: [series] }));
      assert.match((await check(await post())).against.text, /that interleave two arms/);
    }
  });

  test("a run whose every arm is the baseline is one", async () => {
    const { post, main } = benchmark("one arm");
    const file = recording();
    file.series[0].arms = file.series[0].durations.map(() => 0);
    const base = await main("base", {}, file);
    assert.deepEqual(idsOf((await check(await post())).baseline), [base]);
  });

  test("without ancestors, a branch means its newest commit, however the runs arrived", async () => {
    const { post, main } = benchmark("newest");
    const at = (hour) => ({ committed_at: `2026-03-01T${hour}:00:00Z` });
    const child = await main("child", { ...at(12), parent_commit: sha("rebased") });
    await main("rebased", at(12));
    await main("old", at(10));
    const result = await check(await post({ branch: "topic" }));
    assert.deepEqual(idsOf(result.baseline), [child]);
    assert.match(result.against.text, /the newest measured on main. It may not be the merge base/);
  });

  test("measuring an old commit again does not make it the newest", async () => {
    const { post, main } = benchmark("again");
    const first = await main("first");
    const second = await main("second");
    const third = await main("third");
    const again = await main("second");
    assert.deepEqual(idsOf((await check(await post())).baseline), [third]);
    assert.deepEqual(idsOf((await check(again)).baseline), [first]);
    assert.deepEqual(idsOf((await check(third)).baseline), [second, again].sort());
    assert.match((await check(first)).against.text, /at this run's own commit or later/);

    const edited = await main("second", { dirty: "true" });
    assert.deepEqual(idsOf((await check(edited)).baseline), [second, again].sort());
  });

  test("stored parents lead to the fork point, and a loop of them ends", async () => {
    const { post, main } = benchmark("parents");
    const fork = await main("fork");
    const tip = await main("tip", { parent_commit: sha("fork") });
    await post({ branch: "topic", commit: sha("one"), parent_commit: sha("fork") });
    const run = await post({ branch: "topic", commit: sha("two"), parent_commit: sha("one") });
    const result = await check(run);
    assert.deepEqual(idsOf(result.baseline), [fork]);
    assert.match(result.against.text, /nearest measured ancestor on main, 2 commits back/);

    const loop = await post({ commit: sha("loop"), parent_commit: sha("loop") });
    assert.deepEqual(idsOf((await check(loop)).baseline), [tip]);
  });

  test("one post stores, compares, and fails as fail_on says", async () => {
    const { gate, main, count } = benchmark("curl");
    const asked = { against: "main", fail_on: "slower" };
    const outcome = async (parameters, file) => {
      const { status, json } = await gate(parameters, file);
      assert.deepEqual(idsOf(json.comparison.candidate), [json.id]);
      return [status, json.error?.code];
    };
    assert.deepEqual(await outcome(asked), [422, "no_baseline"]);
    assert.deepEqual(await outcome({ ...asked, allow_missing_baseline: true }), [201, undefined]);
    const base = await main("base");
    assert.deepEqual(await outcome(asked), [201, undefined]);
    assert.deepEqual(await outcome(asked, recording(2.4)), [422, "regression"]);
    assert.deepEqual(await outcome({ against: sha("base") }, recording(2.4)), [201, undefined]);
    assert.deepEqual(await outcome({ ...asked, threshold: 0.5 }, recording(2.4)), [201, undefined]);
    const brief = recording(2, { frames: 2 });
    assert.deepEqual(await outcome(asked, brief), [201, undefined]);
    assert.deepEqual(await outcome({ ...asked, fail_on: "inconclusive" }, brief), [
      422,
      "undecided",
    ]);
    const elsewhere = { ...asked, against: base, gpu: "RTX 4090" };
    assert.deepEqual(await outcome(elsewhere), [422, "incomparable"]);

    const report = await gate({ ...asked, format: "markdown" }, recording(2.4));
    assert.equal(report.status, 422);
    assert.match(report.text, /lighting/);
    assert.match(report.headers["content-type"], /^text\/markdown/);
    assert.equal(await count(), 11);
  });

  test("a bad request for a check stores nothing", async () => {
    const { gate, count } = benchmark("refused");
    for (const [parameters, why] of [
      [{ fail_on: "slower" }, /fail_on needs a baseline/],
      [{ against: "" }, /against: "" names nothing/],
      [{ against: "main", fail_on: "true" }, /use slower or inconclusive/],
      [{ against: "main", threshold: "2" }, /threshold/],
      [{ against: "main", format: "pdf" }, /format is "pdf"/],
    ]) {
      const { status, json } = await gate(parameters);
      assert.equal(status, 400);
      assert.match(json.error.message, why);
    }
    assert.equal(await count(), 0);
  });

  test("a run that is stored but cannot be checked is named in the error", async () => {
    const { gate, post, count } = benchmark("ambiguous");
    await post({ branch: "fast", variant: "fast" });
    const { status, json } = await gate({ against: "fast" });
    assert.deepEqual([status, await count()], [400, 2]);
    assert.match(json.error.message, new RegExp(`^run ${json.id} is stored.*write branch:fast or`));
  });

  test("a malformed check says what is wrong", async () => {
    const runs = [await benchmark("one").post()];
    const other = await benchmark("two").post();
    for (const [body, status, why] of [
      ["{", 400, /not JSON at line 1/],
      [{ runs }, 400, /against/],
      [{ runs: [], against: "main" }, 400, /one or more ids/],
      [{ runs, against: "main", ancestor: [] }, 400, /ancestor\b/],
      [{ runs, against: "main", ancestors: [1] }, 400, /ancestors\[0\]/],
      [{ runs, against: "main", ancestors: Array(1001).fill("a") }, 413, /at most 1000/],
      [{ runs: [...runs, other], against: "main" }, 400, /different benchmarks/],
      [{ runs, against: runs[0] }, 400, /is being checked/],
      [{ runs: ["0000000000000000"], against: "main" }, 404, /there is no run/],
    ]) {
      const reply = await daemon.request("POST", "/check", { body });
      assert.equal(reply.status, status, reply.text);
      assert.match(reply.json.error.message, why);
    }
  });

  test("selectors find runs on the other side's device, and say which", async () => {
    const { post, main } = benchmark("selectors");
    const old = await main("s-old");
    const tip = [await main("s-tip"), await main("s-tip")].sort();
    const fast = [await post({ variant: "fast, no fog" }), await post({ variant: "fast, no fog" })];
    const edit = await post({ branch: "s-topic", commit: sha("s-topic"), dirty: "true" });
    await main("s-later", { gpu: "RTX 4090" });
    await daemon.request("PATCH", `/runs/${old}`, { body: { pinned: true } });

    for (const [baseline, expected] of [
      ["main", tip],
      ["branch:main", tip],
      [sha("s-old").slice(0, 9), [old]],
      [`commit:${sha("s-tip").toUpperCase()}`, tip],
      ["fast, no fog", [...fast].sort()],
      ["pinned", [old]],
      ["latest", [fast[1]]],
    ]) {
      const { json, text } = await compare({ baseline, candidate: edit });
      assert.deepEqual(idsOf(json.baseline ?? assert.fail(text)), expected, baseline);
      assert.deepEqual([json.selected[0].side, json.selected[0].asked], ["baseline", baseline]);
      assert.ok(json.url.includes(expected[0]));
    }

    const scope = { benchmark: "selectors", gpu: "NVIDIA H100" };
    const both = await compare({ baseline: "main", candidate: "latest", ...scope });
    assert.deepEqual([idsOf(both.json.baseline), idsOf(both.json.candidate)], [tip, [edit]]);
    assert.match(both.json.selected[0].text, /^"latest" is 1 dirty run of selectors on H100/);
    const found = await daemon.get(`/select?${query({ selector: "main", ...scope })}`);
    assert.deepEqual(found.runs.sort(), tip);

    for (const [parameters, status, why] of [
      [{ baseline: "latest", candidate: "main", benchmark: "selectors" }, 400, /RTX 4090 and of/],
      [{ baseline: old, candidate: "s-topic" }, 404, /had uncommitted changes/],
      [{ baseline: sha("s-later"), candidate: edit }, 404, /only on RTX 4090/],
      [{ baseline: "mian", candidate: edit }, 404, /no run "mian"/],
    ]) {
      const reply = await compare(parameters);
      assert.equal(reply.status, status, reply.text);
      assert.match(reply.json.error.message, why);
    }
  });

  test("latest says so when it passes over an unfinished run", async () => {
    const { post } = benchmark("unfinished");
    const whole = await post();
    await post({}, recording(2, { status: "interrupted" }));
    const { runs, text } = await daemon.get("/select?selector=latest&benchmark=unfinished");
    assert.deepEqual(runs, [whole]);
    assert.match(text, /Left out: 1 dirty or unfinished run\.$/);
  });

  test("a page from another origin cannot use selectors", async () => {
    await benchmark("pages").post();
    const reply = await daemon.request("GET", "/compare?baseline=latest&candidate=latest", {
      headers: { Origin: "http://localhost:5173" },
    });
    assert.match(reply.json.error.message, /no page from .* has created a run "latest"/);
  });
});
