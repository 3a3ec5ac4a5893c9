import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { after, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { Daemon } from "../support/daemon.js";

let daemon;

const FILE = { unit: "ms", series: [{ name: "lighting", durations: [2.7, 2.5, 3.0] }] };
const locked = (level) => ({ ...FILE, states: [{ start: 0, level, locked: true }] });
const listed = async (query) =>
  (await daemon.get(`/runs?${new URLSearchParams(query)}`)).runs.map((run) => run.id);

async function assertFails(method, path, options, status, message) {
  const reply = await daemon.request(method, path, options);
  assert.match(reply.json?.error?.message ?? reply.text, message);
  assert.equal(reply.status, status, reply.text);
}

describe("the HTTP API", () => {
  before(async () => (daemon = await Daemon.start()));
  after(() => daemon.stop());

  test("a posted file of any content type, gzipped or not, is stored with its figures", async () => {
    const text = JSON.stringify(FILE);
    const headers = { "Content-Type": "application/x-www-form-urlencoded" };
    for (const body of [text, gzipSync(text)]) {
      const reply = await daemon.request("POST", "/runs?branch=a%2Fb&tag=x&tag=y", {
        body,
        headers,
      });
      const { id } = reply.json;
      assert.equal(reply.status, 201);
      assert.deepEqual(reply.json, { id, warnings: [], url: `${daemon.url}/runs/${id}` });

      const run = await daemon.get(`/runs/${id}`);
      const [{ count, total_ns, median_ns }] = run.series;
      assert.deepEqual([count, total_ns, median_ns], [3, 8_200_000, 2_700_000]);
      assert.deepEqual([run.status, run.branch, run.tags], ["complete", "a/b", ["x", "y"]]);
    }
  });

  test("a file that is wrapped in a form is refused, with the remedy", async () => {
    const headers = { "Content-Type": "multipart/form-data; boundary=x" };
    const part = '--x\r\nContent-Disposition: form-data; name="file"\r\n\r\na_ms,b_ms\n1,2\n\r\n';
    const body = `${part}${part}--x--\r\n`;
    await assertFails("POST", "/runs", { headers, body }, 400, /a form.*--data-binary/);
  });

  test("a file that fails late leaves nothing behind", async () => {
    const durations = Array.from({ length: 400_000 }, (_, i) => (i * 7919) % 1_000_003);
    const series = [
      { name: "good", durations },
      { name: "bad", durations: [1, -1] },
    ];
    const body = { unit: "ns", project: "half", device: { gpu: "Half" }, series };
    await assertFails("POST", "/runs", { body }, 400, /negative/);
    await assertFails("POST", "/runs", {}, 400, /empty/);
    assert.deepEqual(await listed({ project: "half" }), []);
    assert.doesNotMatch(JSON.stringify(await daemon.get("/devices")), /Half/);
    assert.doesNotMatch(readdirSync(dirname(daemon.db)).join(), /spool/);
  });

  test("an export posted again gives the same run", async () => {
    const id = await daemon.post({
      unit: "us",
      started_at: "2026-03-01T13:00:00.25+01:00",
      device: { gpu: "Apple A11 GPU", machine: "iPhone X" },
      conditions: { resolution: "2436x1125" },
      shaders: { v1: { language: "msl", source: 'a "quoted"\nline' } },
      series: [
        { name: "main", kind: "command_buffer", track: "a", durations: [211], starts: [0] },
        { name: "main", kind: "command_buffer", track: "b", durations: [209], starts: [300] },
        { name: "x", parent: 1, shaders: ["v1"], durations: [47, null], starts: [310, null] },
        { name: "y", parent: 2, track: "", kind: "draw", measurable: false, durations: [] },
      ],
      states: [{ start: 0, end: 500, thermal: "fair", power_w: 0.1 + 0.2, throttle: "power" }],
    });
    const file = await daemon.get(`/runs/${id}/export`);
    assert.equal(file.started_at, "2026-03-01T12:00:00.250Z");
    assert.deepEqual(
      file.series.map((series) => series.parent),
      [undefined, undefined, 1, ["main", "x"]],
    );
    assert.equal(file.states[0].power_w, 0.1 + 0.2);
    assert.deepEqual(await daemon.get(`/runs/${await daemon.post(file)}/export`), file);
    assert.deepEqual((await daemon.get(`/runs/${id}/shaders`)).shaders, file.shaders);
  });

  test("runs are listed newest first, in pages", async () => {
    const ids = [];
    for (const day of [3, 1, 2, 2, 5]) {
      ids.push(await daemon.post(FILE, { project: "paged", started_at: `2026-01-0${day}T00:00Z` }));
    }
    const pages = [];
    for (let cursor = ""; cursor !== null;) {
      const page = await daemon.get(`/runs?project=paged&limit=2${cursor && `&cursor=${cursor}`}`);
      pages.push(page.runs.map((run) => ids.indexOf(run.id)));
      cursor = page.next;
    }
    assert.deepEqual(pages, [[4, 0], [3, 2], [1]]);
  });

  test("a frame's GPU time counts neither lost readings as 0 nor work outside frames", async () => {
    const starts = [0, 20];
    for (const [series, expectedNs] of [
      [[{ name: "a", durations: [2, null, 2, null] }], 2e6],
      [[{ name: "a", durations: [90, 2, 2], frames: [null, 0, 1] }], 2e6],
      [["a", "b"].map((name) => ({ name, durations: [8, 8], starts })), 8e6],
    ]) {
      const id = await daemon.post({ unit: "ms", series });
      assert.equal((await daemon.get(`/runs/${id}`)).gpu_per_frame_ns, expectedNs);
    }
  });

  test("runs are filtered by field, device and state", async () => {
    const project = "filtered";
    const a = await daemon.post(locked("medium"), {
      project,
      gpu: "Apple M3 Max",
      commit: "9fceb02",
    });
    const b = await daemon.post(locked("maximum"), { project, gpu: "M3 Max", tag: "100%'; --" });
    const c = await daemon.post(FILE, { project, gpu: "M3 Pro", "condition.msaa": "4" });
    const d = await daemon.post(FILE, { project, title: "Soft Shadows" });

    const device = (await daemon.get("/devices")).devices.find(({ gpu }) => gpu === "Apple M3 Max");
    assert.equal(device.runs, 2);
    assert.deepEqual(device.benchmarks, [{ project, benchmark: "default", runs: 2 }]);
    assert.deepEqual(device.states, [
      { label: "maximum, locked", runs: 1 },
      { label: "medium, locked", runs: 1 },
    ]);
    const cases = [
      [{ gpu: "ANGLE (Apple, ANGLE Metal Renderer: Apple M3 Max, Unspecified Version)" }, [b, a]],
      [{ device: device.id }, [b, a]],
      [{ device: "none" }, [d]],
      [{ state: "medium, locked" }, [a]],
      [{ commit: "9fc" }, [a]],
      [{ tag: "100%'; --" }, [b]],
      [{ "condition.msaa": "4" }, [c]],
      [{ q: "soft sha" }, [d]],
      [{ q: "%" }, [b]],
      [{ status: "recording" }, []],
    ];
    for (const [filter, ids] of cases) {
      assert.deepEqual(await listed({ project, ...filter }), ids, JSON.stringify(filter));
    }
  });

  test("an edit changes only what it names, or nothing", async () => {
    const id = await daemon.post(FILE, { project: "edited", title: "old", tag: "a", os: "iOS" });
    const edit = { title: "new", project: null, tags: ["b"], pinned: true, device: { gpu: "A11" } };
    const { json: run } = await daemon.request("PATCH", `/runs/${id}`, { body: edit });
    assert.deepEqual(
      [run.title, run.project, run.tags, run.pinned, run.device.gpu, run.os],
      ["new", "default", ["b"], true, "A11", "iOS"],
    );
    assert.deepEqual(await listed({ pinned: "true" }), [id]);

    const fails = (body, message) => assertFails("PATCH", `/runs/${id}`, { body }, 400, message);
    await fails({ title: "half", timing: "soon" }, /use live or capture/);
    await fails({ samples: 3 }, /"samples" cannot be edited/);
    await fails({ title: [] }, /title must be a string/);
    await fails('{"title": ', /not JSON at line 1/);
    assert.equal((await daemon.get(`/runs/${id}`)).title, "new");
  });

  test("a deleted run is gone, with a device that only it used", async () => {
    const id = await daemon.post(FILE, { gpu: "Only Once" });
    assert.equal((await daemon.get(`/runs/${id.slice(0, 8).toUpperCase()}`)).id, id);
    await assertFails("DELETE", `/runs/${id.slice(0, 3)}`, {}, 404, /no run/);
    assert.equal((await daemon.request("DELETE", `/runs/${id}`)).status, 204);
    await assertFails("GET", `/runs/${id}`, {}, 404, new RegExp(`no run "${id}"`));
    await assertFails("DELETE", `/runs/${id}`, {}, 404, /no run/);
    assert.doesNotMatch(JSON.stringify(await daemon.get("/devices")), /Only Once/);
  });

  test("state readings are joined to a run by wall clock", async () => {
    const series = [{ name: "lighting", durations: [5, 5, 5], starts: [0, 1000, 2000] }];
    const id = await daemon.post({ unit: "ms", started_at: "2026-03-01T12:00:00Z", series });
    const readings = (started_at) => ({
      body: { unit: "s", started_at, states: [{ start: 1, clock_mhz: 1398 }] },
    });
    const before = await listed({});
    assert.equal((await daemon.get(`/runs/${id}`)).states[0].label, "unknown");

    const path = `/runs/${id}/states`;
    await assertFails("POST", path, readings("2026-03-01T13:00:00Z"), 400, /time zone/);
    await assertFails(
      "POST",
      `/runs/${await daemon.post(FILE)}/states`,
      readings("2026-03-01"),
      400,
      /^the run has no started_at/,
    );
    await assertFails("POST", "/runs/0123456789abcdef/states", readings(), 404, /no run/);
    const reply = await daemon.request("POST", path, readings("2026-03-01T11:59:58Z"));
    assert.deepEqual([reply.status, reply.json.id], [200, id]);

    const { states } = await daemon.get(`/runs/${id}/export`);
    assert.deepEqual(states, [{ start: -1e9, clock_mhz: 1398 }]);
    assert.match((await daemon.get(`/runs/${id}`)).states[0].label, /MHz/);
    assert.equal((await listed({})).length, before.length + 1);
  });

  test("a comparison names its runs, and its own page", async () => {
    const [a, b, c] = [await daemon.post(FILE), await daemon.post(FILE), await daemon.post(FILE)];
    const query = `baseline=${a},${b}&candidate=${c}&threshold=0.05`;
    const comparison = await daemon.get(`/compare?${query}`);
    assert.deepEqual(
      [comparison.baseline, comparison.candidate].map((side) => side.map((run) => run.id)),
      [[a, b], [c]],
    );
    assert.equal(comparison.url, `${daemon.url}/compare?${query}`);
  });

  test("a wrong request is told what is wrong", async () => {
    const id = await daemon.post(FILE);
    const pair = `/compare?baseline=${id}&candidate=${id}`;
    const cases = [
      [`/compare?baseline=${id}`, 400, /baseline=ID&candidate=ID/],
      [`${pair}&run=${id}`, 400, /baseline=ID&candidate=ID/],
      [`${pair},${id}`, 400, /named twice/],
      [`${pair},feedfacefeedface`, 404, /no run "feedfacefeedface"/],
      [`${pair}&treshold=0.1`, 400, /"treshold" is not a parameter.*threshold/],
      [`${pair}&threshold=2`, 400, /fraction, such as 0.02/],
      [`${pair}&threshold=nan`, 400, /threshold is "nan"/],
      [`${pair}&from_ns=5&to_ns=4`, 400, /later than from_ns/],
      ["/runs?colour=red", 400, /"colour" is not a filter/],
      ["/runs?limit=0", 400, /from 1 to 1000/],
      ["/runs?cursor=x", 400, /not the `next`/],
      ["/runs?status=done", 400, /use recording, complete or interrupted/],
      ["/runs?title=%00", 400, /NUL/],
      ["/runs?title=%ff", 400, /UTF-8/],
      ["/runs/%ff%fe%1b", 404, /no run/],
      [`/runs/${id}/export?format=pdf`, 400, /format is "pdf"/],
      ["/nothing", 404, /no route/],
    ];
    for (const [path, status, message] of cases)
      await assertFails("GET", path, {}, status, message);
    await assertFails("PUT", "/runs", {}, 405, /use GET, POST/);
    await assertFails("POST", "/runs?colour=red", { body: FILE }, 400, /colour/);
  });

  test("a body past its limit is refused before it is sent", async () => {
    const headers = { "Content-Length": 2 ** 40 };
    await assertFails("POST", "/runs", { headers }, 413, /at most 8 GiB/);
    await assertFails("PATCH", "/runs/abcd", { body: " ".repeat(300_000) }, 413, /at most 256 KiB/);
  });

  test("a foreign Host is refused on every route", async () => {
    for (const Host of ["example.test", "localhost.example.test", "127.0.0.1.test:80", "[::2]"]) {
      for (const path of ["/health", "/runs", `${daemon.url}/`]) {
        await assertFails("GET", path, { headers: { Host } }, 403, /Host header/);
      }
    }
    for (const Host of ["localhost", "LOCALHOST:9000", "127.0.0.1:9000", "[::1]:4327"]) {
      assert.equal((await daemon.request("GET", "/health", { headers: { Host } })).status, 200);
    }
  });

  test("only the dashboard's own origin may change anything", async () => {
    const id = await daemon.post(FILE, { project: "guarded" });
    for (const Origin of [
      "https://example.test",
      "null",
      "http://127.0.0.1:1",
      `${daemon.url}.test`,
    ]) {
      const options = { headers: { Origin }, body: FILE };
      await assertFails("POST", "/runs?project=guarded", options, 403, /may not change/);
      await assertFails("DELETE", `/runs/${id}`, { headers: { Origin } }, 403, /may not change/);
      const read = await daemon.request("GET", "/runs", { headers: { Origin } });
      assert.equal(read.headers["access-control-allow-origin"], undefined);
    }
    assert.deepEqual(await listed({ project: "guarded" }), [id]);
    const own = await daemon.request("DELETE", `/runs/${id}`, { headers: { Origin: daemon.url } });
    assert.equal(own.status, 204);
  });

  test("uploads at once each make their own whole run", async () => {
    const post = (n) =>
      daemon.post({ unit: "ns", series: [{ name: "a", durations: Array(n + 1).fill(n) }] });
    const ids = await Promise.all(Array.from({ length: 12 }, (_, n) => post(n)));
    const runs = await Promise.all(ids.map((id) => daemon.get(`/runs/${id}`)));
    assert.deepEqual(
      runs.map((run) => run.series[0].total_ns),
      ids.map((_, n) => n * (n + 1)),
    );
  });
});
