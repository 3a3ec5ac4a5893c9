// Runs one test program, and reads its results from the subunit lines that it prints.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/**
 * @typedef {object} Program
 * @property {string} title
 * @property {string[]} command
 * @property {NodeJS.ProcessEnv} env
 *
 * @typedef {object} Result
 * @property {number} passed
 * @property {number} failed
 * @property {string[]} skipped the tests' names
 * @property {string[]} log what the program printed, less the lines of tests that did not fail
 */

/** @type {Set<() => void>} */
const cleanups = new Set();
process.on("exit", () => cleanups.forEach((cleanup) => cleanup()));

/**
 * Adds a line of standard output to the result. Gives the subunit keyword, if it has one.
 * @param {Result} result
 * @param {string} line
 */
function record(result, line) {
  const [, keyword, name = ""] = line.match(/^(test|success|skip|failure|error): (.*)/) ?? [];
  if (keyword === "success") result.passed++;
  else if (keyword === "skip") result.skipped.push(name);
  else if (keyword !== "test") result.log.push(line);
  if (keyword === "failure" || keyword === "error") result.failed++;
  return { keyword, name };
}

/**
 * Starts a program in a process group and a temporary folder of its own. `cleanup` removes both,
 * so that not even a test that was killed leaves a daemon or a database behind.
 * @param {Program} program
 */
function start({ command: [file = "", ...args], env }) {
  const folder = mkdtempSync(join(tmpdir(), "gear")); // short, since socket paths have a limit
  const child = spawn(file, args, {
    env: { ...env, TMPDIR: folder, CMOCKA_MESSAGE_OUTPUT: "SUBUNIT" },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  const cleanup = () => {
    if (!cleanups.delete(cleanup)) return;
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // The whole group has ended already.
    }
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  cleanups.add(cleanup);
  child.on("exit", cleanup);
  return { child, cleanup };
}

/**
 * A crash, a test that outlasts `timeoutS`, and a program that runs no test all count as failures.
 * @param {Program} program
 * @param {number} timeoutS
 * @returns {Promise<Result>}
 */
export async function runProgram(program, timeoutS) {
  /** @type {Result} */
  const result = { passed: 0, failed: 0, skipped: [], log: [] };
  const { child, cleanup } = start(program);
  let fault = "";
  let place = "before its first test";
  const watchdog = setTimeout(() => {
    fault = `timed out after ${timeoutS} s`;
    cleanup();
    child.stdout.destroy(); // a process that left the group may hold the pipes open
    child.stderr.destroy();
  }, timeoutS * 1000);

  child.on("error", (error) => (fault = `could not start (${error.message})`));
  createInterface(child.stderr).on("line", (line) => result.log.push(line));
  createInterface(child.stdout).on("line", (line) => {
    const { keyword, name } = record(result, line);
    if (!keyword) return;
    place = `${keyword === "test" ? "in" : "after"} "${name}"`;
    watchdog.refresh();
  });
  await new Promise((resolve) => child.on("close", resolve));
  clearTimeout(watchdog);

  fault ||= faultOfExit(child, result);
  if (fault) {
    result.failed++;
    result.log.push(`The program ${fault} ${place}.`);
  }
  return result;
}

/**
 * What the way a program ended shows that its reported tests do not, or "".
 * @param {import("node:child_process").ChildProcess} child
 * @param {Result} result
 */
function faultOfExit({ exitCode, signalCode }, { passed, failed, skipped }) {
  if (signalCode) return `was killed by ${signalCode}`;
  if (failed) return "";
  if (exitCode) return `ended with status ${exitCode}`;
  return passed + skipped.length ? "" : "ended";
}
