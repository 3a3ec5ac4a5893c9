// `samegear check` in real git repositories.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { lockedRun, output, refused, saved } from "../support/cli.js";
import { corpusPath } from "../support/corpus.js";
import { Daemon, run, scratch } from "../support/daemon.js";
import { GIT_ENV, Repository, githubJob } from "../support/repository.js";

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon.stop());

test("recorded runs: a 3% regression fails, throttling passes, another GPU is refused", async () => {
  const repository = new Repository();
  const recorded = (command, numbers, ...flags) => {
    const about = ["--benchmark=recorded", "--unit=ns", "--gpu=H100"];
    return daemon.cli([command, ...numbers.map(corpusPath), ...about, ...flags], repository.here());
  };
  repository.commit();
  await output(recorded("import", [91]));
  const base = repository.commit();
  const baseline = (await output(recorded("import", [8, 76, 79, 87]))).trim().split("\n");
  repository.commit(); // main itself gets 3% slower, which must not hide the branch's regression
  await output(recorded("import", [102]));

  repository.git("checkout", "-b", "slower", base);
  repository.commit();
  const report = join(scratch(), "report.md");
  const text = await output(recorded("check", [10], "--against=main", "--markdown", report), 1);
  const [, change, low, high] = text.match(/SLOWER: lighting is (\S+)% slower \((\S+) to (\S+)%/);
  assert.ok(low < 3 && 3 < high, text);
  assert.match(readFileSync(report, "utf8"), new RegExp(`^\\|.*lighting.*\\+${change}%`, "m"));
  assert.ok(text.includes(base.slice(0, 7)), text);

  repository.git("checkout", "-b", "unchanged", base);
  repository.commit();
  const hot = JSON.parse(await output(recorded("check", [20], "--against=main", "--json")));
  const lighting = hot.series.find(({ name }) => name === "lighting");
  assert.ok(lighting.raw_change > 0.05, `throttling cost only ${lighting.raw_change}`);
  assert.equal(lighting.verdict, "same");
  assert.deepEqual(hot.baseline.map(({ id }) => id).sort(), baseline.sort());

  const refusal = await output(recorded("check", [10], "--against=main", "--gpu=H200"), 2);
  assert.match(refusal, /^NO BASELINE: the merge base .*H100.*H200/);
});

/** A benchmark of its own, with a run stored at each of these commits of main. */
async function measured(benchmark, commits) {
  for (const commit of commits)
    await daemon.post(lockedRun(2), { benchmark, commit, branch: "main" });
  const file = saved("run.json", lockedRun(2, { benchmark }));
  const start = (options, ...flags) => daemon.cli(["check", file, ...flags], options);
  const check = async (options, ...flags) => {
    const { status, stdout, stderr } = await start(options, "--json", ...flags);
    const { against, error } = JSON.parse(stdout);
    return { status, stderr, error, ...against };
  };
  return { start, check };
}

const where = ({ status, commit, distance }) => [status, commit, distance];

test("on main a commit is compared with its parent, and uncommitted work with the commit", async () => {
  const repository = new Repository();
  const { check } = await measured("on-main", []);
  repository.write("lighting.wgsl", "1");
  const first = repository.commit();
  assert.equal((await check(repository.here())).status, 2);
  const allowed = await check(repository.here(), "--allow-missing-baseline");
  assert.deepEqual([allowed.status, allowed.found], [0, false], "its own repeat is no baseline");

  const second = repository.grow(3);
  assert.deepEqual(where(await check(repository.here())), [0, first, 2]);
  repository.write("lighting.wgsl", "2");
  assert.deepEqual(where(await check(repository.here())), [0, second, 0]);
});

test("a stale local main does not set the merge base back, and a tag is taken as it is", async () => {
  const origin = new Repository();
  const [old, base, tagged] = [origin.commit(), origin.commit(), origin.commit()];
  origin.git("tag", "v1");
  const { check } = await measured("stale", [old, base, tagged]);
  const clone = new Repository();
  clone.git("remote", "add", "origin", origin.path);
  clone.git("fetch", "--tags", "origin");
  clone.git("checkout", "-b", "work", base);
  clone.git("branch", "main", old);
  clone.commit();
  assert.deepEqual(where(await check(clone.here())), [0, base, 0]);
  const byTag = await check(clone.here(), "--against=v1");
  assert.deepEqual(where(byTag), [0, tagged, 0]);
  assert.match(byTag.text, /the commit that was asked for/);
  clone.git("checkout", "-B", "main");
  clone.grow(2);
  assert.deepEqual(where(await check(clone.here(), "--against=origin/main")), [0, base, 0]);
  clone.git("remote", "add", "studio", origin.path);
  clone.git("fetch", "studio");
  clone.git("branch", "--set-upstream-to=studio/main");
  for (const name of ["studio/main", "refs/remotes/origin/main", "@{upstream}"])
    assert.deepEqual(where(await check(clone.here(), `--against=${name}`)), [0, base, 0], name);
  const slip = await check(clone.here(), "--against=mian");
  assert.equal(slip.status, 2);
  assert.match(slip.error.message, /no branch, tag or commit "mian"/);
});

test("a failed job that is run again is not held against its own first try", async () => {
  const repository = new Repository();
  const [base, head] = [repository.commit(), repository.commit()];
  await daemon.post(lockedRun(1.8), { benchmark: "again", commit: base, branch: "main" });
  const { start, check } = await measured("again", []);
  const jenkins = repository.here({ SAMEGEAR_BRANCH: "origin/main" });
  assert.deepEqual(where(await check(jenkins)), [1, base, 1]);
  assert.deepEqual(where(await check(jenkins)), [1, base, 1]);
  const text = await output(start(jenkins, "--against=HEAD"), 1);
  assert.match(
    text,
    new RegExp(`^against +1 run .*1 commit before commit ${head.slice(0, 7)}`, "m"),
  );

  const query = `benchmark=again&branch=origin/main&commit=${head}&against=${head}&fail_on=slower`;
  const { status, json } = await daemon.request("POST", `/runs?${query}`, { body: lockedRun(2) });
  assert.deepEqual([status, json.error.code], [422, "no_baseline"]);
  assert.match(json.error.message, /at this run's own commit/);
});

test("a shallow clone fetches what it lacks, or says what it could not know", async () => {
  const origin = new Repository();
  const far = origin.commit();
  const base = origin.grow(150);
  origin.git("checkout", "-b", "work");
  const head = origin.grow(40);
  origin.git("checkout", "main");
  const tip = origin.grow(50);
  const { check } = await measured("shallow", [far, tip]);

  const clone = origin.shallow(head);
  const blind = await check(clone.here(), "--no-fetch");
  assert.equal(blind.status, 2);
  assert.match(blind.error.message, /no branch, tag or commit "main"/);
  clone.git("fetch", "--depth=1", "origin", "main");
  assert.match((await check(clone.here(), "--no-fetch")).error.message, /too shallow/);

  const gitlab = {
    GITLAB_CI: "true",
    CI_COMMIT_SHA: head,
    CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: "work",
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
    CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
  };
  const told = await check(clone.here(gitlab), "--no-fetch");
  assert.match(told.stderr, new RegExp(`starts at ${base.slice(0, 7)}, which GitLab CI gives`));
  assert.match(told.stderr, /only 1 of the ancestors/);
  assert.equal(told.status, 2);

  const fetched = await check(origin.shallow(head).here());
  assert.deepEqual(where(fetched), [0, far, 150]);
  assert.match(fetched.stderr, /Fetching main from origin/);

  const merge = origin.trialMerge("work");
  const job = githubJob(merge, { branch: "work", head, base });
  const merged = await check(origin.shallow(merge).here(job));
  assert.deepEqual(where(merged), [0, tip, 0]);
  assert.doesNotMatch(merged.stderr, /Fetching|warning/);
});

test("a merge base that hidden history could overturn is not used", async () => {
  const origin = new Repository();
  const [old, base] = [origin.commit(), origin.commit()];
  origin.git("checkout", "-b", "long");
  origin.grow(10);
  origin.git("checkout", "-b", "work", old);
  origin.commit();
  origin.git("merge", "--no-edit", "long");
  const head = origin.head;
  const { check } = await measured("hidden", [old, base]);
  const clone = origin.shallow(head);
  clone.git("fetch", "--depth=3", "origin", "main", head);
  assert.equal(clone.git("merge-base", "HEAD", "origin/main"), old, "git alone is wrong here");
  assert.deepEqual(where(await check(clone.here())), [0, base, 0]);
});

test("a runner's old copy of main is brought up to date", async () => {
  const origin = new Repository();
  const old = origin.commit();
  const clone = new Repository();
  clone.git("remote", "add", "origin", origin.path);
  clone.git("fetch", "origin");
  const base = origin.commit();
  origin.git("checkout", "-b", "work");
  const head = origin.commit();
  clone.git("fetch", "origin", "work");
  clone.git("checkout", head);
  const { check } = await measured("runner", [old, base]);
  const job = { BUILDKITE: "true", BUILDKITE_COMMIT: head, BUILDKITE_BRANCH: "work" };
  assert.deepEqual(where(await check(clone.here(job))), [0, base, 0]);
});

test("with no repository the daemon chooses, and the user is told", async () => {
  const commit = "a".repeat(40);
  const { check } = await measured("bare", [commit]);
  const result = await check({ cwd: scratch(), env: GIT_ENV });
  assert.deepEqual([result.status, result.commit], [0, commit]);
  assert.match(result.stderr, /merge base is unknown/);
});

test("stored runs are checked by id, if they are of one commit", async () => {
  await measured("ids", ["a".repeat(40)]);
  const post = (digit) =>
    daemon.post(lockedRun(2.2), { benchmark: "ids", commit: digit.repeat(40) });
  const [one, repeat, other] = [await post("b"), await post("b"), await post("c")];
  assert.match(await output(daemon.cli(["check", one.slice(0, 8), repeat]), 1), /SLOWER/);
  await refused(daemon.cli(["check", one, other]), /are of different commits/);
  await refused(daemon.cli(["check", one, "--gpu=M1"]), /--gpu describes a file/);
});

test("--db keeps runs in one file between commands, and links to no page", async () => {
  const repository = new Repository();
  const cache = scratch();
  const check = (ms) => {
    repository.commit();
    const args = ["check", saved("a.json", lockedRun(ms)), "--db", join(cache, "gpu.db")];
    return run("samegear", [...args, "--markdown=-"], repository.here());
  };
  await output(check(2), 2);
  const { status, stdout, stderr } = await check(2.2);
  assert.equal(status, 1, stderr);
  assert.doesNotMatch(stdout + stderr, /http:/);
  assert.ok(!readdirSync(cache).includes("gpu.db-wal"));
});

test("compare takes selectors, also against a file", async () => {
  const about = { project: "selectors", benchmark: "forest" };
  const main = await daemon.post(lockedRun(2), { ...about, branch: "main", commit: "abcdef01" });
  await daemon.post(lockedRun(9), { ...about, branch: "main", commit: "12345678", gpu: "M1" });
  const edited = await daemon.post(lockedRun(2.2), { ...about, variant: "new, blur" });
  const file = saved("new.json", lockedRun(2.2, about));
  for (const sides of [
    ["main", edited],
    ["abcdef0", "variant:new, blur", "--project=selectors"],
    ["main", file],
  ]) {
    const comparison = JSON.parse(await output(daemon.cli(["compare", "--json", ...sides]), 1));
    assert.deepEqual(
      comparison.baseline.map(({ id }) => id),
      [main],
    );
    assert.equal(comparison.selected.find(({ side }) => side === "baseline").asked, sides[0]);
  }
  await refused(
    daemon.cli(["compare", "befor.csv", file]),
    /"befor.csv" is neither a file .* a selector: there is no run/,
  );
  await refused(daemon.cli(["compare", "befor.csv", edited]), /"befor.csv" is neither a file/);
  await refused(daemon.cli(["compare", "main", "aftr.csv"]), /^samegear: "aftr.csv" is neither/);
});
