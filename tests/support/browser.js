// Drives the dashboard in headless Chromium. One browser serves a whole test file.
/* global document, location, window */
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { until, withDaemon } from "./daemon.js";
import { load, locate } from "./packages.js";
import { ownPlace } from "./ports.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
// Chromium without its windows and menus takes a third less CPU. Benchmarks use the whole browser.
if (process.argv[1]?.endsWith(".test.js")) NAMES.unshift("chromium-headless-shell");
const MAC_APPS = ["Google Chrome", "Chromium"].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const FLAGS = ["--disable-gpu", "--disable-software-rasterizer", "--disable-quic"];
// Each new window would load pages for an address bar that nobody sees, at half a second of CPU.
const UNSEEN = [
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxFullPopup",
  "PreloadTopChromeWebUI",
  "InitialWebUI",
  "WebUIReloadButton",
  "SpareRendererForSitePerProcess",
];
// Chromium reads only the last such list, so ours repeats what Playwright needs of its own.
const FOR_PLAYWRIGHT = [
  "DestroyProfileOnBrowserClose",
  "HttpsUpgrades",
  "MediaRouter",
  "OptimizationHints",
  "PaintHolding",
  "RenderDocument",
  "Translate",
];
const TIMEOUT_MS = 60_000;

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = process.env.CHROMIUM ? [process.env.CHROMIUM] : NAMES;
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = [process.env.CHROMIUM ?? "", ...onPath, ...MAC_APPS].find(existsSync);
  if (!found) throw new Error("cannot find Chromium; install it, or set CHROMIUM to its path");
  return found;
}

export function launchBrowser(flags = FLAGS) {
  const args = [`--disable-features=${[...UNSEEN, ...FOR_PLAYWRIGHT]}`, ...flags];
  return load("playwright-core").chromium.launch({ executablePath: findChromium(), args });
}

/** A page of `daemon`'s dashboard. `page.problems` gathers its console errors and exceptions. */
export async function openPage(browser, daemon, options = {}) {
  const page = await browser.newPage({
    baseURL: daemon.url,
    viewport: { width: 1280, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  page.setDefaultTimeout(TIMEOUT_MS);
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(error.stack ?? String(error)));
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type()))
      page.problems.push(`${message.text()} (${message.location().url})`);
  });
  return page;
}

/** Waits until nothing is loading, and every chart has been painted. */
export async function drawn(page) {
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true], .plot:empty"));
}

export async function visit(page, path) {
  await page.goto(path);
  await drawn(page);
}

/** Loads the address that the page has now. A reload may overtake the page's latest change to it. */
export async function revisit(page) {
  await visit(page, await page.evaluate(() => location.href));
}

/** Keeps the page's timers from ever firing, so that a toast stays. Call it before the page loads. */
export function stopTimers(page) {
  return page.clock.pauseAt("2100-06-01");
}

/** Fails on any serious or critical finding of axe-core in what the page shows now. */
export async function assertAccessible(page) {
  // A script element would be stopped by the content security policy; the debugger is not.
  if (!(await page.evaluate(() => "axe" in window)))
    await page.evaluate(readFileSync(locate("axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const found = serious.map(
    ({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
  );
  assert.deepEqual(found, []);
}

/**
 * Runs `body` with a new page, which must end with a clean console. Chromium logs every refused
 * request, so `expected` matches the ones that a test provokes.
 */
async function withPage(browser, daemon, body, { expected, ...options } = {}) {
  const page = await openPage(browser, daemon, options);
  try {
    await body(page);
    const unexpected = page.problems.filter((problem) => !expected?.test(problem));
    assert.deepEqual(unexpected, []);
  } finally {
    await page.close();
  }
}

/** Lists wait for the summaries of only a few new runs, so `post` is made to wait for each. */
function postsSummaries(daemon) {
  const post = daemon.post.bind(daemon);
  daemon.post = async (...given) => (await daemon.get(`/runs/${await post(...given)}?top=1`)).id;
  return daemon;
}

/**
 * Gives `test(name, body, options)` for a file of browser tests. Each body gets a new page and a
 * daemon of its own, whose ports stay its own if it is stopped.
 */
export function browserTests() {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser?.close());
  return (name, body, options) =>
    test(name, async () =>
      withDaemon(
        (daemon) =>
          withPage(browser, daemon, (page) => body(page, postsSummaries(daemon)), options),
        await ownPlace(),
      ),
    );
}

/** The text of every cell of the rows that `selector` finds. */
export function cells(page, selector) {
  const texts = (rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText.trim()));
  return page.locator(selector).evaluateAll(texts);
}

/** Waits until `read` gives `expected`. A failure shows what it gave last. */
export async function eventually(read, expected) {
  let last;
  const matches = async () => isDeepStrictEqual((last = await read()), expected);
  await until(matches, "the page", TIMEOUT_MS).catch((cause) => {
    if (/^timed out waiting/.test(cause.message)) assert.deepEqual(last, expected);
    throw cause;
  });
}

/** A parameter of the page's address. */
export function parameter(page, name) {
  return new URL(page.url()).searchParams.get(name);
}
