// Input just within a limit of docs/limits.md is taken. One more is refused, with the limit named.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { range } from "../support/charts.js";
import { Daemon, ROOT } from "../support/daemon.js";
import * as wire from "../support/wire.js";

const MANUAL = readFileSync(join(ROOT, "docs/limits.md"), "utf8");

let daemon, id, seriesId;
before(async () => {
  daemon = await Daemon.start();
  id = await daemon.post({
    unit: "ms",
    series: [{ name: "a", durations: [1, 2], starts: [0, 5] }],
  });
  seriesId = (await daemon.get(`/runs/${id}`)).series[0].id;
});
after(() => daemon.stop());

/** These give the refusal's text, or "" if the input is taken. */
async function ask(path) {
  const { status, json } = await daemon.request("GET", path);
  assert.ok(status < 500);
  return json.error?.message ?? "";
}

async function send(...records) {
  const writer = new wire.Writer(daemon.zmq);
  const { status, text } = await writer.exchange(writer.batch(1, ...records, wire.end()));
  writer.close();
  if (status !== "stored") assert.match(await ask(`/runs/${writer.id}`), /no run/);
  return text;
}

const each = (count, record) => send(...range(count).map(record));
const timed = (durations) => send(wire.series(1, "a"), wire.samples(1, { durations }));

/** Each has words of its row in the manual, the limit, and what tries an amount. */
const LIMITS = [
  ["Names in a series' path", 256, (n) => each(n, (i) => wire.series(i + 1, "a", { parent: i }))],
  ["A name, a track", 4096, (n) => send(wire.series(1, "a".repeat(n)))],
  ["a field's value", 4096, (n) => send(wire.field("title", "a".repeat(n)))],
  ["The `config` field", 8192, (n) => send(wire.field("config", "{}".padEnd(n)))],
  ["Tags", 100, (n) => each(n, (i) => wire.field("tag", `t${i}`))],
  ["conditions", 100, (n) => each(n, (i) => wire.field(`condition.c${i}`, "1"))],
  ["Samples in one record", 16_384, (n) => timed(Array(n).fill(1))],
  ["Series in a chart", 8, (n) => ask(`/runs/${id}/chart?series=${Array(n).fill(seriesId)}`)],
  ["points", 4000, (n) => ask(`/runs/${id}/chart?points=${n}`)],
  ["Bins in a histogram", 500, (n) => ask(`/runs/${id}/distribution?bins=${n}`)],
  ["A timeline's width", 8192, (n) => ask(`/runs/${id}/timeline?width=${n}`)],
  ["`top`", 10_000, (n) => ask(`/runs/${id}?top=${n}`)],
  ["named in `keep`", 8, (n) => ask(`/runs/${id}?top=1&keep=${Array(n).fill(seriesId)}`)],
  ["Runs in a page of a list", 1000, (n) => ask(`/runs?limit=${n}`)],
  ["filters on it", 32, (n) => ask(`/runs?${"condition.a=b&".repeat(n)}limit=1`)],
  [
    "Filters beside a selector",
    24,
    (n) => ask(`/compare?${"project=default&".repeat(n)}baseline=${id}&candidate=${id}`),
  ],
];

for (const [words, limit, attempt] of LIMITS) {
  test(`${words}: ${limit} are taken, and one more is refused`, async () => {
    const rows = MANUAL.split("\n").filter((row) => row.includes(words));
    assert.ok(rows.some((row) => row.includes(limit.toLocaleString("en"))));
    assert.equal(await attempt(limit), "");
    assert.match(await attempt(limit + 1), new RegExp(`\\b${limit}\\b`));
  });
}
