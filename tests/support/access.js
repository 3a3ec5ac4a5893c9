// A daemon with an access file, and its tokens.
import { join } from "node:path";

import { output } from "./cli.js";
import { Daemon, run, scratch } from "./daemon.js";

export const bearer = (token) => ({ Authorization: `Bearer ${token}` });

/** Runs `samegear token ARGS` on an access file, and gives what it printed. */
export async function tokenCommand(access, ...args) {
  return (await output(run("samegear", ["token", ...args, "--access", access]))).trim();
}

/**
 * Takes the options of Daemon.start. The daemon's `access` is the file, and its `token` may write.
 * Its `get`, `post` and `cli` use that token; `request` sends only the headers that it is given.
 */
export async function startSharedDaemon({ args = [], ...options } = {}) {
  const access = join(scratch(), "team.access");
  const token = await tokenCommand(access, "create", "owner", "--write");
  const daemon = await Daemon.start({ ...options, token, args: ["--access", access, ...args] });
  return Object.assign(daemon, { access });
}
