// The builds that tests run on, and whether their sanitizers work on this machine.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

/**
 * @typedef {object} Build
 * @property {string} sanitize as for -fsanitize=; "" is the plain build
 * @property {string} folder
 * @property {string[]} prefix the command under which its programs must run, if any
 * @property {NodeJS.ProcessEnv} env
 */

/** @type {Build} */
export const PLAIN = { sanitize: "", folder: "build", prefix: [], env: {} };

// A clash with address randomisation shows in about one start in four.
const TRIAL_STARTS = 20;

// A sanitizer's usual status, 1, would pass for the command line's "a regression".
const FAULT_STATUS = "exitcode=99";
const RACES = resolve("tests/support/tsan.supp");

/**
 * @param {string} sanitize
 * @param {string[]} args
 * @param {import("node:child_process").StdioOptions} stdio
 */
export function make(sanitize, args, stdio) {
  const all = ["--no-print-directory", `SANITIZE=${sanitize}`, ...args];
  return spawnSync(process.env.GNU_MAKE ?? "make", all, { stdio, encoding: "utf8" });
}

/**
 * Why an empty program of this build fails, or "" when it runs.
 * @param {Build} build
 */
function trial({ folder, prefix, env }) {
  const [file = "", ...args] = [...prefix, `${folder}/empty`];
  const options = { env: { ...process.env, ...env }, timeout: 20_000 };
  for (let start = 0; start < TRIAL_STARTS; start++) {
    const { status, signal, stderr, error } = spawnSync(file, args, options);
    if (status !== 0) return firstLine(stderr) || error?.message || `ended by ${signal ?? status}`;
  }
  return "";
}

/** @param {Buffer | string | null} text */
function firstLine(text) {
  return String(text ?? "").match(/^.*\w.*$/m)?.[0] ?? "";
}

/**
 * Older sanitizers cannot cope with the address randomisation of newer kernels, so turn it off
 * where that is allowed.
 */
function fixedAddresses() {
  return spawnSync("setarch", ["-R", "true"]).status === 0 ? ["setarch", "-R"] : [];
}

/**
 * The build for some sanitizers, or null where they cannot work. Says what it had to give up.
 * @param {string} sanitize
 * @returns {Build | null}
 */
export function sanitizedBuild(sanitize) {
  if (!sanitize) return PLAIN;
  const folder = `build/${sanitize.replaceAll(",", "-")}`;
  const env = {
    ASAN_OPTIONS: `${FAULT_STATUS}:${process.env.ASAN_OPTIONS ?? ""}`,
    UBSAN_OPTIONS: `${FAULT_STATUS}:print_stacktrace=1:${process.env.UBSAN_OPTIONS ?? ""}`,
    TSAN_OPTIONS: `${FAULT_STATUS}:suppressions="${RACES}":${process.env.TSAN_OPTIONS ?? ""}`,
  };
  const build = { sanitize, folder, prefix: fixedAddresses(), env };
  const made = make(sanitize, [`${folder}/empty`], "pipe");
  const fault = made.status === 0 ? trial(build) : firstLine(made.stderr) || "it does not link";
  if (!fault) return build;

  // Leak checking needs ptrace, which some containers forbid.
  const lenient = { ...build, env: { ...env, ASAN_OPTIONS: `${env.ASAN_OPTIONS}:detect_leaks=0` } };
  if (made.status === 0 && sanitize.includes("address") && !trial(lenient)) {
    console.log(`Note: leaks go unchecked, since that does not work here: ${fault}`);
    return lenient;
  }
  console.log(`Note: testing without -fsanitize=${sanitize}, which does not work here: ${fault}`);
  return null;
}
