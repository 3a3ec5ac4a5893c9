import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { BUILD, Daemon, launch, run, scratch, until, withDaemon } from "../support/daemon.js";
import { Writer, end } from "../support/wire.js";

const FILE = { unit: "ms", series: [{ name: "lighting", durations: [2.7, 2.5] }] };
const FREE_PORTS = ["--http", "127.0.0.1:0", "--zmq", "tcp://127.0.0.1:*"];

async function assertRefused(args, message, db = join(scratch(), "runs.db")) {
  const { status, stdout, stderr } = await run("samegeard", ["--db", db, ...FREE_PORTS, ...args]);
  assert.match(stderr, message);
  assert.deepEqual({ status, stdout }, { status: 2, stdout: "" });
}

test("it prints one line, and SIGTERM leaves one whole database file", async () => {
  const first = await Daemon.start();
  const id = await first.post(FILE);
  await first.stop();
  assert.match(first.output.stdout, /^[^\n]*http:\/\/127\.0\.0\.1:\d+\n$/);
  assert.equal(first.output.stderr, "");
  assert.deepEqual(readdirSync(dirname(first.db)).sort(), ["runs.db", "runs.db.lock"]);

  const stored = await withDaemon((second) => second.get(`/runs/${id}`), { db: first.db });
  assert.equal(stored.series[0].total_ns, 5_200_000);
});

test("SIGTERM in the middle of an upload stops it cleanly, and stores nothing", async () => {
  const first = await Daemon.start();
  const headers = { "Content-Length": 1000, Expect: "100-continue" };
  const upload = request(`${first.url}/api/v1/runs`, { method: "POST", headers });
  upload.on("error", () => {}).flushHeaders();
  await once(upload, "continue");
  upload.write(JSON.stringify(FILE));
  await first.stop();

  const { runs } = await withDaemon((second) => second.get("/runs"), { db: first.db });
  assert.deepEqual(runs, []);
});

test("a hangup stops it cleanly, unless it runs under nohup", async () => {
  const plain = await Daemon.start();
  plain.child.kill("SIGHUP");
  assert.equal((await plain.finished).status, 0);

  const args = [join(BUILD, "samegeard"), "--db", plain.db, ...FREE_PORTS];
  const kept = launch("/usr/bin/nohup", args);
  const [url] = await until(() => kept.output.stdout.match(/http:\S+(?=\n)/));
  kept.child.kill("SIGHUP");
  const reply = await fetch(`${url}/api/v1/runs`, { method: "POST", body: JSON.stringify(FILE) });
  kept.child.kill("SIGTERM");
  assert.equal(reply.status, 201);
  assert.equal((await kept.finished).status, 0);
});

test("a second daemon on one database is refused, under any name", () =>
  withDaemon(async (first) => {
    const alias = join(scratch(), "alias.db");
    symlinkSync(first.db, alias);
    await assertRefused([], /another samegeard is using it/, first.db);
    await assertRefused([], /another samegeard is using it/, alias);
    await first.post(FILE);
  }));

test("ports that are in use are named", () =>
  withDaemon(async (first) => {
    await assertRefused(["--http", new URL(first.url).host], /in use.*--http/);
    await assertRefused(["--zmq", first.zmq], /in use.*--zmq/);
  }));

test("bad options are refused with the remedy", async () => {
  await assertRefused(["--http", "0.0.0.0:0"], /--http: 0\.0\.0\.0:0 is not a loopback address/);
  await assertRefused(["--zmq", "tcp://*:*"], /--zmq: .* is not a loopback address/);
  await assertRefused(["--http", "4327"], /is not HOST:PORT/);
  await assertRefused(["--http", "127.0.0.1:70000"], /is not HOST:PORT/);
  await assertRefused(["--zmq", "udp://127.0.0.1:1"], /write it like tcp:/);
  await assertRefused(["--client-timeout", "soon"], /--client-timeout is "soon"/);
  await assertRefused(["--colour"], /unknown option --colour; see --help/);
  await assertRefused(["--db"], /--db needs a value/);
  await assertRefused(["runs.db"], /unexpected argument runs\.db/);
});

test("it listens on a Unix socket, but never in another file's place", async () => {
  const path = join(scratch(), "s");
  await withDaemon(
    async (daemon) => {
      const writer = new Writer(daemon.zmq);
      await writer.send(end()).finally(() => writer.close());
      assert.equal((await daemon.get(`/runs/${writer.id}`)).status, "complete");
      await assertRefused(["--zmq", daemon.zmq], /is in use/);
    },
    { zmq: `ipc://${path}` },
  );

  const notes = join(scratch(), "notes");
  writeFileSync(notes, "keep");
  await assertRefused(["--zmq", `ipc://${notes}`], /is in use/);
  assert.equal(readFileSync(notes, "utf8"), "keep");
});

test("a Unix socket with a relative path is reached from any folder", () =>
  withDaemon(
    async (daemon) => {
      const options = { input: JSON.stringify(FILE), cwd: scratch() };
      const { stdout, stderr } = await daemon.cli(["import", "-"], options);
      assert.match(stderr, /^Stored/);
      assert.equal((await daemon.get(`/runs/${stdout.trim()}`)).samples, 2);
    },
    { zmq: "ipc://s", cwd: scratch() },
  ));

test("the default database is in the user's data folder, and stdin can stop it", async () => {
  const home = scratch();
  const daemon = launch("samegeard", [...FREE_PORTS, "--until-stdin-closes"], {
    env: { HOME: home },
  });
  await until(() => daemon.output.stdout);
  daemon.child.stdin.end();
  assert.equal((await daemon.finished).status, 0);
  const folder = process.platform === "darwin" ? "Library/Application Support" : ".local/share";
  assert.ok(existsSync(join(home, folder, "samegear/samegear.db")));
});
