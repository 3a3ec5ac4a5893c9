// Runs WebGPU pages in headless Chromium, on SwiftShader. Pages come from an origin of their own,
// as a user's do: /examples/..., /tests/... and /node_modules/... are the files of this tree.
/* global GPUBuffer, window */
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before, test } from "node:test";
import { launchBrowser, openPage } from "./browser.js";
import { ROOT, withDaemon } from "./daemon.js";

const FLAGS = [
  "--disable-quic",
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
};

/** Our example, small enough for software to draw at the display's rate. */
export const EXAMPLE = "/examples/webgpu/index.html?size=64";

export function launchWebgpu(flags = []) {
  return launchBrowser([...FLAGS, ...flags]);
}

function fileOf(path) {
  return join(ROOT, path.startsWith("/node_modules/") ? "build" : "", path);
}

/**
 * Serves the tree on a free port. `site.pages` maps further paths to their text, or to
 * {body, headers}. With `?overlay=URL`, an HTML page gets the one line that loads the overlay.
 */
export async function openSite() {
  const pages = new Map([["/blank.html", "<!doctype html><link rel=icon href=data:,><body>"]]);
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://site");
    const page = pages.get(pathname) ?? (await readFile(fileOf(pathname)).catch(() => undefined));
    if (page === undefined) return response.writeHead(404).end();
    let body = page.body ?? page;
    if (searchParams.has("overlay")) {
      const line = `<script src="${searchParams.get("overlay")}"></script>`;
      body = String(body).replace(/<link|<script/, (tag) => line + tag);
    }
    const type = TYPES[extname(pathname)] ?? "application/octet-stream";
    response
      .writeHead(200, { "content-type": `${type}; charset=utf-8`, ...page.headers })
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => (server.close(), server.closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, pages, close };
}

/** `path`, with the line that loads `daemon`'s overlay. `options` go in the script's address. */
export function withOverlay(path, daemon, options = {}) {
  const query = String(new URLSearchParams(options));
  const overlay = `${daemon.url}/overlay.js${query && `?${query}`}`;
  return `${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams({ overlay })}`;
}

/**
 * Floors timestamps to 65,536 ns as stock Chrome does, which no flag brings about on SwiftShader.
 * It masks every buffer that is mapped for reading, so the page must read no other data back.
 */
export function coarsenTimestamps(page) {
  return page.addInitScript(() => {
    const { getMappedRange } = GPUBuffer.prototype;
    GPUBuffer.prototype.getMappedRange = function (...range) {
      const bytes = getMappedRange.apply(this, range);
      if (!(this.usage & window.GPUBufferUsage.MAP_READ)) return bytes;
      const words = new Uint32Array(bytes);
      for (let low = 0; low < words.length; low += 2) words[low] &= 0xffff0000;
      return bytes;
    };
  });
}

/**
 * Gives `test(name, body, options)` for a file of WebGPU tests. Each body gets {page, daemon, site,
 * browser}, and must leave a clean console, where Chromium prints validation errors too.
 * `options.expected` matches the messages that a test provokes.
 * Software paints the whole viewport in every frame, so it is small unless a file needs more.
 */
export function webgpuTests(viewport = { width: 80, height: 80 }) {
  let browser, site;
  before(async () => ([browser, site] = await Promise.all([launchWebgpu(), openSite()])));
  after(() => (site?.close(), browser?.close()));
  return (name, body, { expected, ...options } = {}) =>
    test(name, () =>
      withDaemon(async (daemon) => {
        const page = await openPage(browser, site, { viewport, ...options });
        try {
          await body({ page, daemon, site, browser });
          const isFault = (text) => !expected?.test(text);
          assert.deepEqual(page.problems.filter(isFault), []);
        } finally {
          await page.close();
        }
      }),
    );
}
