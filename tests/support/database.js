// Looks at and alters a daemon's files from outside.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Runs statements with the sqlite3 program, and gives what they print. */
export function sql(db, statements, commands = []) {
  const args = ["-bail", db, ".timeout 30000", ...commands, statements];
  return execFileSync("sqlite3", args, { encoding: "utf8", maxBuffer: 1 << 28 }).trim();
}

/** Makes runs as old as if they had been received so many days earlier. */
export function backdate(db, ids, days) {
  const list = ids.map((id) => `'${id}'`).join();
  sql(
    db,
    `UPDATE runs SET received_at_ns = received_at_ns - ${days} * 86400000000000 WHERE uid IN (${list})`,
  );
}

/** Every file of a folder, by name. */
export function contents(folder) {
  return Object.fromEntries(
    readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]),
  );
}

/** Seeded whole numbers below 2^bits, which no packing can shrink. `bits` is at most 52. */
export function noise(count, bits, seed = 1) {
  const next = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 6;
  return Array.from({ length: count }, () =>
    Math.floor((next() * 2 ** 26 + next()) / 2 ** (52 - bits)),
  );
}
