// What the recorder does when the browser is in the way: blocked requests, hidden and closing tabs.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { eventually, launchBrowser } from "../support/browser.js";
import { Daemon, until } from "../support/daemon.js";
import { openSite } from "../support/webgpu.js";

let browser, daemon, site, publicSite;

before(async () => {
  [daemon, site, publicSite] = await Promise.all([Daemon.start(), openSite(), openSite()]);
  browser = await launchBrowser([
    "--disable-gpu",
    "--host-resolver-rules=MAP *.test 127.0.0.1",
    `--ip-address-space-overrides=${new URL(publicSite.url).host}=public`,
  ]);
});

after(async () => {
  await browser?.close();
  site?.close();
  publicSite?.close();
  await daemon?.stop();
});

const named = (url, host) => url.replace("127.0.0.1", host);

/** A page with a `recorder`, and a pass that `draw(count)` samples. */
async function open(address, { url = daemon.url, prepare } = {}) {
  const page = await (await browser.newContext()).newPage();
  await prepare?.(page);
  await page.goto(address);
  await page.evaluate(async (url) => {
    const { Recorder } = await import("/clients/overlay/src/recorder/recorder.js");
    const recorder = (window.recorder = new Recorder({ url }));
    const pass = recorder.series({ name: "blur", kind: "pass" });
    let frame = 0;
    window.draw = (count) => {
      while (count--) recorder.sample(pass, frame++, performance.now() * 1e6, 1000);
    };
  }, url);
  return page;
}

async function assertBlocked(page, reason, state = "blocked") {
  const { stored, link, bytes } = await page.evaluate(async () => {
    const run = window.recorder.start();
    window.draw(5);
    const stored = await run.end();
    return { stored, link: run.link, bytes: [...new Uint8Array(await run.file().arrayBuffer())] };
  });
  await page.close();
  assert.match(link.reason, reason);
  assert.deepEqual([stored, link.state], [false, state]);
  const id = await daemon.post(Buffer.from(bytes));
  assert.equal((await daemon.get(`/runs/${id}`)).series[0].count, 5);
}

function withPolicy(policy) {
  site.pages.set("/strict.html", { body: "", headers: { "content-security-policy": policy } });
  return open(`${site.url}/strict.html`);
}

test("a policy that forbids the daemon is named, and the run can be saved", async () => {
  await assertBlocked(await withPolicy("connect-src 'self'"), /Content Security.*connect-src/);
});

test("a policy that forbids WebAssembly is named, and sampling stays harmless", async () => {
  const page = await withPolicy("script-src 'self'");
  // In a task of the page's own, since the policy spares what the debugger evaluates.
  const problem = await page.evaluate(async () => {
    await new Promise((resolve) => setTimeout(resolve));
    const recorder = new window.recorder.constructor({ url: window.recorder.url });
    recorder.sample(recorder.series({ name: "blur", kind: "pass" }), 0, NaN, 1);
    return recorder.problem;
  });
  await page.close();
  assert.match(problem, /Add 'wasm-unsafe-eval'/);
});

test("a foreign origin is told how to be let in", async () => {
  await assertBlocked(await open(`${named(site.url, "page.test")}/blank.html`), /--allow-origin/);
});

/** The site as an https page, whose requests the driver answers. */
function openSecure(url, prepareMore) {
  const fromSite = async (route) => {
    const url = site.url + new URL(route.request().url()).pathname;
    await route.fulfill({ response: await route.fetch({ url }) });
  };
  const origin = named(site.url, "page.test").replace("http", "https");
  const prepare = (page) =>
    Promise.all([page.route(`${origin}/**`, fromSite), prepareMore?.(page)]);
  return open(`${origin}/blank.html`, { url, prepare });
}

test("mixed content is named", async () => {
  const page = await openSecure(named(daemon.url, "gpu.test"));
  await assertBlocked(page, /https page may not reach.*mixed content/);
});

test("denied Local Network Access is named", async () => {
  // To grant a list of permissions is to deny the rest.
  const page = await openSecure(daemon.url, (page) => page.context().grantPermissions([]));
  await assertBlocked(page, /denies this page Local Network Access/);
});

test("a public page on plain http is told that it may need https", async () => {
  const page = await open(`${named(publicSite.url, "page.test")}/blank.html`);
  await assertBlocked(page, /over https: Local Network Access/, "away");
});

test("a closing tab delivers its last samples, and ends the run", async () => {
  const page = await open(`${site.url}/blank.html`);
  const id = await page.evaluate(async () => {
    const run = window.recorder.start();
    await run.flush();
    // No timer sends these, as they are taken while the tab closes.
    addEventListener("beforeunload", () => window.draw(25));
    return run.id;
  });
  await page.close({ runBeforeUnload: true });
  const run = await until(async () => {
    const run = await daemon.get(`/runs/${id}`);
    return run.status !== "recording" && run;
  });
  assert.deepEqual([run.status, run.series[0]?.count], ["interrupted", 25]);
});

test("a frame that spans a hidden tab is a lost reading, not a long frame", async () => {
  const page = await open(`${site.url}/blank.html`);
  const id = await page.evaluate(async () => {
    const { recorder } = window;
    const frame = recorder.series({ name: "frame", kind: "frame" });
    // A headless page is always visible.
    const hide = (value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    };
    const run = recorder.start();
    const beforeNs = performance.now() * 1e6 - 1e6;
    hide(true);
    hide(false);
    recorder.sample(frame, 0, beforeNs - 16e6, 16e6);
    recorder.sample(frame, 1, beforeNs, 60e9);
    recorder.sample(frame, 2, beforeNs + 60e9, 17e6);
    await run.end();
    return run.id;
  });
  await page.close();
  const { series } = await daemon.get(`/runs/${id}/export`);
  assert.deepEqual(series[0].durations, [16e6, null, 17e6]);
  assert.match((await daemon.get(`/runs/${id}`)).warnings.join(), /page was hidden/);
});

test("memory stays flat over 100,000 frames, recording or not, and over many runs", async () => {
  const page = await open(`${site.url}/blank.html`);
  const session = await page.context().newCDPSession(page);
  const record = (runs) =>
    page.evaluate(async (runs) => {
      while (runs--) {
        const run = window.recorder.start();
        (window.runs ??= []).push(new WeakRef(run));
        window.draw(2500);
        await run.end();
        window.draw(2500);
      }
    }, runs);
  const heapBytes = async () => {
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
    return usedSize + backingStorageSize;
  };
  const keptRuns = async () => {
    await page.requestGC();
    return page.evaluate(() => window.runs.filter((run) => run.deref()).length);
  };
  await record(5);
  await eventually(keptRuns, 1);
  const warm = await heapBytes();
  await record(20);
  // The compiler's threads hold objects for a while, and buffers are freed in the background.
  await eventually(keptRuns, 1);
  await eventually(async () => Math.max(0, (await heapBytes()) - warm - 150_000), 0);
  await page.close();
});
