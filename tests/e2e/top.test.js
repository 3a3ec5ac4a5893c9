// Asking for only the series that matter most.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { column, phoneRun, timed } from "../browser/made.js";
import { Daemon } from "../support/daemon.js";

let daemon;

const names = ({ series }) => series.map(({ name }) => name);
const withoutSeries = ({ series: _series, series_omitted: _omitted, ...rest }) => rest;

/** Twenty passes in a command buffer, and twenty nested calls. `ms` gives each one's duration. */
function wideRun(ms) {
  const pass = (i) => timed(`pass ${i}`, ms(i), { parent: ["main"] });
  const call = (i) => timed(`call ${i}`, ms(i) / 10, { kind: "cpu", parent: ["tick"] });
  const parents = [
    timed("main", 9, { kind: "command_buffer" }),
    timed("tick", 1, { kind: "cpu", offset: 10 }),
  ];
  return phoneRun({ series: [parents[0], ...column(20, pass), parents[1], ...column(20, call)] });
}

function assertParentsHold({ series }) {
  for (const { parent, path } of series)
    assert.deepEqual(parent === null ? [] : series[parent].path, path.slice(0, -1));
}

describe("top", () => {
  before(async () => (daemon = await Daemon.start()));
  after(() => daemon.stop());

  test("a run gives the costliest of each kind, and accounts for the rest", async () => {
    const id = await daemon.post(wideRun((i) => (i + 1) / 100));
    const [whole, part] = [await daemon.get(`/runs/${id}`), await daemon.get(`/runs/${id}?top=2`)];
    assert.equal(whole.series.length, 42);
    assert.deepEqual(names(part), [
      "main",
      ...column(8, (i) => `pass ${12 + i}`),
      "tick",
      "call 19",
    ]);
    assert.equal(part.series_omitted, 31);
    assertParentsHold(part);
    assert.deepEqual(withoutSeries(part), withoutSeries(whole));
    assert.deepEqual(part.series[8], whole.series[20]);
    const totalNs = whole.series.slice(1, 13).reduce((sum, one) => sum + one.total_ns, 0);
    assert.deepEqual(part.series[0].children_omitted, { count: 12, total_ns: totalNs });

    const { id: least } = whole.series.find(({ name }) => name === "call 0");
    assert.ok(names(await daemon.get(`/runs/${id}?top=2&keep=${least}`)).includes("call 0"));
  });

  test("a name that looks like a series stays a name", async () => {
    const name = '},{"name":"x","kind":"cpu","id":"1","parent":7,"total_ns":9e99,\\';
    const series = [
      { name, durations: [1] },
      { name: `${name},{`, durations: [2] },
    ];
    const part = await daemon.get(`/runs/${await daemon.post({ unit: "ms", series })}?top=1`);
    assert.deepEqual([names(part), part.series_omitted], [[`${name},{`], 1]);
  });

  test("a comparison lists every regression, even among larger gains", async () => {
    const baseline = await daemon.post(wideRun(() => 0.3));
    const candidate = await daemon.post(wideRun((i) => (i < 5 ? 0.36 : 0.2 - i / 200)));
    const path = `/compare?baseline=${baseline}&candidate=${candidate}`;
    const [whole, part] = [await daemon.get(path), await daemon.get(`${path}&top=1`)];
    const passes = (reply) => names(reply).filter((name) => name.startsWith("pass"));
    assert.deepEqual(passes(part), [...column(5, (i) => `pass ${i}`), "pass 19"]);
    assert.equal(part.series.length + part.series_omitted, 42);
    assertParentsHold(part);
    assert.deepEqual(withoutSeries(part), withoutSeries(whole));

    const [id] = whole.series.find(({ name }) => name === "pass 9").candidate_series;
    assert.ok(passes(await daemon.get(`${path}&top=1&keep=${id}`)).includes("pass 9"));
  });

  test("a bad count or id is refused", async () => {
    const id = await daemon.post(phoneRun());
    for (const [query, message] of [
      ["top=0", /from 1 to 10000/],
      ["top=1&keep=blur", /"blur" is not the id of a series/],
      ["top=1&keep=1,2,3,4,5,6,7,8,9", /at most 8 series/],
    ]) {
      const reply = await daemon.request("GET", `/runs/${id}?${query}`);
      assert.equal(reply.status, 400);
      assert.match(reply.json.error.message, message);
    }
  });
});
