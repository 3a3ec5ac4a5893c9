// How fast a large run leaves the daemon as rows, and in how much memory. The peer is the run file,
// for which the daemon loads the whole run.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { withDaemon } from "../support/daemon.js";
import { fill, SAMPLES } from "./stock.js";

/** @param {number | undefined} pid */
const residentMb = (pid) => Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`])) / 1000;

/**
 * @param {import("../support/daemon.js").Daemon} daemon
 * @param {string} id
 * @param {string} format
 */
async function measure(daemon, id, format) {
  const url = `${daemon.url}/api/v1/runs/${id}/export?format=${format}`;
  const idleMb = residentMb(daemon.child.pid);
  let mostMb = idleMb;
  const watch = setInterval(() => (mostMb = Math.max(mostMb, residentMb(daemon.child.pid))), 200);
  const curl = spawn("curl", ["-fsS", "-o/dev/null", "-w%{size_download} %{time_total}", url]);
  const [said, [status]] = await Promise.all([curl.stdout.toArray(), once(curl, "close")]);
  clearInterval(watch);
  if (status !== 0) throw new Error(`${format}: curl ended with ${status}`);
  const [bytes, seconds] = said.join("").split(" ").map(Number);
  console.log(
    `${format}: ${(SAMPLES / seconds / 1e6).toFixed(1)} million samples/s, ` +
      `${(bytes / SAMPLES).toFixed(0)} bytes each, ${(mostMb - idleMb).toFixed(0)} MB more memory`,
  );
}

const { db, id } = await withDaemon(async (/** @type {any} */ daemon) => {
  const [filled] = await fill(daemon, "samples", SAMPLES);
  await daemon.get(`/runs/${filled}`);
  return { db: daemon.db, id: filled };
});
for (const format of ["csv", "ndjson", "run"])
  await withDaemon((/** @type {any} */ daemon) => measure(daemon, id, format), { db });
