// A small real disk: a tmpfs in a mount namespace that vanishes with the process.
import { execFileSync, spawnSync } from "node:child_process";
import { scratch } from "../support/daemon.js";

const UNSHARE = ["--user", "--map-root-user", "--mount"];

export function mayMount() {
  const mount = ["mount", "-t", "tmpfs", "none", scratch()];
  return spawnSync("unshare", [...UNSHARE, ...mount]).status === 0;
}

/** Gives the disk's folder. It first starts this script again in a namespace, and ends with that. */
export function smallDisk(megabytes) {
  const folder = process.env.SMALL_DISK;
  if (folder) {
    execFileSync("mount", ["-t", "tmpfs", "-o", `size=${megabytes}m`, "none", folder]);
    return folder;
  }
  if (!mayMount()) throw new Error("this system does not let `unshare` make a mount namespace");
  const options = { stdio: "inherit", env: { ...process.env, SMALL_DISK: scratch() } };
  process.exit(spawnSync("unshare", [...UNSHARE, ...process.argv], options).status ?? 1);
}
