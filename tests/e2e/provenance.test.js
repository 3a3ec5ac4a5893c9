// Where a new run's branch, commit and dirty flag come from.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { lockedRun, output, saved } from "../support/cli.js";
import { BUILD, Daemon, scratch } from "../support/daemon.js";
import { GIT_ENV, Repository, githubJob } from "../support/repository.js";

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon.stop());

const repository = new Repository();
repository.write("lighting.wgsl", "1");
const [parent, head] = [repository.commit(), repository.commit()];

async function stored(args, options) {
  return daemon.get(`/runs/${(await output(daemon.cli(args, options))).trim().slice(-16)}/head`);
}

async function imported(options, fields = {}, ...flags) {
  const run = await stored(["import", saved("a.json", lockedRun(2, fields)), ...flags], options);
  return [run.branch, run.commit, run.parent_commit].map((value) => value ?? null);
}

test("a run takes the checkout's commit, and only tracked changes make it dirty", async () => {
  repository.write("results.json", JSON.stringify(lockedRun(2)));
  const run = await stored(["import", "results.json"], repository.here());
  assert.deepEqual([run.branch, run.commit, run.parent_commit], ["main", head, parent]);
  assert.equal(Date.parse(run.committed_at) / 1000, +repository.git("log", "-1", "--format=%ct"));
  assert.equal(run.dirty, false);
  repository.write("lighting.wgsl", "2");
  assert.equal((await stored(["add", "blur=1,2ms"], repository.here())).dirty, true);
  repository.git("checkout", ".");
});

test("flags, variables and the file outrank the checkout", async () => {
  const here = repository.here();
  assert.deepEqual(await imported(here, { commit: "0123abc" }), [null, "0123abc", null]);
  assert.deepEqual(await imported(here, { branch: "old" }), ["old", null, null]);
  const short = head.slice(0, 7);
  assert.deepEqual(await imported(here, { commit: short }), ["main", short, parent]);
  const named = repository.here({ SAMEGEAR_BRANCH: "nightly" });
  assert.deepEqual(await imported(named, { branch: "old" }), ["nightly", head, parent]);
  assert.deepEqual(await imported(here, {}, "--commit", parent), [null, parent, null]);
  assert.deepEqual(await imported(here, {}, "--no-git"), [null, null, null]);
});

test("--no-git reaches the commands that ab and record start", async () => {
  const adding = `'${join(BUILD, "samegear")}' add --benchmark nested blur=1,2ms`;
  const flags = ["--no-git", "--hook=none", "--sampler=none"];
  const here = repository.here();
  await output(daemon.cli(["ab", ...flags, "--rounds=3", "--warmup=0", adding, adding], here));
  await daemon.cli(["record", ...flags, "--", "sh", "-c", adding], here);
  const { runs } = await daemon.get("/runs?benchmark=nested");
  assert.deepEqual(
    runs.map((run) => run.commit ?? null),
    Array(7).fill(null),
  );
});

/** Records a program that describes itself by these variables, to the daemon or through a file. */
async function recorded(variables, file) {
  const program = ["env", ...variables, join(BUILD, "tests/programs/recorder"), "blur", "0"];
  const idFile = join(scratch(), "id");
  const flags = ["--hook=none", "--sampler=none", ...(file ? [] : ["--id-file", idFile])];
  const options = repository.here(file && { SAMEGEAR_ENDPOINT: `file:${file}` });
  const input = "record 100\nclose\n";
  await output(daemon.cli(["record", ...flags, "--", ...program], { ...options, input }));
  if (file) return stored(["import", file]);
  return daemon.get(`/runs/${readFileSync(idFile, "utf8").trim()}/head`);
}

test("a recorded program's own branch outranks the checkout's, and another commit all of it", async () => {
  const origin = (run) => [
    run.branch,
    run.commit,
    run.parent_commit,
    run.dirty,
    !!run.committed_at,
  ];
  for (const file of [() => undefined, () => join(scratch(), "run.gear")]) {
    const own = await recorded(["SAMEGEAR_BRANCH=own", "SAMEGEAR_DIRTY=true"], file());
    assert.deepEqual(origin(own), ["own", head, parent, true, true]);
    const other = await recorded(["SAMEGEAR_COMMIT=0123abc"], file());
    assert.deepEqual(origin(other), [null, "0123abc", null, null, false]);
  }
});

const gitlab = { GITLAB_CI: "true", CI_COMMIT_SHA: head };
const gitlabRequest = (source) => ({
  ...gitlab,
  CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: "fog",
  CI_MERGE_REQUEST_PROJECT_PATH: "studio/renderer",
  CI_MERGE_REQUEST_SOURCE_PROJECT_PATH: source,
});
const buildkite = { BUILDKITE: "true", BUILDKITE_COMMIT: "HEAD", BUILDKITE_BRANCH: "fog" };
const buildkiteRequest = (source) => ({
  ...buildkite,
  BUILDKITE_PULL_REQUEST: "7",
  BUILDKITE_PULL_REQUEST_BASE_BRANCH: "main",
  BUILDKITE_REPO: "git@example.invalid:studio/renderer.git",
  BUILDKITE_PULL_REQUEST_REPO: `https://example.invalid/${source}`,
});

const clone = repository.shallow(head);
for (const [job, env, branch] of [
  ["a GitHub push", githubJob(head), "main"],
  ["a GitHub tag", { ...githubJob(head), GITHUB_REF: "refs/tags/v1" }, null],
  ["main's job on another commit", githubJob(parent), null],
  ["a GitHub request", githubJob(head, { branch: "fog" }), "fog"],
  ["a GitHub fork", githubJob(head, { branch: "main", from: "guest/renderer" }), "guest:main"],
  ["a GitLab push", { ...gitlab, CI_COMMIT_BRANCH: "fog" }, "fog"],
  ["a GitLab request", gitlabRequest("studio/renderer"), "fog"],
  ["a GitLab fork", gitlabRequest("guest/renderer"), "guest:fog"],
  ["a Buildkite tag", { ...buildkite, BUILDKITE_TAG: "fog" }, null],
  ["a Buildkite request", buildkiteRequest("studio/renderer"), "fog"],
  ["a Buildkite fork", buildkiteRequest("guest/renderer.git"), "guest:fog"],
]) {
  test(`the branch of a detached shallow clone in ${job} is ${branch}`, async () => {
    assert.deepEqual(await imported(clone.here(env)), [branch, head, parent]);
  });
}

test("without git, the CI system's variables do", async () => {
  const env = { ...GIT_ENV, ...githubJob(head), PATH: join(scratch(), "empty") };
  assert.deepEqual(await imported({ cwd: repository.path, env }), ["main", head, null]);
});
