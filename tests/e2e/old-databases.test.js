// Each release's database, as in tests/data/databases/, opens and says what it said then.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gunzipSync } from "node:zlib";

import { answersOf, asKnownTo, KEYED, LIVE, TWINNED } from "../support/answers.js";
import { output } from "../support/cli.js";
import { Daemon, ROOT, run, scratch, until } from "../support/daemon.js";
import { sql } from "../support/database.js";
import { commitFields } from "../support/history.js";
import { end, samples } from "../support/wire.js";

const FOLDER = join(ROOT, "tests/data/databases");
const VERSIONS = readdirSync(FOLDER).flatMap((name) => name.match(/^(.*)\.db\.gz$/)?.[1] ?? []);

test("the first release's database is kept", () => assert.ok(VERSIONS.includes("0.1.0")));

/** Stores the first run of a benchmark again, at the next commit. */
async function repeat(daemon, benchmark) {
  const { commits } = await daemon.get(`/history?benchmark=${benchmark}`);
  const file = await daemon.get(`/runs/${commits[0].runs[0]}/export`);
  await daemon.post({ ...file, ...commitFields(commits.length) });
}

for (const version of VERSIONS) {
  describe(`a database of ${version}`, () => {
    const db = join(scratch(), "old.db");
    const expected = JSON.parse(readFileSync(join(FOLDER, `${version}.json`), "utf8"));
    let daemon;

    before(async () => {
      writeFileSync(db, gunzipSync(readFileSync(join(FOLDER, `${version}.db.gz`))));
      await output(run("samegeard", ["--db", db, "--backup", `${db}.before-the-update`]));
      daemon = await Daemon.start({ db });
    });
    after(() => daemon.stop());

    test("gives the same answers", async () => {
      assert.deepEqual(asKnownTo(expected, await answersOf(daemon)), expected);
    });

    test("remembers an upload's key, and lets a writer go on", async () => {
      const { json } = await daemon.request("POST", "/runs", KEYED);
      assert.ok(expected.runs.some(({ id }) => id === json.id));
      for (const sequence of [1, 2]) {
        const body = LIVE.batch(sequence, samples(1, { durations: [7] }), end());
        await daemon.request("POST", "/batches", { body });
      }
      const { status, series } = await daemon.get(`/runs/${LIVE.id}/export`);
      assert.deepEqual([status, series[0].durations], ["complete", [5, 6, 7]]);
    });

    for (const benchmark of TWINNED) {
      test(`has a ${benchmark} run without samples that still equals a new one`, async () => {
        await repeat(daemon, benchmark);
        const path = `/history?benchmark=${benchmark}`;
        const { series } = await daemon.get(path);
        assert.equal(series.length, expected.histories[benchmark].series.length);
        for (const { id, name } of series) {
          const costs = (await daemon.get(`${path}&series=${id}`)).trend.cost_ns;
          assert.equal(costs.length, 3, name);
          assert.ok(Math.abs(costs[1] / costs[2] - 1) < 0.01, `${name}: ${costs}`);
        }
      });
    }

    test("finishes a drop that was cut short, and stays whole", async () => {
      await until(() => sql(db, "SELECT count(*) FROM removals") === "0", "a drop to be finished");
      assert.equal((await daemon.request("GET", "/backup")).status, 200);
      assert.equal(sql(db, "PRAGMA foreign_key_check"), "");
      assert.equal(daemon.output.stderr, "");
    });
  });
}
