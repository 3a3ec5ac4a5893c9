// The ZeroMQ socket of a shared daemon. Every connection here goes to a daemon of this file's own.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, renameSync, statSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { bearer, startSharedDaemon } from "../support/access.js";
import { lockedRun, output, refused, saved } from "../support/cli.js";
import { BUILD, Daemon, run, scratch, until } from "../support/daemon.js";
import { load } from "../support/packages.js";
import { ownPlace } from "../support/ports.js";
import { Recorder, killRecorders } from "../support/recorder.js";
import { Writer, readReplies, samples, series, z85 } from "../support/wire.js";

const EXAMPLE = join(BUILD, "examples/record");
const FIRST_BATCH = [series(1, "blur"), samples(1, { durations: [1000] })];
let daemon, endpoint, secret;

const key = (args, env) => daemon.cli(["key", ...args, "--access", daemon.access], { env });
const printed = async (command) => (await output(command)).trim();
const record = (SAMEGEAR_KEY, to = endpoint) => Recorder.start(to, { env: { SAMEGEAR_KEY } });
const ask = (path, options) =>
  daemon.request(options ? "POST" : "GET", path, { ...options, headers: bearer(daemon.token) });
const isStored = async (id) => (await ask(`/runs/${id}/head`)).status === 200;
const countStored = async (id) => (await daemon.get(`/runs/${id}/head`)).samples;

/** Records with a client that must be turned away, and gives its error. */
async function turnedAway(started) {
  const recorder = await started;
  await recorder.ask("record 10");
  const { ok, stored, lost, error } = await recorder.close();
  assert.deepEqual({ ok, stored, lost }, { ok: false, stored: 0, lost: 10 });
  assert.equal(await isStored(recorder.id), false);
  return error;
}

before(async () => {
  daemon = await startSharedDaemon(await ownPlace());
  secret = await printed(key(["create", "laptop"]));
  endpoint = await printed(key(["endpoint"]));
});
after(() => {
  killRecorders();
  return daemon.stop();
});

test("a listed key records, from the variable, a file as an editor saves it, or the option", async () => {
  const health = await daemon.get("/health");
  assert.equal(endpoint, health.zmq.replace("://", `://${health.zmq_key}@`));
  const SAMEGEAR_KEY_FILE = saved("key", `\uFEFF${secret}\r\n`);
  const byOption = { RECORDER_KEY: secret, SAMEGEAR_KEY: "overruled" };
  for (const env of [{ SAMEGEAR_KEY: secret }, { SAMEGEAR_KEY_FILE }, byOption]) {
    const recorder = await Recorder.start(endpoint, { env });
    await recorder.ask("record 50");
    assert.equal((await recorder.close()).ok, true);
    assert.equal(await countStored(recorder.id), 50);
  }
});

test("each client that is turned away is told why, and stores nothing", async () => {
  const stranger = JSON.parse(await output(key(["pair", "--json"])));
  const otherDaemon = endpoint.replace(/[0-9a-f]{64}/, stranger.public_key);
  const cases = [
    [record(stranger.secret), new RegExp(`not list this key.*add NAME ${stranger.public_key}$`)],
    [record(""), /needs a key: no key is set.*SAMEGEAR_KEY/],
    [record(secret.slice(0, -1)), /SAMEGEAR_KEY: it is not a secret key/],
    [Recorder.start(endpoint, { env: { RECORDER_KEY: `${secret}0` } }), /gear_options.key: it is/],
    [record(secret, daemon.zmq), /needs a key.*samegear key endpoint/],
    [record(secret, otherDaemon), /does not answer to the key in the endpoint/],
    [record(secret, endpoint.replace("://", "://0")), /not a public key of 64 hex digits/],
  ];
  const errors = await Promise.all(cases.map(([started]) => turnedAway(started)));
  for (const [i, error] of errors.entries()) {
    assert.match(error, cases[i][1]);
    assert.ok(!error.includes(secret.slice(10, 30)), error);
  }
});

test("no older or plainer ZeroMQ handshake gets a batch in", async () => {
  const writer = new Writer();
  const batch = writer.batch(1, ...FIRST_BATCH);
  const signature = [0xff, ...Buffer.alloc(8), 0x7f];
  const frame = [0, batch.length, ...batch];
  const greeting = (mechanism) => [...signature, 3, 0, ...Buffer.from(mechanism.padEnd(52, "\0"))];
  const ready = [4, 28, ...Buffer.from("\x05READY\x0bSocket-Type\0\0\0\x06DEALER")];
  for (const bytes of [
    [1, 0, batch.length + 1, 0, ...batch],
    [...signature, 1, 5, 0, 0, ...frame],
    ...["NULL", "PLAIN", "CURVE"].map((name) => [...greeting(name), ...ready, ...frame]),
  ]) {
    const socket = connect(Number(new URL(daemon.zmq).port), "127.0.0.1");
    const closed = new Promise((done) => socket.on("error", () => {}).on("close", done));
    await once(socket.resume(), "connect");
    socket.write(Buffer.from(bytes));
    await closed;
  }
  assert.equal(await isStored(writer.id), false);
});

test("revoking a key stops its open connection, and no other", async () => {
  const [leaver, stayer] = await Promise.all([
    printed(key(["create", "leaver"])).then(record),
    record(secret),
  ]);
  await leaver.store(5);
  await output(key(["revoke", "leaver"]));
  await leaver.ask("record 5");
  const { ok, stored, error } = await leaver.close();
  assert.deepEqual({ ok, stored }, { ok: false, stored: 5 });
  assert.match(error, /this key was revoked/);
  assert.equal(await countStored(leaver.id), 5);
  await stayer.store(5);
  await stayer.close();
});

test("a damaged access file lets nothing in, and nothing is lost once it is mended", async () => {
  const recorder = await record(secret);
  await recorder.store(5);
  const whole = readFileSync(daemon.access);
  // In one step, since a file that is empty for a moment revokes the key.
  const replace = (content) => renameSync(saved("access", content), daemon.access);
  replace(`${whole}what is this\n`);
  await recorder.ask("record 5");
  const { ok, stored } = await recorder.ask("flush 300");
  replace(whole);
  assert.deepEqual({ ok, stored }, { ok: false, stored: 5 });
  assert.equal((await recorder.close()).ok, true);
  assert.equal(await countStored(recorder.id), 10);
});

test("another ZeroMQ library gets in with a key of its own making", async () => {
  const { publicKey, secretKey } = load("zeromq").curveKeyPair();
  await output(daemon.cli(["key", "add", "--access", daemon.access, "--", "node", publicKey]));
  const curveServerKey = z85((await daemon.get("/health")).zmq_key);
  const socket = { curveServerKey, curvePublicKey: publicKey, curveSecretKey: secretKey };
  const writer = new Writer(daemon.zmq, { socket });
  await writer.send(...FIRST_BATCH).finally(() => writer.close());
  assert.equal(await countStored(writer.id), 1);
});

test("files and posted batches need a token, but no key", async () => {
  assert.equal(await countStored(await daemon.post(lockedRun(1))), 400);
  const { bytes } = await ask("/batches", { body: new Writer().batch(1, ...FIRST_BATCH) });
  assert.equal(readReplies(bytes)[0].status, "stored");
});

test("record and doctor find the daemon's key, and say when the user's is missing", async () => {
  const args = ["record", "--sampler", "none", "--", EXAMPLE];
  const env = { SAMEGEAR_KEY: secret };
  const [id] = (await output(daemon.cli(args, { env }))).split("\n");
  assert.equal(await countStored(id), 600);
  await refused(daemon.cli(args), /needs a key: no key is set/);

  const stranger = { SAMEGEAR_KEY: await printed(key(["pair"])) };
  const statuses = [env, {}, stranger].map(async (env) => {
    const { checks } = JSON.parse((await daemon.cli(["doctor", "--json"], { env })).stdout);
    return checks.find(({ name }) => name === "zeromq").status;
  });
  assert.deepEqual(await Promise.all(statuses), ["ok", "absent", "failed"]);
});

test("the list holds public keys alone, and mistakes are named", async () => {
  const own = await printed(key(["public"], { SAMEGEAR_KEY: secret }));
  assert.match(await output(key(["list"])), new RegExp(`^laptop .* ${own}$`, "m"));
  assert.ok(!readFileSync(daemon.access, "utf8").includes(secret.slice(-64)));
  await Promise.all([
    refused(key(["add", "oops", secret]), /that is a secret key/),
    refused(key(["add", "oops", "1234"]), /64 hex digits/),
    refused(key(["create", "laptop"]), /laptop/),
    refused(key(["revoke", "owner"]), /no key has that name/),
    refused(key(["create"]), /samegear key create NAME/),
  ]);
});

test("the daemon keeps its key, so a client goes on after a restart", async () => {
  const recorder = await record(secret);
  await recorder.store(5);
  const { db, zmq, token, access } = daemon;
  await daemon.stop();
  assert.equal(statSync(`${db}.key`).mode & 0o777, 0o600);
  await recorder.ask("record 5");
  daemon = await Daemon.start({ db, zmq, token, args: ["--access", access] });
  daemon.access = access;
  await until(async () => (await recorder.ask("stats")).stored === 10);
  assert.equal((await recorder.close()).ok, true);
});

test("a damaged key stops the daemon, rather than being replaced", async () => {
  const db = saved("runs.db.key", "gearkey_12").replace(/\.key$/, "");
  const places = ["--http", "127.0.0.1:0", "--zmq", "tcp://127.0.0.1:*"];
  const started = run("samegeard", ["--db", db, "--access", daemon.access, ...places]);
  await refused(started, /restore the daemon's key.*runs\.db\.key/);
});

const UNSHARE = ["--map-root-user", "--net", "sh", "-ec"];
const SET_UP = "ip link set lo up; ip address add 192.0.2.1/32 dev lo";
const noNamespace = spawnSync("unshare", [...UNSHARE, SET_UP]).status !== 0;

test(
  "on every address, the daemon names the one that its client used",
  { skip: noNamespace && "it needs unshare, ip and the right to make a network namespace" },
  async () => {
    // The daemon stops when the client's side closes the pipe, and that side waits for its line.
    const script = `${SET_UP}; mkfifo ready
      { read -r _ <ready
        SAMEGEAR_ENDPOINT=$("$0/samegear" key endpoint --url http://192.0.2.1:80)
        export SAMEGEAR_ENDPOINT
        "$0/examples/record" >/dev/null && echo "$SAMEGEAR_ENDPOINT" >&2
      } | "$0/samegeard" --db runs.db --access "$1" --http '*:80' --zmq 'tcp://*:81' \\
          --until-stdin-closes >ready`;
    const env = { SAMEGEAR_TOKEN: daemon.token, SAMEGEAR_KEY: secret };
    const args = ["unshare", ...UNSHARE, script, BUILD, daemon.access];
    const { stderr } = await run("/usr/bin/env", args, { env, cwd: scratch() });
    assert.match(stderr, /^tcp:\/\/[0-9a-f]{64}@192\.0\.2\.1:81\n$/);
  },
);
