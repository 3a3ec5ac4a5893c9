// Limits of age and size.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, before, describe, test } from "node:test";

import { lockedRun, output, refused } from "../support/cli.js";
import { Daemon, run, until, withDaemon } from "../support/daemon.js";
import { backdate, noise, sql } from "../support/database.js";
import { commitFields, commitId, postHistory } from "../support/history.js";
import { end, samples, series, Writer } from "../support/wire.js";

const roundEnded = (daemon) => until(() => /retention dropped/.test(daemon.output.stderr));

/** Each run's id, with whether it has its samples. */
async function holdings(daemon) {
  const { runs } = await daemon.get("/runs");
  return Object.fromEntries(runs.map((one) => [one.id, one.samples_dropped_at === null]));
}

describe("by age", () => {
  let daemon, ids, ancient, pinned, recording, silent, was;
  const check = async (id, body) =>
    (await daemon.request("POST", "/check", { body: { runs: [id], against: "main", ...body } }))
      .json;
  const history = async () => {
    const { steps, commits, trend } = await daemon.get("/history?benchmark=default");
    return { steps: steps.map((step) => ({ ...step, url: "" })), commits, trend };
  };
  const summary = async (id) => ({
    ...(await daemon.get(`/runs/${id}`)),
    url: "",
    received_at: "",
    samples_dropped_at: "",
    revision: 0,
  });

  before(async () => {
    daemon = await Daemon.start();
    ids = await postHistory(daemon, [2, 2, 2, 3, 3, 3]);
    await daemon.request("POST", `/history/accepted?commit=${commitId(3)}&note=meant`);
    pinned = ids[0];
    await daemon.request("PATCH", `/runs/${pinned}`, { body: { pinned: true } });
    ancient = await daemon.post(lockedRun(1), { benchmark: "ancient" });
    [recording, silent] = [new Writer(), new Writer()];
    for (const writer of [recording, silent]) {
      const body = writer.batch(1, series(1, "a"), samples(1, { durations: [5] }));
      await daemon.request("POST", "/batches", { body });
    }
    was = { history: await history(), summary: await summary(ids[1]) };
    await daemon.stop();

    const { db } = daemon;
    sql(
      db,
      `UPDATE runs SET status = 'interrupted' WHERE uid = '${silent.id}';
      UPDATE writers SET status = 'silent' WHERE run = (SELECT id FROM runs WHERE uid = '${silent.id}')`,
    );
    backdate(db, [...ids.slice(0, 5), silent.id], 100);
    backdate(db, [ancient, pinned, recording.id], 1000);
    daemon = await Daemon.start({
      db,
      args: ["--keep-samples", "90d", "--keep-runs", "2y"],
    });
    await roundEnded(daemon);
  });
  after(() => daemon.stop());

  test("old runs lose their samples, older ones go, and pinned or recording ones stay", async () => {
    const dropped = Object.fromEntries([...ids.slice(1, 5), silent.id].map((id) => [id, false]));
    const kept = { [pinned]: true, [ids[5]]: true, [recording.id]: true };
    assert.deepEqual(await holdings(daemon), { ...dropped, ...kept });
    assert.match(daemon.output.stderr, /dropped the samples of 5 runs, and deleted 1\n/);
    const holders = (table) => sql(daemon.db, `SELECT count(DISTINCT run) FROM ${table}`);
    assert.equal(holders("chunks JOIN series ON series.id = series"), "3");
    assert.equal(holders("readings"), "2");
    assert.equal((await daemon.get(`/runs/${pinned}/export`)).series[0].durations.length, 400);
  });

  test("the summary, the history and its accepted step are as they were", async () => {
    assert.equal(was.history.steps[0].accepted.note, "meant");
    assert.deepEqual({ history: await history(), summary: await summary(ids[1]) }, was);
    assert.match(await output(daemon.cli(["show", ids[1]])), /samples +dropped 2\d{3}-/);
    assert.match(await output(daemon.cli(["runs"])), /summary only/);
  });

  test("whatever needs the samples says that they were dropped", async () => {
    const [id, sides] = [ids[1], `baseline=${ids[1]}&candidate=${ids[5]}`];
    const views = [
      "export",
      "export?format=csv",
      "chart",
      "distribution",
      "timeline",
      "search?q=l",
    ];
    const asks = [
      ...views.map((view) => ["GET", `/runs/${id}/${view}`]),
      ["GET", `/compare?${sides}`],
      ["GET", `/compare/chart?${sides}`],
      ["POST", "/check", { runs: [id], against: "main" }],
      ["POST", "/check", { runs: [ids[5]], against: id }],
      ["PATCH", `/runs/${id}`, { budget_ns: 1000 }],
      ["POST", `/runs/${id}/states`, { unit: "s", states: [{ start: 0, thermal: "fair" }] }],
    ];
    for (const [method, path, body] of asks) {
      const { status, json } = await daemon.request(method, path, { body });
      assert.match(
        json.error?.message ?? "",
        new RegExp(`samples of run ${id} were dropped`),
        path,
      );
      assert.equal(status, path.endsWith("states") ? 400 : 409, path);
    }
    await refused(daemon.cli(["compare", id, ids[5]]), /were dropped on/);
  });

  test("a check tells of the baselines that it had to pass over", async () => {
    const ancestors = [4, 3, 2, 1, 0].map(commitId);
    for (const body of [{}, { ancestors }]) {
      const { against, baseline } = await check(ids[5], body);
      assert.equal(baseline[0].id, pinned);
      assert.match(against.text, /Left out: 4 runs whose samples were dropped/);
    }
    const { against } = await check(ids[5], { ancestors: ancestors.slice(0, 2) });
    assert.equal(against.found, false);
    assert.match(against.text, /only runs .* whose samples were dropped/);
  });

  test("no writer can add to such a run", async () => {
    const offers = [
      silent.batch(2, samples(1, { durations: [6] })),
      new Writer(null, { id: silent.id }).batch(1, series(1, "b"), end()),
    ];
    for (const body of offers) await daemon.request("POST", "/batches", { body });
    const { status, samples: count, series: all } = await daemon.get(`/runs/${silent.id}`);
    assert.deepEqual([status, count, all.length], ["interrupted", 1, 1]);
  });

  test("summaries without samples outlive a new analysis, and no limit is the default", async () => {
    await daemon.stop();
    const { db } = daemon;
    sql(db, "UPDATE settings SET value = value - 1 WHERE name = 'analysis'");
    backdate(db, ids, 5000);
    daemon = await Daemon.start({ db });
    assert.deepEqual({ history: await history(), summary: await summary(ids[1]) }, was);
    assert.equal((await holdings(daemon))[ids[5]], true);
    assert.equal(daemon.output.stderr, "");
  });
});

test("a run whose deletion was cut short does not come back without its samples", async () => {
  const { db, id } = await withDaemon(async (daemon) => ({
    db: daemon.db,
    id: await daemon.post(lockedRun(2)),
  }));
  backdate(db, [id], 1000);
  sql(db, "CREATE TRIGGER cut BEFORE DELETE ON runs BEGIN SELECT RAISE(ABORT, 'cut short'); END");
  const cutShort = (daemon) => until(() => /cut short/.test(daemon.output.stderr));
  await withDaemon(cutShort, { db, args: ["--keep-runs", "2y"] });
  sql(db, "DROP TRIGGER cut");
  assert.deepEqual(await withDaemon(holdings, { db }), {});
  assert.equal(sql(db, "SELECT count(*) FROM runs"), "0");
});

describe("by size", () => {
  /** A stopped daemon's database, with a run for each file, and the oldest first. */
  async function filled(files, days = 1) {
    const ids = [];
    const { db } = await withDaemon(async (daemon) => {
      for (const file of files) ids.push(await daemon.post(file));
      return daemon;
    });
    backdate(db, ids, days);
    return { db, ids };
  }
  const heavy = (seed) => ({
    unit: "ns",
    series: [{ name: "a", durations: noise(60_000, 48, seed) }],
  });
  const wordy = () => lockedRun(2, { shaders: { s: { source: "x".repeat(300_000) } } });
  const limited = (db, body) => withDaemon(body, { db, args: ["--max-size", "1MB"] });

  test("the oldest samples go first, and the files shrink while the daemon runs", async () => {
    const { db, ids } = await filled([1, 2, 3].map(heavy));
    assert.ok(statSync(db).size > 1.1e6);
    await limited(db, async (daemon) => {
      await roundEnded(daemon);
      const kept = await holdings(daemon);
      assert.deepEqual([kept[ids[0]], kept[ids[2]]], [false, true]);
      await until(() => statSync(db).size <= 1e6);
    });
  });

  test("runs are deleted only when their summaries alone are too much", async () => {
    const { db, ids } = await filled([wordy(), wordy(), wordy(), wordy()]);
    await limited(db, async (daemon) => {
      await roundEnded(daemon);
      const kept = await holdings(daemon);
      assert.deepEqual([kept[ids[0]], kept[ids[3]]], [undefined, false]);
    });
  });

  test("the search index shrinks too, so no more runs go than must", async () => {
    const notes = (seed) =>
      noise(400, 40, seed)
        .map((number) => number.toString(36))
        .join("");
    const files = Array.from({ length: 30 }, (_, i) => lockedRun(2, { notes: notes(i + 1) }));
    const { db, ids } = await filled(files);
    await limited(db, async (daemon) => {
      await roundEnded(daemon);
      const { runs } = await daemon.get(`/runs?q=${files.at(-1).notes.slice(0, 20)}`);
      assert.deepEqual(
        runs.map(({ id }) => id),
        [ids.at(-1)],
      );
      await until(() => statSync(db).size <= 1e6);
      assert.ok(statSync(db).size > 0.9e6);
    });
  });

  test("history is not deleted for samples that are new or pinned", async () => {
    const { db, ids } = await filled([lockedRun(2, commitFields(0)), ...[1, 2, 3].map(heavy)], 0);
    backdate(db, [ids[0]], 1);
    const expected = Object.fromEntries(ids.map((id, i) => [id, i > 0]));
    for (const change of [
      "received_at_ns = received_at_ns + 600e9",
      "pinned = 1, received_at_ns = 1",
    ]) {
      sql(db, `UPDATE runs SET ${change} WHERE uid != '${ids[0]}'`);
      await limited(db, async (daemon) => {
        await until(() => /past --max-size with what is pinned/.test(daemon.output.stderr));
        assert.deepEqual(await holdings(daemon), expected);
      });
    }
  });

  test("nor for a limit that the shaders of pinned runs are past", async () => {
    const { db, ids } = await filled([lockedRun(2), wordy(), wordy(), wordy()]);
    sql(db, `UPDATE runs SET pinned = 1 WHERE uid != '${ids[0]}'`);
    await limited(db, async (daemon) => {
      await until(() => /past --max-size with what is pinned/.test(daemon.output.stderr));
      assert.deepEqual(await holdings(daemon), Object.fromEntries(ids.map((id, i) => [id, i > 0])));
    });
  });
});

test("an age or a size without a clear unit is refused", async () => {
  const start = (...args) => run("samegeard", [...args, "--version"]);
  for (const age of ["30", "6m", "0d", "-1d"])
    await refused(start("--keep-samples", age), /--keep-samples: .* is not an age.*like 90d/);
  await refused(start("--max-size", "500"), /--max-size: "500" is not a size/);
  await refused(start("--keep-samples=1y", "--keep-runs=1w"), /make it the longer/);
});
