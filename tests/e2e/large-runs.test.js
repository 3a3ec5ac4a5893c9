// From half a million samples on, a run is unpacked by several threads, and only as far as needed.
import assert from "node:assert/strict";
import { watch } from "node:fs";
import { dirname } from "node:path";
import { after, before, test } from "node:test";
import { MS, range } from "../support/charts.js";
import { Daemon, until } from "../support/daemon.js";

const FRAMES = 130_000;
const SPIKE_AT = 100_000;

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon.stop());

const pass = (name, frames, startMs) => ({
  name,
  frames,
  starts: frames.map((frame) => (10 * frame + startMs) * MS),
  durations: frames.map((frame) => (frame === SPIKE_AT ? 9000 : 1000 + (frame % 7))),
});

const every = range(FRAMES);
const others = [
  pass("early", every, 1),
  pass("begins late", every.slice(30), 3),
  pass(
    "skips one",
    every.filter((frame) => frame !== 50_000),
    4,
  ),
  {
    ...pass(
      "unnumbered",
      every.filter((frame) => frame % 4 === 0),
      5,
    ),
    frames: undefined,
  },
];
const LEADS = {
  "times every frame": pass("lead", every, 2),
  "has no starts": { ...pass("lead", every, 2), starts: undefined },
};

/** Posts a run, lets the daemon summarise it unasked, and gives what it found. */
async function summarisedUnasked() {
  const frames = every.slice(0, 40_000);
  const id = await daemon.post({
    unit: "ns",
    series: [pass("a", frames, 1), pass("b", frames, 2)],
  });
  await until(async () => (await daemon.get(`/runs/${id}/head`)).frames);
  const { series, gpu, states, findings } = await daemon.get(`/runs/${id}`);
  return { series: series.map((one) => ({ ...one, id: null })), gpu, states, findings };
}

let summaryFromHeap;
test("a run is summarised without being asked for", async () => {
  summaryFromHeap = await summarisedUnasked();
  assert.equal(summaryFromHeap.series[0].count, 40_000);
});

for (const [what, lead] of Object.entries(LEADS)) {
  test(`a large run whose first series ${what} reads the same at any depth`, async () => {
    const id = await daemon.post({ unit: "ns", series: [lead, ...others] });
    const { series } = await daemon.get(`/runs/${id}`);
    const query = `series=${series.map((one) => one.id)}&from_ns=${5000 * MS}&points=50`;
    const sides = `baseline=${id}&candidate=${id}&from_ns=${5000 * MS}`;
    const read = async (more = "") => [
      await daemon.get(`/runs/${id}/chart?${query}`),
      (await daemon.get(`/compare?${sides}${more}`)).series,
    ];
    const sparing = await read();
    for (const line of sparing[0].series)
      assert.equal(line.max_frame[line.max.indexOf(9000)], SPIKE_AT);

    const { tracks } = await daemon.get(`/runs/${id}/timeline?frame=${SPIKE_AT}`);
    const starts = tracks.flatMap(({ rows }) => rows.flatMap((row) => row.start_ns));
    for (const startMs of lead.starts ? [1, 2, 3, 4, 5] : [1, 3, 4, 5])
      assert.ok(starts.includes((10 * SPIKE_AT + startMs) * MS), `${startMs} ms into the frame`);
    // A part that ends after the run makes it a new question, with the same answer.
    assert.deepEqual(await read(`&to_ns=${20 * FRAMES * MS}`), sparing);
  });
}

// The runs above are still in memory, and leave the summarizer no allowance.
test("a summary is the same when its arrays overflow into files", async () => {
  const files = new Set();
  const watcher = watch(dirname(daemon.db), (_, name) => files.add(name));
  const summary = await summarisedUnasked().finally(() => watcher.close());
  assert.deepEqual(summary, summaryFromHeap);
  const spooled = [...files].filter((name) => name.includes("spool"));
  if (process.platform === "linux") assert.ok(spooled.length > 4, `only ${spooled}`);
});

test("many short series keep every column when they share one block", async () => {
  const series = range(60).map((i) => {
    const frames = range(1001).map((frame) => (i % 3 === 1 ? 2 * frame : frame + i));
    const one = { ...pass(`pass ${i}`, frames, i), arms: frames.map((frame) => (frame + i) % 2) };
    return i % 3 === 2 ? { ...one, starts: undefined } : one;
  });
  const id = await daemon.post({ unit: "ns", series });
  const columns = ({ durations, starts, frames, arms }) => ({ durations, starts, frames, arms });
  const exported = await daemon.get(`/runs/${id}/export`);
  assert.deepEqual(exported.series.map(columns), series.map(columns));
});
