// Real git repositories, for the tests of provenance and of `samegear check`.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { scratch } from "./daemon.js";

/** Turns git on for our programs, and hides the user's settings and the job that runs the tests. */
export const GIT_ENV = {
  SAMEGEAR_NO_GIT: "",
  GITHUB_ACTIONS: "",
  GITLAB_CI: "",
  BUILDKITE: "",
  GIT_DIR: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CEILING_DIRECTORIES: join(scratch(), ".."),
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.invalid",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.invalid",
};

/** What GitHub Actions sets for a job on `commit`: a push to main, or else this pull request. */
export function githubJob(commit, request) {
  const job = {
    GITHUB_ACTIONS: "true",
    GITHUB_REPOSITORY: "studio/renderer",
    GITHUB_SHA: commit,
    GITHUB_REF: "refs/heads/main",
    GITHUB_HEAD_REF: "",
    GITHUB_BASE_REF: "",
    GITHUB_EVENT_PATH: join(scratch(), "event.json"),
  };
  if (!request) return job;
  const { branch, head, base, from = job.GITHUB_REPOSITORY } = request;
  const pull_request = { head: { sha: head, repo: { full_name: from } }, base: { sha: base } };
  writeFileSync(job.GITHUB_EVENT_PATH, JSON.stringify({ pull_request }));
  const refs = { GITHUB_REF: "refs/pull/1/merge", GITHUB_BASE_REF: "main" };
  return { ...job, ...refs, GITHUB_HEAD_REF: branch };
}

let clock = Date.UTC(2026, 0, 1) / 1000;

export class Repository {
  path = scratch();

  constructor() {
    this.git("init", "--quiet", "--initial-branch=main");
  }

  git(...args) {
    const date = `${(clock += 60)} +0200`;
    const env = { ...process.env, ...GIT_ENV, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    return execFileSync("git", args, { cwd: this.path, env, stdio: "pipe" }).toString().trim();
  }

  write(name, text) {
    writeFileSync(join(this.path, name), text);
  }

  get head() {
    return this.git("rev-parse", "HEAD");
  }

  /** Commits all that is in the folder, and gives the commit. */
  commit() {
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message=Change a shader");
    return this.head;
  }

  /** Adds many empty commits to the current branch, faster than `commit` would. */
  grow(count) {
    const ref = this.git("symbolic-ref", "HEAD");
    const start = `reset ${ref}\nfrom ${this.head}\n`;
    const next = () => `commit ${ref}\ncommitter test <> ${(clock += 60)} +0000\ndata 0\n`;
    const input = start + Array.from({ length: count }, next).join("");
    const env = { ...process.env, ...GIT_ENV };
    execFileSync("git", ["fast-import", "--quiet"], { cwd: this.path, env, input });
    return this.head;
  }

  /** Merges the branch into main as a forge does for a pull request, and moves neither. */
  trialMerge(branch) {
    const parents = ["-p", "main", "-p", branch];
    const merge = this.git("commit-tree", `${branch}^{tree}`, ...parents, "-m", "Merge");
    this.git("update-ref", `refs/pull/${merge}/merge`, merge);
    return merge;
  }

  /** A clone as CI systems make it: this one commit, detached, with no history and no branch. */
  shallow(commit) {
    const clone = new Repository();
    clone.git("remote", "add", "origin", `file://${this.path}`);
    clone.git("fetch", "--quiet", "--depth=1", "origin", commit);
    clone.git("checkout", "--quiet", commit);
    return clone;
  }

  /** The options that run one of our programs in here. */
  here(env = {}) {
    return { cwd: this.path, env: { ...GIT_ENV, ...env } };
  }
}
