// Runs the shell lines of docs/ci.md as each CI system would, against a daemon that needs a token.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { startSharedDaemon } from "../support/access.js";
import { corpusPath } from "../support/corpus.js";
import { BUILD, ROOT, run, scratch } from "../support/daemon.js";
import { load } from "../support/packages.js";
import { Repository, githubJob } from "../support/repository.js";

const YAML = load("yaml");
const RUNS = { main: 8, unchanged: 76, slower: 10 };
const PAGE = readFileSync(join(ROOT, "docs/ci.md"), "utf8");

function blockUnder(heading) {
  return PAGE.slice(PAGE.indexOf(`# ${heading}\n`)).match(/```\w+\n([^]*?)```/)[1];
}

/** Each recipe gets commits of its own, so that no other gives it a baseline. */
function makeOrigin() {
  const origin = new Repository();
  writeFileSync(join(origin.path, "bench"), '#!/bin/sh\ncat "$RECORDING"\n', { mode: 0o755 });
  const commits = { main: origin.commit() };
  for (const branch of ["unchanged", "slower"]) {
    origin.git("checkout", "-b", branch, "main");
    commits[branch] = origin.commit();
  }
  return { origin, commits };
}

let daemon;
before(async () => (daemon = await startSharedDaemon()));
after(() => daemon.stop());

async function shell(script, clone, branch, variables) {
  const env = {
    PATH: `${BUILD}:${process.env.PATH}`,
    RECORDING: corpusPath(RUNS[branch]),
    SAMEGEAR_URL: daemon.url,
    SAMEGEAR_TOKEN: daemon.token,
    no_proxy: "127.0.0.1",
    ...variables,
  };
  const { status, stdout, stderr } = await run("/bin/sh", ["-ec", script], clone.here(env));
  const read = (name) => readFileSync(join(clone.path, name), "utf8");
  return { status, log: stdout + stderr, read };
}

/** main's first job lacks a baseline. Then one branch passes, and one fails with a report. */
async function assertGates(job, report, [missing, regression] = [2, 1]) {
  const repository = makeOrigin();
  const statuses = { main: missing, unchanged: 0, slower: regression };
  for (const [branch, expected] of Object.entries(statuses)) {
    const { status, log, read } = await job(repository, branch);
    assert.equal(status, expected, `${branch}: ${log}`);
    if (branch === "slower") assert.match(report ? read(report) : log, /lighting is \S+ slower/);
  }
}

function onGithub(heading, cache) {
  const { env, steps } = YAML.parse(blockUnder(heading)).jobs.gpu;
  const literals = Object.entries(env).filter(([, value]) => !value.includes("${{"));
  const script = steps.flatMap((step) => step.run ?? []).join("\n");
  return async ({ origin, commits }, branch) => {
    const commit = branch === "main" ? commits.main : origin.trialMerge(branch);
    const request = branch !== "main" && { branch, head: commits[branch], base: commits.main };
    const clone = origin.shallow(commit);
    const db = join(clone.path, "gpu.db");
    if (cache && existsSync(cache)) copyFileSync(cache, db);
    const result = await shell(script, clone, branch, {
      ...githubJob(commit, request),
      ...Object.fromEntries(literals),
      GITHUB_STEP_SUMMARY: "summary.md",
    });
    if (cache && !request) copyFileSync(db, cache);
    return result;
  };
}

test("the three lines", () =>
  assertGates(({ origin }, branch) => {
    origin.git("checkout", branch);
    return shell(blockUnder("Checking pull requests in CI"), origin, branch, {});
  }));

test("GitHub Actions", () => assertGates(onGithub("GitHub Actions"), "summary.md"));

test("GitHub Actions with a cached database", () =>
  assertGates(onGithub("Without a daemon", join(scratch(), "cached.db")), "gpu.html"));

test("GitLab CI", () => {
  const { variables, script, artifacts } = YAML.parse(blockUnder("GitLab CI")).gpu;
  return assertGates(({ origin, commits }, branch) => {
    const request = {
      CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: branch,
      CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
      CI_MERGE_REQUEST_DIFF_BASE_SHA: commits.main,
    };
    return shell(script.join("\n"), origin.shallow(commits[branch]), branch, {
      ...variables,
      ...(branch === "main" ? { CI_COMMIT_BRANCH: "main" } : request),
      GITLAB_CI: "true",
      CI_COMMIT_SHA: commits[branch],
      CI_DEFAULT_BRANCH: "main",
    });
  }, artifacts.reports.junit);
});

test("plain curl", () => {
  const script = blockUnder("Plain curl").replace("benchmark=sponza", "benchmark=curl");
  const job = ({ origin, commits }, branch) =>
    shell(script, origin.shallow(commits[branch]), branch, { BRANCH: branch });
  return assertGates(job, "gpu.md", [22, 22]);
});
