// What the tests of the services share.
import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { existsSync } from "node:fs";

import { scratch } from "./daemon.js";

/** The path of a program on PATH, or undefined. */
export function findProgram(name) {
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** Options for a test that needs systemd's tools. They work without a running systemd. */
export const NEEDS_SYSTEMD = { skip: process.platform !== "linux" && "systemd is for Linux" };

/** Runs systemd-analyze. Gives {status, text}. */
export function analyze(args, env = {}) {
  const { status, stdout, stderr } = spawnSync("systemd-analyze", args, {
    encoding: "utf8",
    env: { PATH: process.env.PATH, HOME: scratch(), XDG_RUNTIME_DIR: scratch(), ...env },
  });
  return { status, text: stdout + stderr };
}

/** Checks unit files. Without the first flag, an unknown key would pass. */
export function verify(scope, files, env) {
  return analyze(["verify", "--recursive-errors=no", "--man=no", `--${scope}`, ...files], env);
}
