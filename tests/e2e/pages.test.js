// What web pages from other origins may do: post batches, and compare the runs that they created.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Daemon, run } from "../support/daemon.js";
import * as w from "../support/wire.js";

const PAGE = "http://localhost:5173";
const NEIGHBOUR = "http://localhost:5174";
const LISTED = ["HTTPS://Game.example:443/", "http://10.0.0.5:8080"];

let daemon;
before(async () => {
  daemon = await Daemon.start({ args: LISTED.flatMap((origin) => ["--allow-origin", origin]) });
});
after(() => daemon.stop());

const ask = (Origin, method, path, body, to = daemon) =>
  to.request(method, path, { body, headers: Origin ? { Origin } : {} });

async function post(origin, messages, to = daemon) {
  const reply = await ask(origin, "POST", "/batches", Buffer.concat(messages), to);
  assert.equal(reply.status, 200, reply.text);
  assert.equal(reply.headers["access-control-allow-origin"], origin);
  return w.readReplies(reply.bytes);
}

const outcomes = (replies) => replies.map(({ status, sequence }) => `${status} ${sequence}`);

function passOf(ns) {
  const frames = Array.from({ length: 200 }, (_, frame) => frame);
  const durations = frames.map((frame) => ns + ((frame * 7919) % 999));
  return [w.series(1, "blur"), w.samples(1, { durations, frames })];
}
const INTERLEAVED = [w.series(1, "blur"), w.doubledArm(1, 0, 200)];

async function record(origin, ...records) {
  const writer = new w.Writer();
  const replies = await post(origin, [writer.batch(1, ...records, w.end())]);
  assert.deepEqual(outcomes(replies), ["stored 1"]);
  return writer.id;
}

test("each posted message gets the reply that ZeroMQ would give", async () => {
  const writer = new w.Writer();
  const first = writer.batch(1, ...passOf(1e6));
  const malformed = writer.batch(2, w.samples(9, { durations: [1] }));
  const messages = [writer.batch(0), first, first, writer.batch(3), malformed];
  const replies = await post(PAGE, [...messages, writer.batch(2, w.end())]);
  const expected = ["resend 0", "stored 1", "stored 1", "resend 1", "refused 1", "stored 2"];
  assert.deepEqual(outcomes(replies), expected);
  assert.match(replies[4].text, /series 9 has not been named/);
  const { status, samples } = await daemon.get(`/runs/${writer.id}`);
  assert.deepEqual([status, samples], ["complete", 200]);
});

test("a body that is cut short or past a limit stores nothing", async () => {
  const writer = new w.Writer();
  const good = writer.batch(1, ...passOf(1e6));
  const pings = (count) => Array(count).fill(writer.batch(0));
  for (const [rest, status, words] of [
    [[good.subarray(0, 40)], 400, /message 2, at byte \d+: it has 40 of its/],
    [[Buffer.from("hello")], 400, /message 2.*not a samegear batch/],
    [pings(1024), 413, /at most 1024 messages/],
    [[Buffer.alloc(8 << 20)], 413, /at most 8 MiB/],
  ]) {
    const reply = await ask(PAGE, "POST", "/batches", Buffer.concat([good, ...rest]));
    assert.equal(reply.status, status);
    assert.match(reply.json.error.message, words);
    assert.equal(reply.headers["access-control-allow-origin"], PAGE);
  }
  assert.deepEqual(outcomes(await post(PAGE, pings(1024))), Array(1024).fill("resend 0"));
});

test("loopback and listed origins are let in, and others can read why not", async () => {
  const local = [
    "http://127.0.0.1",
    "https://localhost:1",
    "http://[::1]:80",
    "http://a.localhost",
  ];
  for (const origin of [...local, "https://game.example", "http://10.0.0.5:8080"]) {
    assert.deepEqual(await post(origin, []), []);
  }
  const alike = ["http://localhost.example", "http://127.0.0.1.example", "http://notlocalhost"];
  for (const origin of [...alike, "http://game.example", "http://10.0.0.5:8081", "null"]) {
    const writer = new w.Writer();
    const { status, headers, json } = await ask(origin, "POST", "/batches", writer.batch(1));
    assert.deepEqual([status, headers["access-control-allow-origin"]], [403, origin]);
    const remedy = origin === "null" ? "serve the page from" : `--allow-origin ${origin}`;
    assert.ok(json.error.message.includes(remedy), json.error.message);
    assert.equal((await daemon.request("GET", `/runs/${writer.id}`)).status, 404);
  }
});

test("--allow-origin takes only the origin of one site", async () => {
  const wrong = ["*", "null", "example.com", "https://*.example.com", "https://example.com/app"];
  for (const origin of [...wrong, `https://${"a".repeat(250)}`]) {
    const { status, stderr } = await run("samegeard", ["--allow-origin", origin, "--version"]);
    assert.equal(status, 2);
    assert.match(stderr, /--allow-origin: .* is not the origin of one site/);
  }
  const many = Array(65).fill("--allow-origin=https://example.com");
  assert.match((await run("samegeard", [...many, "--version"])).stderr, /at most 64 origins/);
});

test("a page cannot add to another's run, ask after its writer, or attach to it", async () => {
  for (const owner of [undefined, NEIGHBOUR]) {
    const theirs = new w.Writer();
    await post(owner, [theirs.batch(1, ...passOf(1e6))]);
    const { revision } = await daemon.get(`/runs/${theirs.id}/head`);
    const replies = await post(PAGE, [
      theirs.batch(0),
      theirs.batch(2, w.end()),
      new w.Writer(null, { id: theirs.id }).batch(1, w.field("title", "mine")),
      new w.Writer(null, { isImport: true }).batch(1, w.attach(theirs.id), w.end()),
      new w.Writer().batch(1, w.attach(theirs.id), w.end()),
    ]);
    assert.deepEqual(outcomes(replies), Array(5).fill("refused 0"));
    assert.equal((await daemon.get(`/runs/${theirs.id}/head`)).revision, revision);
  }
});

test("a program may add to a page's run, which stays the page's across a crash", async () => {
  const first = await Daemon.start();
  const writer = new w.Writer();
  await post(PAGE, [writer.batch(1, ...INTERLEAVED)], first);
  const sampler = new w.Writer(first.zmq, { id: writer.id });
  await sampler.send(w.reading("clock_mhz", 0, 900), w.end()).finally(() => sampler.close());
  await first.kill();

  const second = await Daemon.start({ db: first.db });
  const last = [writer.batch(2, w.end())];
  assert.deepEqual(outcomes(await post(NEIGHBOUR, last, second)), ["refused 0"]);
  assert.deepEqual(outcomes(await post(PAGE, last, second)), ["stored 2"]);
  const { json } = await ask(PAGE, "GET", `/compare?run=${writer.id}`, undefined, second);
  assert.equal(json.verdict, "slower");
  await second.stop();
});

test("to a page, the runs of others look like missing ones", async () => {
  const mine = await record(PAGE, ...INTERLEAVED);
  const others = [await record(NEIGHBOUR, ...passOf(1e6)), await record(undefined, ...passOf(1e6))];
  const answers = new Set();
  for (const id of [...others, "0123456789abcdef", mine.slice(0, 8)]) {
    for (const query of [`run=${id}`, `baseline=${mine}&candidate=${mine},${id}`]) {
      const { status, text } = await ask(PAGE, "GET", `/compare?${query}`);
      assert.equal(status, 404);
      answers.add(text.replace(id, ""));
    }
  }
  assert.equal(answers.size, 1);
});

test("a page's comparison shows nothing of other runs, nor the user's notes", async () => {
  const about = [w.field("project", "history"), w.field("gpu", "Test GPU")];
  const [a, b] = [
    await record(PAGE, ...about, ...passOf(1e6)),
    await record(PAGE, ...about, ...passOf(11e5)),
  ];
  const path = `/compare?baseline=${a}&candidate=${b}`;
  const [alone, before] = [await ask(PAGE, "GET", path), await daemon.get(path)];
  for (let i = 0; i < 12; i++) {
    const commit = w.field("commit", `c${i >> 1}`);
    await record(undefined, ...about, commit, ...passOf(1e6 + 1000 * i));
  }
  await daemon.request("PATCH", `/runs/${a}`, { body: { notes: "private" } });
  assert.notEqual((await daemon.get(path)).series[0].low, before.series[0].low);
  assert.equal((await ask(PAGE, "GET", path)).text, alone.text);
});

test("a page and the command line can watch a run until it settles", async () => {
  const writer = new w.Writer();
  async function look(sequence, ...records) {
    await post(PAGE, [writer.batch(sequence, ...records)]);
    const { json } = await ask(PAGE, "GET", `/compare?run=${writer.id}&sequential=true`);
    const { status, stdout } = await daemon.cli(["compare", "--sequential", "--strict", writer.id]);
    return [json.verdict, json.settled, status, stdout.match(/This is (not )?settled/)?.[0]];
  }
  const open = ["inconclusive", false, 3, "This is not settled"];
  assert.deepEqual(await look(1, w.series(1, "blur")), open);
  assert.deepEqual(await look(2, w.doubledArm(1, 0, 1)), open);
  assert.deepEqual(await look(3, w.doubledArm(1, 1, 17)), open);
  const plain = await daemon.get(`/compare?run=${writer.id}`);
  assert.deepEqual([plain.verdict, plain.settled], ["slower", undefined]);
  assert.deepEqual(await look(4, w.doubledArm(1, 18, 80)), ["slower", true, 1, "This is settled"]);
});

test("every other route is closed to a page, even for its own run", async () => {
  const id = await record(PAGE, ...INTERLEAVED);
  const reads = ["/runs", "/devices", "/health", `/runs/${id}`, `/compare/chart?run=${id}`];
  const requests = [...reads.map((path) => `GET ${path}`), `DELETE /runs/${id}`, "POST /runs"];
  for (const request of [...requests, `OPTIONS /runs/${id}`, `GET ${daemon.url}/runs`]) {
    const { status, headers } = await ask(PAGE, ...request.split(" "));
    assert.deepEqual([status, headers["access-control-allow-origin"]], [403, undefined], request);
  }
});

test("the preflight passes, and any site may load the overlay", async () => {
  const { status, headers } = await ask(PAGE, "OPTIONS", "/batches");
  assert.deepEqual([status, headers["access-control-allow-origin"]], [204, PAGE]);
  for (const file of ["overlay.js", "overlay.mjs", "overlay-editor.js"]) {
    const reply = await ask("https://stranger.example", "GET", `${daemon.url}/${file}`);
    assert.match(reply.headers["content-type"], /^text\/javascript/);
    assert.equal(reply.headers["access-control-allow-origin"], "*");
    assert.equal(reply.headers["cross-origin-resource-policy"], "cross-origin");
  }
});
