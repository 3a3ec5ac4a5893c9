import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { lockedRun, output, refused } from "../support/cli.js";
import { postRecorded } from "../support/corpus.js";
import { Daemon } from "../support/daemon.js";
import { commitFields, commitId, postHistory } from "../support/history.js";

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon.stop());

const history = (query) => daemon.get(`/history?${new URLSearchParams(query)}`);
const lighting = ({ steps }) => steps.filter((step) => step.name === "lighting");
const short = (number) => commitId(number).slice(0, 7);

test("a real 3% step is found among changing states, and leads to its comparison", async () => {
  const recordings = [8, 4, 19, 76, 20, 10, 16, 30, 102, 57];
  for (const [i, number] of recordings.entries())
    await postRecorded(daemon, number, { benchmark: "real", ...commitFields(i) });
  const found = await history({ benchmark: "real" });
  assert.equal(found.evidence, "probe");
  assert.deepEqual(
    found.steps.filter((step) => step.series !== "total").map((one) => [one.name, one.commit]),
    [["lighting", commitId(5)]],
  );
  const [step] = lighting(found);
  assert.deepEqual([step.from, step.to, step.exact], [commitId(4), commitId(5), true]);
  assert.ok(Math.abs(step.change - 0.03) < 0.004, `${step.change}`);

  const swing = (column) => Math.max(...column.slice(0, 5)) / Math.min(...column.slice(0, 5)) - 1;
  assert.ok(swing(found.trend.raw_ns) > 0.1 && swing(found.trend.cost_ns) < 0.01);
  const { series } = await daemon.get(`/compare${new URL(step.url).search}`);
  assert.equal(series.find((row) => row.name === "lighting").verdict, "slower");

  const state = found.commits[0].state;
  const inState = await history({ benchmark: "real", state });
  assert.deepEqual(
    inState.commits,
    found.commits.filter((commit) => commit.state === state),
  );
  assert.ok(inState.commits.length < recordings.length);
});

test("commits are in git's order, however their runs arrive and are spelt", async () => {
  const post = (number, more) =>
    daemon.post(lockedRun(2), { benchmark: "order", ...commitFields(number), ...more });
  const rebased = { committed_at: commitFields(1).committed_at };
  await post(3, rebased);
  await post(2, rebased);
  await post(1);
  await post(0, { parent_commit: "" });
  await post(2, { commit: short(2).toUpperCase(), committed_at: "" });
  const { commits } = await history({ benchmark: "order" });
  assert.deepEqual(
    commits.map(({ commit, runs }) => [commit, runs.length]),
    [1, 1, 2, 1].map((runs, number) => [commitId(number), runs]),
  );
});

test("other branches, devices, variants and conditions, and dirty runs, stay apart", async () => {
  await postHistory(daemon, [2, 2], { benchmark: "apart" });
  const others = [{ branch: "topic" }, { gpu: "RTX 4090" }, { variant: "fast" }, { dirty: true }];
  const ids = [];
  for (const more of [...others, { "condition.resolution": "4k" }])
    ids.push(await daemon.post(lockedRun(9), { benchmark: "apart", ...commitFields(2), ...more }));

  const costs = async (query) =>
    (await history({ benchmark: "apart", ...query })).trend.cost_ns.map((ns) =>
      Math.round(ns / 1e6),
    );
  assert.deepEqual(await costs({}), [2, 2]);
  const { unlike_run: like, warnings } = await history({ benchmark: "apart" });
  assert.equal(like, ids.at(-1));
  assert.match(warnings.join("\n"), /from 4 commits on[^]*other conditions/);
  for (const query of [{ branch: "topic" }, { device: "rtx 4090" }, { variant: "fast" }, { like }])
    assert.deepEqual(await costs(query), [9]);
  assert.match(await output(daemon.cli(["history", "--list"])), /apart +RTX 4090 +main +1\n/);
});

test("an accepted step stays so as its gap is filled, and can be reopened", async () => {
  const benchmark = "accept";
  await postHistory(daemon, [2, 2, 2, null, null, null, 2.2, 2.2], { benchmark });
  const range = `${short(2)}\\.\\.${short(6)} +lighting +\\+10\\.0% +2\\.00 ms +2\\.20 ms`;
  const cli = (...words) => output(daemon.cli(["history", benchmark, ...words]));
  assert.match(await cli(), new RegExp(`${range} +slower`));
  const note = "soft <shadows> & 100%\x1b[31m";
  const shown = await cli("--accept", short(6), "--series", "lighting", "--note", note);
  assert.match(shown, new RegExp(`${range} +accepted +soft <shadows> & 100%`));
  assert.ok(!shown.includes("\x1b"));

  await postHistory(daemon, [null, null, null, 2.2, 2.2, 2.2, null, null, 2.5, 2.5], { benchmark });
  const marks = async () =>
    (await history({ benchmark })).steps.map((one) => [
      one.series === "total",
      one.to,
      one.accepted?.note,
    ]);
  const [later, earlier] = [commitId(8), commitId(3)];
  assert.deepEqual(await marks(), [
    [true, later, undefined],
    [false, later, undefined],
    [true, earlier, undefined],
    [false, earlier, note],
  ]);
  assert.doesNotMatch(await cli("--reopen", short(3)), /accepted/);
  assert.match(await cli("--series", "lighting"), new RegExp(`${short(9)} .* 2\\.50 ms`));
});

test("the newest run's samegear.json sets thresholds and ignores passes", async () => {
  const config = JSON.stringify({ threshold: "20%", rules: [{ pass: "light*", ignore: true }] });
  await postHistory(daemon, [2, 2, 2.2, 2.2], { benchmark: "ruled", config });
  assert.deepEqual((await history({ benchmark: "ruled" })).steps, []);
  const [step] = lighting(await history({ benchmark: "ruled", threshold: 0.05 }));
  assert.equal(step.ignored, true);
});

test("what names nothing is refused, with the remedy", async () => {
  await postHistory(daemon, [2], { benchmark: "wrong" });
  const refusals = [
    [["nothing"], /no history matches.*--list/],
    [["wrong", "--series", "ighting"], /no series "ighting"/],
    [["wrong", "--state", "hot"], /"hot".*such as "medium, locked"/],
    [["wrong", "--accept", short(0)], /there is no step at commit/],
    [["wrong", "--accept", short(1)], /no run at commit/],
    [["wrong", "--accept", short(0), "--note", "x".repeat(1001)], /at most 1000 bytes/],
    [["wrong", "--note", "why"], /add --accept/],
  ];
  for (const [words, reason] of refusals) await refused(daemon.cli(["history", ...words]), reason);
});
