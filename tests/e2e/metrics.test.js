import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { after, before, test } from "node:test";

import { bearer, startSharedDaemon, tokenCommand } from "../support/access.js";
import { lockedRun, saved } from "../support/cli.js";
import { postRecorded } from "../support/corpus.js";
import { launch, scratch, until } from "../support/daemon.js";
import { Writer, doubledArm, end, field, series } from "../support/wire.js";

const ODD_NAME = 'a "b"\\c\nd} é';
let daemon, reader;

const needs = (program) => ({
  skip: spawnSync(program, ["--version"]).status !== 0 && `no ${program}; make test-servers`,
});
const passes = (...names) => ({
  unit: "ms",
  series: names.map((name) => ({ durations: [1], ...(name.name ? name : { name }) })),
});
const get = (query = "") =>
  daemon.request("GET", `${daemon.url}/metrics${query}`, { headers: bearer(reader) });

/** Gives find(name, labels): the samples of that name with those labels, as {value, ...labels}. */
async function scrape(query) {
  const { text } = await until(async () => {
    const reply = await get(query);
    return /^samegear_summaries_waiting 0$/m.test(reply.text) && reply;
  });
  const all = [...text.matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm)].map(([, name, labels, value]) => {
    const pairs = [...(labels ?? "").matchAll(/(\w+)=("(?:[^"\\]|\\.)*")/g)];
    const entries = pairs.map(([, label, quoted]) => [label, JSON.parse(quoted)]);
    return { name, value: Number(value), ...Object.fromEntries(entries) };
  });
  return (name, labels = {}) =>
    all.filter((sample) => Object.entries({ name, ...labels }).every(([k, v]) => sample[k] === v));
}

before(async () => {
  daemon = await startSharedDaemon();
  reader = await tokenCommand(daemon.access, "create", "prometheus");
  const long = "k".repeat(119);
  const odd = [ODD_NAME, "a / b", "a", { name: "b", parent: ["a"] }, `${long}é1`, `${long}é2`];
  await daemon.post(passes(...odd), { project: "odd" });
});
after(() => daemon.stop());

test("the figures of a recorded run are those of its summary, in seconds", async () => {
  const id = await postRecorded(daemon, 8, { project: "real", branch: "main", commit: "abc1234" });
  const [summary, find] = [await daemon.get(`/runs/${id}`), await scrape("?project=real")];
  const measured = summary.series.filter(({ count }) => count > 0);
  assert.deepEqual([measured.length, find("samegear_pass_mean_seconds").length], [5, 5]);
  for (const { path, kind, ...figures } of measured) {
    for (const figure of ["median", "mean", "p95"]) {
      const labels = { pass: path.join(" / "), kind, gpu: "H100", branch: "main" };
      const [{ value }] = find(`samegear_pass_${figure}_seconds`, labels);
      assert.ok(Math.abs(value * 1e9 - figures[`${figure}_ns`]) <= 1, `${path}: ${figure}`);
    }
  }
  const [info, ...others] = find("samegear_run_info");
  assert.deepEqual([info.run, info.commit, others], [id, "abc1234", []]);
});

test("each branch and device shows its newest clean, whole run of one arm", async () => {
  const post = (ms, day, query) =>
    daemon.post(lockedRun(ms, { started_at: `2026-03-0${day}T00:00:00Z` }), {
      project: "newest",
      branch: "main",
      ...query,
    });
  await Promise.all([post(2, 2), post(3, 3, { dirty: true }), post(4, 4, { branch: "topic" })]);
  await Promise.all([post(1, 1), post(5, 1, { gpu: "Apple M1" })]);
  const fields = Object.entries({ project: "newest", branch: "main", gpu: "Apple M3" });
  const head = [...fields.map((pair) => field(...pair)), series(1, "lighting")];
  const interleaved = new Writer().batch(1, ...head, doubledArm(1, 0, 64), end());
  await daemon.request("POST", "/batches", { body: interleaved, headers: bearer(daemon.token) });

  const shown = async (query) =>
    (await scrape(query))("samegear_pass_median_seconds", { project: "newest" })
      .map(({ branch, gpu, value }) => `${branch} ${gpu} ${Math.round(value * 1e3)}`)
      .sort();
  assert.deepEqual(await shown(), ["main Apple M1 5", "main Apple M3 2", "topic Apple M3 4"]);
  assert.deepEqual(await shown("?branch=topic"), ["topic Apple M3 4"]);
});

test("names stay text, long ones stay apart, and no series comes twice", async () => {
  const find = await scrape("?project=odd");
  const names = find("samegear_pass_mean_seconds").map(({ pass }) => pass);
  assert.deepEqual(names.slice(0, 3), [ODD_NAME, "a / b", "a"]);
  assert.match(names[3], /^k{119}~[0-9a-f]{8}$/);
  assert.equal(new Set(names).size, 5);
  assert.equal(find("samegear_omitted_passes")[0].value, 1);
});

test("the health figures follow what the daemon is asked", async () => {
  const earlier = await scrape();
  await daemon.post(lockedRun(1));
  await daemon.request("POST", "/runs", { body: "{", headers: bearer(daemon.token) });
  await daemon.request("GET", `${daemon.url}/metrics`);
  const growth = (now, ...which) => now(...which)[0].value - (earlier(...which)[0]?.value ?? 0);
  const now = await until(async () => {
    const find = await scrape(); // a reply is counted just after it is sent
    const counts = (code) => find("samegear_http_responses_total", { code })[0]?.value;
    return counts("400") === 1 && counts("401") === 1 && find;
  });
  assert.equal(growth(now, "samegear_runs"), 1);
  assert.ok(growth(now, "samegear_ingest_messages_total", { reply: "stored" }) >= 1);
  assert.ok(growth(now, "samegear_ingest_bytes_total") > 400);
  assert.ok(now("process_resident_memory_bytes")[0].value > 1e6);
  assert.ok(Math.abs(now("process_start_time_seconds")[0].value - Date.now() / 1000) < 600);
});

test("a scrape is bounded, keeps the newest and the costliest, and counts the rest", async () => {
  const finished = (benchmark) =>
    new Writer().batch(1, field("project", "many"), field("benchmark", benchmark), end());
  const body = Buffer.concat(Array.from({ length: 102 }, (_, i) => finished(`b${i}`)));
  await daemon.request("POST", "/batches", { body, headers: bearer(daemon.token) });
  const wide = Array.from({ length: 60 }, (_, i) => ({ name: `p${i}`, durations: [i + 1] }));
  await daemon.post(passes(...wide), { project: "many" });

  const find = await scrape("?project=many");
  assert.equal(find("samegear_run_info").length, 100);
  assert.deepEqual(
    find("samegear_pass_mean_seconds").map(({ pass }) => pass),
    wide.slice(10).map(({ name }) => name),
  );
  assert.equal(find("samegear_omitted_runs")[0].value, 3);
  assert.equal(find("samegear_omitted_passes")[0].value, 10);
});

test("promtool finds no fault", needs("promtool"), async () => {
  const input = (await get()).text;
  const { status, stderr } = spawnSync("promtool", ["check", "metrics"], { input });
  assert.deepEqual([status, String(stderr)], [0, ""]);
});

test("Prometheus scrapes it with a read token", needs("prometheus"), async () => {
  const job = {
    job_name: "samegear",
    scrape_interval: "200ms",
    scrape_timeout: "200ms",
    authorization: { credentials_file: saved("token", `${reader}\n`) },
    params: { project: ["odd"] },
    static_configs: [{ targets: [new URL(daemon.url).host] }],
  };
  const { child, output, finished } = launch("/usr/bin/env", [
    "prometheus",
    `--config.file=${saved("prometheus.yml", { scrape_configs: [job] })}`,
    `--storage.tsdb.path=${scratch()}`,
    "--web.listen-address=127.0.0.1:0",
  ]);
  try {
    const [, address] = await until(() => output.stderr.match(/Listening on" .*address=(\S+)/));
    const url = `http://${address}/api/v1/query?query=samegear_pass_mean_seconds`;
    const found = await until(async () => {
      const { json } = await daemon.request("GET", url);
      return json?.data?.result.find(({ metric }) => metric.pass === ODD_NAME);
    });
    assert.equal(found.value[1], "0.001");
  } finally {
    child.kill();
    await finished;
  }
});
