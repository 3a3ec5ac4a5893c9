// The daemon's side of systemd's protocols, against the real systemd-socket-activate.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, fstatSync, openSync, readdirSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe, test } from "node:test";

import { tokenCommand } from "../support/access.js";
import { lockedRun } from "../support/cli.js";
import { BUILD, Daemon, launch, ROOT, scratch, until } from "../support/daemon.js";
import { reserveAddress } from "../support/ports.js";
import { findProgram, NEEDS_SYSTEMD } from "../support/service.js";
import { end, samples, series, Writer } from "../support/wire.js";

const DAEMON = join(BUILD, "samegeard");
const NO_DEFAULT_PORTS = ["--http", "127.0.0.1:0", "--zmq", "tcp://127.0.0.1:*"];
const SANITIZER_SETTINGS = Object.keys(process.env).filter((name) => /SAN_OPTIONS$/.test(name));

const python = (script, args) =>
  launch(findProgram("python3"), [join(ROOT, "tests/support", script), ...args], {
    env: { HOME: process.env.HOME },
  });

/** A NOTIFY_SOCKET. Its `heard` is every message so far. */
async function listenAsManager(name) {
  const manager = { name, heard: [], ...python("notified.py", [name]) };
  createInterface(manager.child.stdout).on("line", (line) => manager.heard.push(JSON.parse(line)));
  await until(() => manager.heard.shift());
  return manager;
}

/** Opens the sockets. The daemon starts with the first client. */
async function activate(places, { flags = [], env = {}, args = [] } = {}) {
  const settings = [...SANITIZER_SETTINGS, ...Object.entries(env).map((pair) => pair.join("="))];
  const started = launch(findProgram("systemd-socket-activate"), [
    ...places.flatMap((place) => ["--listen", place]),
    ...settings.flatMap((setting) => ["--setenv", setting]),
    ...flags,
    ...[DAEMON, "--db", join(scratch(), "runs.db"), ...NO_DEFAULT_PORTS, ...args],
  ]);
  await until(() => started.output.stderr.match(/Listening on/g)?.length === places.length);
  return Object.assign(new Daemon(), started);
}

function knock(place) {
  const [host, port] = place.replace("0.0.0.0", "127.0.0.1").split(":");
  const socket = port ? connect(Number(port), host) : connect(place);
  return socket.on("error", () => {}).resume();
}

async function record(endpoint) {
  const writer = new Writer(endpoint);
  await writer.send(series(1, "lighting"), samples(1, { durations: [5, 6, 7] }), end());
  writer.close();
  return writer.id;
}

describe("a daemon that systemd starts", NEEDS_SYSTEMD, () => {
  let manager, daemon, http, zmq;
  const beats = () => manager.heard.filter((text) => text.startsWith("WATCHDOG=1\n")).length;
  const moreBeats = (count, from = beats()) => until(() => beats() >= from + count);

  before(async () => {
    [http, zmq] = [await reserveAddress(), await reserveAddress()];
    manager = await listenAsManager(join(scratch(), "notify"));
    const env = { NOTIFY_SOCKET: manager.name, WATCHDOG_USEC: 200_000 };
    daemon = Object.assign(await activate([http, zmq], { env }), { url: `http://${http}` });
  });
  after(() => [manager, daemon].forEach(({ child }) => child.kill()));

  test("stores the batch that woke it, and serves it on the other socket", async () => {
    assert.deepEqual(manager.heard, []);
    const id = await record(`tcp://${zmq}`);
    assert.equal((await daemon.get(`/runs/${id}`)).series[0].count, 3);
    assert.equal((await daemon.get("/health")).zmq, `tcp://${zmq}`);
    assert.ok(await daemon.post(lockedRun(1)));
  });

  test("says that it is ready, and that the sockets overrule its options", async () => {
    assert.equal(await until(() => manager.heard[0]), `READY=1\nSTATUS=Serving http://${http}`);
    assert.match(daemon.output.stderr, /--http is ignored.*\n.*--zmq is ignored/);
  });

  test("feeds the watchdog without counting that as traffic", async () => {
    const batches = async () =>
      (await daemon.request("GET", `${daemon.url}/metrics`)).text.match(
        /^samegear_\w*(batches|commits)_total.*/gm,
      );
    const earlier = await batches();
    await moreBeats(3);
    assert.ok(earlier.length > 0);
    assert.deepEqual(await batches(), earlier);
  });

  function nameOf(thread) {
    try {
      return readFileSync(`/proc/${daemon.child.pid}/task/${thread}/comm`, "utf8");
    } catch {
      return ""; // it has just ended
    }
  }

  const threadsNamed = (pattern) =>
    readdirSync(`/proc/${daemon.child.pid}/task`).filter(
      (thread) => Number(thread) !== daemon.child.pid && pattern.test(nameOf(thread)),
    );

  for (const [threads, place, complaint] of [
    [/^samegeard/, () => zmq, "samples are not being stored"],
    [/^MHD-listen/, () => http, "HTTP connections are not being accepted"],
    [/^ZMQbg\/IO/, () => zmq, "ZeroMQ connections are not being accepted"],
  ]) {
    test(`starves the watchdog while ${complaint}`, async (t) => {
      await until(() => threadsNamed(/^MHD-connection/).length === 0);
      const freezer = python("freeze.py", threadsNamed(threads));
      t.after(() => freezer.child.stdin.end());
      if ((await until(() => freezer.output.stdout)).startsWith("refused"))
        return t.skip("this system does not let a test debug its daemon");
      const client = knock(place());
      await until(() => manager.heard.at(-1) === `STATUS=Stuck: ${complaint}`);
      await until(() => daemon.output.stderr.includes(`if this lasts: ${complaint}`));
      assert.equal(manager.heard.at(-1), `STATUS=Stuck: ${complaint}`);
      freezer.child.stdin.end();
      await moreBeats(1);
      client.destroy();
    });
  }

  test("says that it is stopping", async () => {
    await daemon.stop();
    await until(() => manager.heard.at(-1).startsWith("STOPPING=1"));
  });
});

test("names count before order, and ZeroMQ takes a Unix socket", NEEDS_SYSTEMD, async (t) => {
  const manager = await listenAsManager(`@samegear-test-${process.pid}`);
  t.after(() => manager.child.kill());
  const http = await reserveAddress();
  const path = join(scratch(), "zmq");
  const env = { NOTIFY_SOCKET: manager.name, WATCHDOG_USEC: 1000, WATCHDOG_PID: 1 };
  const daemon = await activate([path, http], { flags: ["--fdname=zmq:http"], env });
  daemon.url = `http://${http}`;
  assert.equal((await daemon.get("/health")).zmq, `ipc://${path}`);
  await daemon.get(`/runs/${await record(`ipc://${path}`)}`);
  await daemon.stop();
  await until(() => manager.heard.at(-1)?.startsWith("STOPPING=1"));
  assert.equal(manager.heard.length, 2, "it fed the watchdog of another process");
});

test("a passed socket still listens for the next daemon", NEEDS_SYSTEMD, async (t) => {
  const held = createServer().listen(0, "127.0.0.1");
  await once(held, "listening");
  t.after(() => held.close());
  const args = [DAEMON, "--db", join(scratch(), "runs.db"), ...NO_DEFAULT_PORTS];
  const daemon = spawn("sh", ["-c", 'LISTEN_PID=$$ LISTEN_FDS=1 exec "$@"', "sh", ...args], {
    stdio: ["ignore", "pipe", "ignore", held._handle.fd],
  });
  const { port } = held.address();
  const [line] = await once(createInterface(daemon.stdout), "line");
  daemon.kill();
  assert.deepEqual(await once(daemon, "close"), [0, null]);
  assert.equal(line, `samegeard is ready at http://127.0.0.1:${port}`);
  const client = connect(port, "127.0.0.1");
  await once(client, "connect");
  client.destroy();
});

test("passed sockets are held to the rules of --http and --zmq", NEEDS_SYSTEMD, async () => {
  const [near, second, third] = await Promise.all([1, 2, 3].map(reserveAddress));
  const open = third.replace("127.0.0.1", "0.0.0.0");
  for (const [places, reason] of [
    [[open], /the socket for HTTP: 0\.0\.0\.0:\d+ is not a loopback address.*--access/],
    [[near, open], /the socket for ZeroMQ: 0\.0\.0\.0:\d+ is not a loopback address/],
    [[join(scratch(), "http")], /the socket for HTTP: .* is a Unix socket; use HOST:PORT/],
    [[near, second, third], /more than two sockets/],
  ]) {
    const daemon = await activate(places);
    const client = knock(places[0]);
    const { status, stdout, stderr } = await daemon.finished;
    client.destroy();
    assert.match(stderr, reason);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: "" });
  }

  const access = join(scratch(), "access");
  const token = await tokenCommand(access, "create", "ci");
  const daemon = await activate([open], { args: ["--access", access] });
  Object.assign(daemon, { token, url: `http://${open.replace("0.0.0.0", "127.0.0.1")}` });
  assert.equal((await daemon.request("GET", "/runs")).status, 401);
  assert.deepEqual((await daemon.get("/runs")).runs, []);
  await daemon.stop();
});

test("sockets that were meant for another process are left alone", async () => {
  const daemon = await Daemon.start({ env: { LISTEN_PID: "1", LISTEN_FDS: "2" } });
  await daemon.stop();
  assert.equal(daemon.output.stderr, "");
});

test("a log line has a priority only when it goes to the journal", () => {
  const logged = (streamOf) => {
    const path = join(scratch(), "log");
    const fd = openSync(path, "w");
    const env = { ...process.env, JOURNAL_STREAM: streamOf(fstatSync(fd, { bigint: true })) };
    spawnSync(DAEMON, ["--wrong\n<0>"], { env, stdio: ["ignore", "ignore", fd] });
    closeSync(fd);
    return readFileSync(path, "utf8");
  };
  const message = "cannot start: unknown option --wrong?<0>; see --help\n";
  assert.equal(
    logged(({ dev, ino }) => `${dev}:${ino}`),
    `<3>${message}`,
  );
  assert.equal(
    logged(({ dev, ino }) => `${dev}:${ino + 1n}`),
    `samegeard: ${message}`,
  );
});
