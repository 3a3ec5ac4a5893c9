import assert from "node:assert/strict";
import { copyFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { BUILD, Daemon, scratch, until } from "../support/daemon.js";

const FILE = { unit: "ms", series: [{ name: "lighting", durations: [2.7, 2.8] }] };

/** A copy of the daemon, whose first import stops part of the way until the daemon is gone. */
function stallingDaemon() {
  const folder = scratch();
  const [program, mark] = [join(folder, "samegeard"), join(folder, "stalled")];
  const script = `#!/bin/sh
    [ -e '${mark}' ] && exec '${BUILD}/samegear-importer' "$@"
    '${BUILD}/samegear-importer' "$@" | head -c 1200000
    : >'${mark}'
    while kill -0 $PPID; do sleep 0.05; done`;
  copyFileSync(join(BUILD, "samegeard"), program);
  writeFileSync(join(folder, "samegear-importer"), script, { mode: 0o755 });
  return { program, hasStalled: () => existsSync(mark) };
}

describe("Idempotency-Key", () => {
  let daemon;
  before(async () => (daemon = await Daemon.start()));
  after(() => daemon.stop());

  const post = (key, query, body = FILE) =>
    daemon.request("POST", `/runs?${query}`, { body, headers: { "Idempotency-Key": key } });
  const stored = async (query) => (await daemon.get(`/runs?${query}`)).runs.map((run) => run.id);

  test("retries make one run, even at once and after a crash", async () => {
    const replies = await Promise.all([1, 2, 3, 4].map(() => post("job 1", "benchmark=a")));
    await daemon.kill();
    daemon = await Daemon.start({ db: daemon.db });
    replies.push(await post("job 1", "benchmark=a&against=main"));

    const ids = await stored("benchmark=a");
    assert.equal(ids.length, 1);
    for (const { status, json } of replies) assert.deepEqual([status, json.id], [201, ids[0]]);
    assert.equal(replies.at(-1).json.comparison.against.found, false);
    assert.notEqual((await post("job 2", "benchmark=a")).json.id, ids[0]);
  });

  test("a crash in mid-import leaves the key free, and nothing of the run", async () => {
    const rows = Array.from({ length: 500_000 }, (_, i) => (i * 7919) % 1_000_003);
    const file = `blur_ns\n${rows.join("\n")}\n`;
    const { program, hasStalled } = stallingDaemon();
    await daemon.stop();
    daemon = await Daemon.start({ db: daemon.db, program });
    const lost = assert.rejects(post("job 5", "benchmark=e", file));
    await until(hasStalled);
    await daemon.post(FILE); // commits all that came before it
    await daemon.kill();
    await lost;

    daemon = await Daemon.start({ db: daemon.db });
    assert.deepEqual(await stored("benchmark=e"), []);
    const { id } = (await post("job 5", "benchmark=e", file)).json;
    assert.equal((await post("job 5", "benchmark=e", file)).json.id, id);
    assert.equal((await daemon.get(`/runs/${id}/head`)).samples, rows.length);
  });

  test("a key is refused for another file or other fields", async () => {
    const { id } = (await post("job 3", "benchmark=b")).json;
    for (const reply of [
      await post("job 3", "benchmark=b&variant=x"),
      await post("job 3", "benchmark=b", { ...FILE, unit: "us" }),
    ]) {
      assert.deepEqual([reply.status, reply.json.error.code], [409, "conflict"]);
      assert.ok(reply.json.error.message.includes(id));
    }
    assert.deepEqual(await stored("benchmark=b"), [id]);
  });

  test("a key is free again after a failed import, or once its run is deleted", async () => {
    const rows = Array.from({ length: 300_000 }, (_, i) => i).join(",");
    const cutShort = `{"unit":"ns","series":[{"name":"a","durations":[${rows}]},{"name":`;
    assert.equal((await post("job 4", "benchmark=c", cutShort)).status, 400);
    const first = await post("job 4", "benchmark=c");
    await daemon.request("DELETE", `/runs/${first.json.id}`);
    const second = await post("job 4", "benchmark=c");
    assert.deepEqual([first.status, second.status], [201, 201]);
    assert.deepEqual(await stored("benchmark=c"), [second.json.id]);
  });

  test("a malformed key stores nothing", async () => {
    for (const key of ["", "k".repeat(256), "caf\xe9"]) {
      assert.match((await post(key, "benchmark=d")).json.error.message, /1 to 255 printable/);
    }
    assert.deepEqual(await stored("benchmark=d"), []);
  });
});
