// The recorded GPU runs in tests/data/h100.tar.gz, by the number that opens each file's name.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratch } from "./daemon.js";

let folder;

export function corpusPath(number) {
  if (!folder) {
    folder = scratch();
    execFileSync("tar", ["-xzf", join(ROOT, "tests/data/h100.tar.gz"), "-C", folder]);
  }
  const prefix = `${String(number).padStart(3, "0")}_`;
  return join(
    folder,
    readdirSync(folder).find((name) => name.startsWith(prefix)),
  );
}

/** Stores one of them, and gives its id. */
export function postRecorded(daemon, number, query = {}) {
  return daemon.post(readFileSync(corpusPath(number)), { unit: "ns", gpu: "H100", ...query });
}
