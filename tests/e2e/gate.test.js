import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { lockedRun, output, refused, saved } from "../support/cli.js";
import { Daemon, ROOT, scratch } from "../support/daemon.js";
import { load } from "../support/packages.js";

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon.stop());

const rules = (...list) => ({ rules: list });
const post = (ms, config) =>
  daemon.post(lockedRun(ms), config ? { config: JSON.stringify(config) } : {});
const compare = (a, b, more = "") => daemon.get(`/compare?baseline=${a}&candidate=${b}${more}`);
const runCount = async () => (await daemon.get("/runs")).runs.length;

/** A folder two levels down in a repository whose root has this samegear.json. */
function checkout(config) {
  const root = scratch();
  for (const folder of [".git", "a/b"]) mkdirSync(join(root, folder), { recursive: true });
  writeFileSync(join(root, "samegear.json"), config);
  return join(root, "a/b");
}

async function importedConfig(cwd, ...flags) {
  const file = saved("run.json", lockedRun(2));
  const id = await output(daemon.cli(["import", file, ...flags], { cwd }));
  return (await daemon.get(`/runs/${id.trim()}`)).config;
}

test("the repository's file is stored with the run, however it was saved", async () => {
  const cwd = checkout('\ufeff{\r\n\t"threshold": 0.07\r\n}\r\n');
  assert.equal(await importedConfig(cwd), '{"threshold":0.07}');
  assert.equal(await importedConfig(cwd, "--config="), null);
  assert.equal(await importedConfig(cwd, "--config", saved("other.json", "{ }")), "{}");
  mkdirSync(join(cwd, ".git"));
  assert.equal(await importedConfig(cwd), null);
});

test("the candidate's config decides, and a difference from the baseline's is told", async () => {
  const [bare, loose] = [await post(2), await post(2.1, { threshold: "10%" })];
  const reply = await compare(bare, loose);
  assert.deepEqual([reply.gate.status, reply.threshold], ["pass", 0.1]);
  assert.match(reply.warnings.join(), /samegear\.json differs from the baseline's/);
  assert.doesNotMatch(reply.url, /threshold/);

  const spaced = await daemon.post(lockedRun(2), { config: '{\n  "threshold" : "10%"\n}\n' });
  assert.deepEqual((await compare(spaced, loose)).warnings, []);
});

test("an explicit threshold replaces the default, but not that of a pass", async () => {
  const baseline = await post(2);
  const byDefault = await post(2.1, rules({ benchmark: "def*", threshold: "10%" }));
  assert.equal((await compare(baseline, byDefault)).gate.status, "pass");
  const explicit = await compare(baseline, byDefault, "&threshold=0.02");
  assert.equal(explicit.gate.status, "fail");
  assert.match(explicit.url, /threshold=0\.02/);

  const byPass = await post(2.1, rules({ pass: "lighting", threshold: "10%" }));
  assert.equal((await compare(baseline, byPass, "&threshold=0.02")).gate.status, "pass");
});

test("a broken budget exits 1 though nothing changed, and a close one 3 under --strict", async () => {
  const budget = (limit) => post(2, rules({ pass: "light*", gpu: "*M3", budget: limit }));
  const baseline = await post(2);
  const text = await output(daemon.cli(["compare", baseline, await budget("1.9ms")]), 1);
  assert.match(text, /^GATE FAILED: lighting costs 2\.00 ms a frame as run .*1\.90\sms\.\nSAME/s);
  assert.match(text, /^lighting +fail +1\.90 ms +2\.00 ms/m);
  await output(daemon.cli(["compare", "--strict", baseline, await budget("2ms")]), 3);
});

test("files are compared by the repository's rules, and ignored passes are marked", async () => {
  const [a, b] = [1, 2].map((ms) => {
    const run = lockedRun(2);
    run.series.push({ ...lockedRun(ms).series[0], name: "debug" });
    return saved("run.json", run);
  });
  const cwd = checkout(JSON.stringify(rules({ pass: "debug", ignore: true })));
  const text = await output(daemon.cli(["compare", "--strict", a, b], { cwd }));
  assert.match(text, /^debug +slower \(ignored\) +\+100/m);
  assert.match(text, /^Total GPU time +slower \(excused\)/m);
});

test("without a baseline, the budgets decide if that is allowed", async () => {
  const check = async (budget, allowed) => {
    const runs = [await post(2, rules({ total: true, budget }))];
    const body = { runs, against: "main", allow_missing_baseline: allowed };
    const { gate } = (await daemon.request("POST", "/check", { body })).json;
    return [gate.status, gate.budgets[0].status];
  };
  assert.deepEqual(await check("3ms", false), ["error", "pass"]);
  assert.deepEqual(await check("3ms", true), ["pass", "pass"]);
  assert.deepEqual(await check("1ms", true), ["fail", "fail"]);
});

const FAULTS = [
  [{ treshold: "2%" }, /"treshold" is not a key here; use one of threshold, rules/],
  [{ threshold: 2 }, /would be 200%/],
  [{ threshold: 0.5 }, /would be 50%/],
  [{ threshold: "2" }, /must be a percentage/],
  [{ threshold: "2,5%" }, /must be a percentage/],
  [{ threshold: "150%" }, /the most is 99%/],
  [{ rules: {} }, /must be a list/],
  [
    rules({ gpu: "*", threshold: "1%" }, { pass: "a", budget: 2.5 }),
    /rule 2: "budget" must be a time/,
  ],
  [rules({ pass: "a" }), /rule 1: it sets nothing/],
  [rules({ budget: "1ms" }), /it names no pass/],
  [rules({ threshold: "10%" }), /it names no pass/],
  [rules({ pass: [], ignore: true }), /"pass" must be a name/],
  [rules({ pass: "a", total: true, budget: "1ms" }), /either "total": true or "pass"/],
  [rules({ pass: "a", ignore: true, budget: "1ms" }), /an ignored pass is not judged/],
];

test("the daemon and the schema refuse the same faults, and nothing is stored", async () => {
  const Ajv = load("ajv/dist/2020");
  const schema = JSON.parse(readFileSync(join(ROOT, "schema/config.schema.json"), "utf8"));
  const valid = new Ajv({ strict: false }).compile(schema);
  const manual = readFileSync(join(ROOT, "docs/gate.md"), "utf8");
  const example = JSON.parse(manual.match(/```json\n([^`]*)/)[1]);
  assert.ok(valid(example));
  const id = await post(2, example);

  const count = await runCount();
  for (const [config, reason] of FAULTS) {
    const body = { config: JSON.stringify(config) };
    const { status, json } = await daemon.request("PATCH", `/runs/${id}`, { body });
    assert.equal(status, 400, body.config);
    assert.match(json.error.message, reason);
    assert.ok(!valid(config), body.config);
  }
  await assert.rejects(post(2, FAULTS[0][0]), /400 .*treshold/);
  await assert.rejects(daemon.post(lockedRun(2, { config: "{]" })), /400 .*line 1/);
  assert.equal(await runCount(), count);
});

test("the command line names the file and the line at fault", async () => {
  const file = saved("run.json", lockedRun(2));
  const importIn = (config) => daemon.cli(["import", file], { cwd: checkout(config) });
  await refused(importIn('{\n"threshold": "2%",\n}'), /samegear\.json: line 3, .*trailing/s);
  await refused(importIn(Buffer.from("\ufeff{}", "utf16le")), /save it as\s+UTF-8/);
  await refused(daemon.cli(["import", file, "--config", "none.json"]), /none\.json: cannot open/);
});

test("a rule that nearly names the run is warned of, and one for a sibling is not", async () => {
  const warned = async (rule, fields) => {
    const config = JSON.stringify(rules({ pass: "lighting", budget: "1ms", ...rule }));
    const id = await daemon.post(lockedRun(2, { device: {} }), { config, ...fields });
    const { gate, warnings } = await compare(
      await daemon.post(lockedRun(2, { device: {} }), fields),
      id,
    );
    assert.equal(gate.status, "pass");
    return warnings.some((text) => text.startsWith("Rule 1 of samegear.json was skipped"));
  };
  const card = { gpu: "NVIDIA GeForce RTX 4090", benchmark: "sponza" };
  for (const [rule, fields, expected] of [
    [{ gpu: "RTX 4090" }, card, true],
    [{ gpu: ["Apple M3", "*rtx4090"] }, card, true],
    [{ benchmark: "Sponza" }, card, true],
    [{ benchmark: "spnoza" }, card, true],
    [{ gpu: "H100" }, {}, true],
    [{ gpu: "*RTX 4080" }, card, false],
    [{ gpu: "RTX 4090", benchmark: "bistro" }, card, false],
    [{ gpu: "Apple M3" }, { gpu: "Apple M3 Max" }, false],
    [{ benchmark: "scene-a" }, { benchmark: "scene-b" }, false],
    [{ benchmark: "sponza-4k" }, { benchmark: "sponza-8k" }, false],
  ]) {
    assert.equal(await warned(rule, fields), expected, JSON.stringify(rule));
  }
});

test("--strict never turns a failure into an undecided exit", async () => {
  const short = (config) => {
    const series = [{ name: "lighting", durations: lockedRun(2).series[0].durations.slice(0, 50) }];
    return daemon.post(lockedRun(2, { series }), { config: JSON.stringify(config) });
  };
  const sides = [await short({}), await short(rules({ pass: "lighting", budget: "1ms" }))];
  const args = ["compare", "--json", "--sequential", "--strict", ...sides];
  assert.equal(JSON.parse(await output(daemon.cli(args), 1)).settled, false);
});

test("a timer that reads only zeros does not pass as a gain", async () => {
  const args = ["compare", "--strict", await post(2), await post(0)];
  assert.match(await output(daemon.cli(args), 3), /^GATE UNDECIDED: .* check that its timer works/);
});
