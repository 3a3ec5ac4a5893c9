// The daemon's memory while it summarises a very large run unasked, and then while it answers four
// requests about it at once. SAMPLES sets the run's size. It reads /proc, so it needs Linux.
import { readFileSync } from "node:fs";
import { until, withDaemon } from "../support/daemon.js";
import { fill } from "./stock.js";

const SAMPLES = Number(process.env.SAMPLES ?? 100_000_000 - 10);
const UNASKED_MB = 64;
const ASKED_MB = 900;
const LONGEST_MS = 900_000;

/**
 * Reads the daemon's memory every 5 ms while `work` goes on.
 * @param {import("../support/daemon.js").Daemon} daemon
 * @param {string} what
 * @param {number} mostMb
 * @param {() => Promise<unknown>} work
 */
async function watch(daemon, what, mostMb, work) {
  const peakMb = { RssAnon: 0, RssFile: 0 };
  const timer = setInterval(() => {
    const status = readFileSync(`/proc/${daemon.child.pid}/status`, "utf8");
    for (const [, name, kB] of status.matchAll(/^(RssAnon|RssFile):\s*(\d+)/gm))
      peakMb[name] = Math.max(peakMb[name], Math.round((Number(kB) * 1024) / 1e6));
  }, 5);
  const beganMs = performance.now();
  await work().finally(() => clearInterval(timer));
  const seconds = ((performance.now() - beganMs) / 1000).toFixed(1);
  const met = peakMb.RssAnon < mostMb;
  console.log(
    `${what}: ${seconds} s; private MB ${peakMb.RssAnon} (under ${mostMb}: ${met ? "met" : "MISSED"});`,
    `mapped file cache, MB ${peakMb.RssFile}`,
  );
  if (!met) process.exitCode = 1;
}

await withDaemon(async (daemon) => {
  const [id] = await fill(daemon, "samples", SAMPLES);
  const isSummarised = async () => (await daemon.get(`/runs/${id}/head`)).frames !== null;
  await watch(daemon, `Summarising ${SAMPLES.toLocaleString("en")} samples`, UNASKED_MB, () =>
    until(isSummarised, "the summary", LONGEST_MS),
  );
  const paths = [
    `/compare?baseline=${id}&candidate=${id}`,
    `/compare/chart?baseline=${id}&candidate=${id}`,
    `/runs/${id}/chart?points=77`,
    `/runs/${id}/search?q=main`,
  ];
  await watch(daemon, "Comparing, charting and searching it at once", ASKED_MB, () =>
    Promise.all(paths.map((path) => daemon.get(path))),
  );
});
