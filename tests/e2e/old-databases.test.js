// Each release's database, as in tests/data/databases/, opens and says what it said then.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";

import { answersOf } from "../support/answers.js";
import { lockedRun, output } from "../support/cli.js";
import { ROOT, run, scratch, until, withDaemon } from "../support/daemon.js";
import { sql } from "../support/database.js";

const FOLDER = join(ROOT, "tests/data/databases");
const VERSIONS = readdirSync(FOLDER).flatMap((name) => name.match(/^(.*)\.db\.gz$/)?.[1] ?? []);

test("the first release's database is kept", () => assert.ok(VERSIONS.includes("0.1.0")));

for (const version of VERSIONS) {
  test(`a database of ${version} gives the same answers, and takes new runs`, async () => {
    const db = join(scratch(), "old.db");
    writeFileSync(db, gunzipSync(readFileSync(join(FOLDER, `${version}.db.gz`))));
    const expected = JSON.parse(readFileSync(join(FOLDER, `${version}.json`), "utf8"));
    await output(run("samegeard", ["--db", db, "--backup", `${db}.before-the-update`]));
    const use = async (daemon) => {
      assert.deepEqual(await answersOf(daemon), expected);
      await daemon.post(lockedRun(2));
      await until(() => sql(db, "SELECT count(*) FROM removals") === "0", "a drop to be finished");
      assert.equal(daemon.output.stderr, "");
    };
    await withDaemon(use, { db });
    assert.equal(sql(db, "PRAGMA integrity_check; PRAGMA foreign_key_check"), "ok");
  });
}
