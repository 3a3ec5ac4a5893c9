// Histories as teams have them: force pushes, reverts, new drivers, renamed and ignored passes.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { lockedRun, output } from "../support/cli.js";
import { Daemon } from "../support/daemon.js";
import { commitFields, commitId, postHistory } from "../support/history.js";

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon.stop());

const history = (benchmark) => daemon.get(`/history?benchmark=${benchmark}`);
const stepsOf = ({ steps }, name = "lighting") => steps.filter((step) => step.name === name);
const short = (number) => commitId(number).slice(0, 7);
const childOf = (number) => ({ parent_commit: commitId(number) });

/** Stores a run at a commit. `costs` gives each pass's path and its cost in ms. */
function post(benchmark, number, costs, fields) {
  const series = Object.entries(costs).map(([path, ms]) => ({
    ...lockedRun(ms).series[0],
    name: path.split("/").at(-1),
    parent: path.split("/").at(-2),
  }));
  return daemon.post(lockedRun(1, { series }), { benchmark, ...commitFields(number), ...fields });
}

test("commits that a force push replaced make no step", async () => {
  for (const [benchmark, base] of [
    ["pushed", 2],
    ["pushed-unmeasured", null],
  ]) {
    await postHistory(daemon, [2, 2, base, 3, 3, 3], { benchmark });
    await post(benchmark, 6, { lighting: 2 }, childOf(2));
    for (const number of [7, 8]) await post(benchmark, number, { lighting: 2 });
    const { steps, commits, warnings } = await history(benchmark);
    assert.deepEqual(steps, []);
    assert.equal(commits.length, base ? 6 : 5);
    assert.match(warnings.join(), new RegExp(`force push.*: 3 of the commits.*${short(5)}`));
  }
});

test("a commit is dropped only where parents or commit times prove it replaced", async () => {
  const sameTime = { committed_at: commitFields(0).committed_at };
  const undated = { committed_at: "" };
  // The runs in the order that they arrive, and the commits that stay.
  const cases = {
    between: [[[0], [2], [3, childOf(0)]], "0 3"],
    "pushed-back": [[[0], [1], [2, childOf(0)], [3, childOf(1)]], "0 1 3"],
    "rebased-with-gaps": [[[3, sameTime], [1, sameTime], [4]], "3 1 4"],
    "late-run": [[3, 1, 4].map((number) => [number, undated]), "3 1 4"],
  };
  for (const [benchmark, [runs, kept]] of Object.entries(cases)) {
    for (const [number, fields] of runs) await post(benchmark, number, { lighting: 2 }, fields);
    const { commits } = await history(benchmark);
    assert.deepEqual(
      commits.map(({ commit }) => commit),
      kept.split(" ").map(commitId),
    );
  }
});

test("accepting a step does not accept the one that replaces it", async () => {
  const benchmark = "replaced";
  await postHistory(daemon, [2, 2, 2, 2.2, 2.2], { benchmark });
  await output(daemon.cli(["history", benchmark, "--accept", short(3)]));
  await post(benchmark, 5, { lighting: 4 }, childOf(2));
  await post(benchmark, 6, { lighting: 4 });
  const [step, ...others] = stepsOf(await history(benchmark));
  assert.deepEqual([step.to, step.exact, step.accepted, others], [commitId(5), true, null, []]);
});

test("a regression that was reverted is no longer open, but one that was eased is", async () => {
  const costs = [2, 3, 2.5, 2.8, 2.5].flatMap((ms) => Array(4).fill(ms));
  await postHistory(daemon, costs, { benchmark: "reverted" });
  assert.deepEqual(
    stepsOf(await history("reverted")).map((step) => [step.to, step.undone_at]),
    [16, 12, 8, 4].map((at) => [commitId(at), at === 12 ? commitId(16) : null]),
  );
  const shown = await output(daemon.cli(["history", "reverted"]));
  assert.match(shown, new RegExp(`${short(12)} +lighting .* undone\n`));
});

test("a step that came with another driver or host says so", async () => {
  const benchmark = "driver";
  for (let i = 0; i < 9; i++) {
    const fields = { driver: i < 3 ? "550.1" : "560.2", host: i < 3 ? "ci-1" : "ci-2" };
    await post(benchmark, i, { lighting: 2 + Math.floor(i / 3) }, fields);
  }
  const found = await history(benchmark);
  assert.deepEqual(
    stepsOf(found).map((step) => step.also_changed),
    [[], ["driver", "host"]],
  );
  const about = found.warnings.filter((text) => text.includes("550.1"));
  assert.equal(about.length, 1);
  assert.match(about[0], new RegExp(`${short(3)}.*driver.*550.1 to 560.2.*may not be the code`));
});

test("a pool of hosts is no reason to doubt a step", async () => {
  for (let i = 0; i < 8; i++)
    await post("pool", i, { lighting: i < 4 ? 2 : 3 }, { host: `ci-${i % 2}` });
  for (let i = 0; i < 8; i++)
    await post("fresh-hosts", i, { lighting: i < 4 ? 2 : 3 }, { host: `pod-${i}` });
  for (const benchmark of ["pool", "fresh-hosts"])
    assert.deepEqual(stepsOf(await history(benchmark))[0].also_changed, []);
});

test("a renamed pass, and a newest commit that is out of line, are pointed out", async () => {
  for (let i = 0; i < 7; i++)
    await post("renamed", i, { main: i < 6 ? 20 : 22, [i < 3 ? "ssao" : "gtao"]: i < 3 ? 1 : 1.2 });
  const { steps, warnings } = await history("renamed");
  assert.deepEqual(steps, []);
  assert.match(warnings.join("\n"), new RegExp(`"gtao", at ${short(3)}.*renamed`));
  assert.match(
    warnings.join("\n"),
    /newest commit is out of line in 2 series.*"main", by \+10\.0%/,
  );
});

test("ignored and looser passes excuse their parent and the total, and no more", async () => {
  const rules = [
    { pass: "debug", ignore: true },
    { pass: "particles", threshold: "50%" },
  ];
  const stages = [
    [1, 1, 0],
    [2, 1, 0],
    [2, 1.4, 0],
    [3, 1.4, 0.5],
  ];
  for (let i = 0; i < 16; i++) {
    const [debug, particles, untimed] = stages[Math.floor(i / 4)];
    const costs = { main: 2 + debug + untimed, "main/debug": debug, particles };
    await post("excused", i, costs, { config: JSON.stringify({ rules }) });
  }
  const found = await history("excused");
  const marks = (name) => stepsOf(found, name).map((step) => step.excused);
  assert.deepEqual(marks("main"), [false, true]);
  assert.deepEqual(marks("Total GPU time"), [false, true, true]);
});

test("an ignored frame passes nothing on, as in the gate", async () => {
  const config = JSON.stringify({ rules: [{ pass: "frame", ignore: true }] });
  const [pass] = lockedRun(2).series;
  const series = [
    { ...lockedRun(3).series[0], name: "frame", kind: "frame" },
    { ...pass, parent: "frame" },
  ];
  await daemon.post(lockedRun(1, { series }), { benchmark: "frame", config, ...commitFields(0) });
  const ignored = (await history("frame")).series.filter((one) => one.ignored);
  assert.deepEqual(
    ignored.map((one) => one.name),
    ["frame"],
  );
});
