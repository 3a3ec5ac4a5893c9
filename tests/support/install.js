// What the tests of installing share. They use the plain build, which the runner has made.
import { readdirSync } from "node:fs";
import { join } from "node:path";

import { output } from "./cli.js";
import { ROOT, run } from "./daemon.js";

/** Runs a program on PATH. */
export const system = (program, args, options) => run("/usr/bin/env", [program, ...args], options);

export const make = (args, { cwd = ROOT, env } = {}) =>
  system(process.env.GNU_MAKE ?? "make", ["SANITIZE=", ...args], { cwd, env });

/** Imports, compares, fetches the pages and links a program, with the installation at `prefix`. */
export const use = (prefix, env) =>
  output(run(join(ROOT, "tests/install/use.sh"), [prefix], { env }));

/** Every file and link below a folder, relative to it. */
export function filesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory()
      ? filesIn(join(folder, entry.name)).map((path) => join(entry.name, path))
      : [entry.name],
  );
}

/** The commands that `samegear --help` lists. */
export async function commandNames() {
  const help = await output(run("samegear", ["--help"]));
  return help.match(/^Commands\n([^]*?)\n\n/m)[1].match(/(?<=^ {2})\w+/gm);
}

/** The long flags that the help of a program or a command lists. */
export async function flagsInHelp(program, ...command) {
  const help = await output(run(program, [...command, "--help"]));
  return help.match(/(?<=^ {2}(-\w, |--help, )?)--[a-z-]+/gm).sort();
}
