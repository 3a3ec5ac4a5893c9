// How long each page takes from the start of navigation until all of it is painted, with very many
// runs stored and for very large ones. The peer is the same shell with nothing to show.
/* global document, requestAnimationFrame */
import { setTimeout as sleep } from "node:timers/promises";
import { drawn, launchBrowser, openPage } from "../support/browser.js";
import { until, withDaemon } from "../support/daemon.js";
import { RUNS, SAMPLES, SERIES, stock } from "./stock.js";

const TARGET_MS = 500;
const CHART_BYTES = 1_000_000;
const REPEATS = 5;
const SETTLE_MS = 500;
const SETTLED_SHARE = 0.1; // of one core
const CHART = /\/(chart|distribution|timeline|search|benchmark)\b/;

/** Runs in the page before its own scripts, so that the driver's delays are not counted. */
function watchForPaint() {
  const check = () => {
    const waiting = document.querySelector("[aria-busy=true], .plot:empty");
    if (waiting || !document.querySelector("main")) requestAnimationFrame(check);
    else setTimeout(() => performance.mark("painted"));
  };
  requestAnimationFrame(check);
}

/** Chromium goes on starting for some seconds after it opens a tab. That is not the page's time. */
async function settle(browser) {
  const session = await browser.newBrowserCDPSession();
  const cpuMs = async () => {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return processInfo.reduce((sum, { cpuTime }) => sum + 1000 * cpuTime, 0);
  };
  await until(async () => {
    const before = await cpuMs();
    await sleep(SETTLE_MS);
    return Math.abs((await cpuMs()) - before) < SETTLED_SHARE * SETTLE_MS;
  }, "the browser to be idle");
}

async function emptyCache(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Network.clearBrowserCache");
  await session.detach();
}

async function load(page, path) {
  await page.goto("about:blank");
  await page.goto(path);
  await page.waitForFunction(() => performance.getEntriesByName("painted").length > 0);
  await drawn(page);
  if (page.problems.length > 0) throw new Error(`${path}: ${page.problems[0]}`);
  return page.evaluate(() => ({
    ms: performance.getEntriesByName("painted")[0].startTime,
    replies: performance.getEntriesByType("resource").map((one) => [one.name, one.decodedBodySize]),
  }));
}

function outcome(value, target) {
  if (value > target) process.exitCode = 1;
  return `at most ${target}: ${value <= target ? "met" : "MISSED"}`;
}

/** Gives the size of the largest reply for a chart. */
async function measure(page, what, path) {
  const loads = [];
  await emptyCache(page);
  for (let i = 0; i < REPEATS; i++) loads.push(await load(page, path));
  const median = loads.map(({ ms }) => ms).sort((a, b) => a - b)[REPEATS >> 1];
  // The daemon remembers large results and the browser files. Only the first load pays for them.
  const first = loads[0].ms;
  const met = outcome(Math.max(first, median), TARGET_MS);
  console.log(`${what}, ms: first ${first.toFixed(0)}, median ${median.toFixed(0)} (${met})`);
  const charts = loads[0].replies.filter(([url]) => url.includes("/api/") && CHART.test(url));
  return Math.max(0, ...charts.map(([, bytes]) => bytes));
}

async function pagesOf(daemon, { short, long, wide }) {
  const [many, large] = [`${RUNS} runs`, `${SAMPLES} samples`];
  const { project, benchmark, device } = await daemon.get(`/runs/${short[0]}`);
  const alike = new URLSearchParams({ project, benchmark, device: device.id, limit: "2" });
  const [one, other] = (await daemon.get(`/runs?${alike}`)).runs;
  return [
    ["Peer: a page without data", "/compare"],
    [`Runs, ${many}`, "/runs"],
    [`Runs searched in vain, ${many}`, "/runs?q=nothing"],
    [`Compare, ${many}`, `/compare?baseline=${one.id}&candidate=${other.id}`],
    [`Devices, ${many}`, "/devices"],
    [`Run, ${large}`, `/runs/${long[0]}`],
    [`Timeline of a frame, ${large}`, `/runs/${long[0]}/timeline?frame=1000`],
    [`Timeline of the whole run, ${large}`, `/runs/${long[0]}/timeline`],
    [`Compare, ${large} a side`, `/compare?baseline=${long[0]}&candidate=${long[1]}`],
    [`Run, ${SERIES} series`, `/runs/${wide}`],
    [`Timeline of a frame, ${SERIES} series`, `/runs/${wide}/timeline?frame=3`],
    [`Compare, ${SERIES} series a side`, `/compare?baseline=${wide}&candidate=${wide}`],
  ];
}

await withDaemon(async (daemon) => {
  const pages = await pagesOf(daemon, await stock(daemon));
  const browser = await launchBrowser();
  try {
    const page = await openPage(browser, daemon);
    await page.addInitScript(watchForPaint);
    await load(page, "/compare");
    await settle(browser);
    let bytes = 0;
    for (const [what, path] of pages) bytes = Math.max(bytes, await measure(page, what, path));
    console.log(`Largest reply for a chart, bytes: ${bytes} (${outcome(bytes, CHART_BYTES)})`);
  } finally {
    await browser.close();
  }
});
