// What the tests of the services share.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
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

// On Linux every 127.x.x.x is loopback, so no other test can take a port that we have let go.
const OWN_HOST =
  process.platform === "linux"
    ? `127.77.${(process.pid >> 8) & 255}.${process.pid & 255}`
    : "127.0.0.1";

/** Free HOST:PORT addresses, for what cannot take port 0. */
export async function freeAddresses(count, host = OWN_HOST) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, host));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const addresses = servers.map((server) => `${host}:${server.address().port}`);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return addresses;
}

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
