// Nothing acknowledged is lost, and nothing is stored twice.
import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import { Daemon, scratch, until, withDaemon } from "../support/daemon.js";
import { ownPlace } from "../support/ports.js";
import { assertFrames, countSamples, killRecorders, Recorder } from "../support/recorder.js";

after(killRecorders);

/** An endpoint that no other test can take while its daemon is down. */
const privateEndpoint = () => `ipc://${join(scratch(), "in")}`;

/** A daemon that the test means to kill, and that dies even if the test fails first. */
async function startDoomed(t, options) {
  const daemon = await Daemon.start(options);
  t.after(() => daemon.kill());
  return daemon;
}

/** An address in front of `zmq`. While `deaf` it swallows batches, and while `mute` replies. */
async function startRelay(zmq) {
  const relay = { deaf: false, mute: false };
  const server = createServer((client) => {
    const upstream = connect(Number(new URL(zmq).port), "127.0.0.1");
    client.on("data", (bytes) => relay.deaf || upstream.write(bytes));
    upstream.on("data", (bytes) => relay.mute || client.write(bytes));
    client.on("error", () => {}).on("close", () => upstream.destroy());
    upstream.on("error", () => {}).on("close", () => client.destroy());
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  relay.endpoint = `tcp://127.0.0.1:${server.address().port}`;
  return relay;
}

/** Records without a pause until the daemon has stored more, and kills it as it takes the next. */
async function killInMidStream(daemon, recorder) {
  const before = (await recorder.ask("stats")).stored;
  await until(async () => (await recorder.ask("record 1000")).stored > before);
  await Promise.all([recorder.ask("record 70000"), daemon.kill()]);
  return recorder.ask("record 1000");
}

test("a daemon killed in mid-stream ends up with every sample exactly once", async (t) => {
  const place = { db: join(scratch(), "runs.db"), zmq: privateEndpoint() };
  const recorder = await Recorder.start(place.zmq, { bufferBytes: 256 << 20 });
  for (let round = 0; round < 3; round++) {
    const { recorded, stored } = await killInMidStream(await startDoomed(t, place), recorder);
    assert.ok(stored < recorded);
    // On another endpoint the client cannot make up for what the disk lacks.
    const onDisk = await withDaemon((other) => countSamples(other, recorder.id), { db: place.db });
    assert.ok(onDisk >= stored, `${stored} samples were acknowledged, and ${onDisk} kept`);
  }

  await withDaemon(async (daemon) => {
    const { ok, recorded, error } = await recorder.close();
    assert.ok(ok, error);
    await assertFrames(daemon, recorder.id, recorded);
    const { status, lost } = await daemon.get(`/runs/${recorder.id}`);
    assert.deepEqual({ status, lost }, { status: "complete", lost: 0 });
  }, place);
});

test("what a killed daemon left in the log is made durable before the next one answers", async (t) => {
  const doomed = await startDoomed(t);
  const id = await doomed.post({ unit: "ms", series: [{ name: "blur", durations: [1, 2, 3] }] });
  await doomed.kill();
  const withoutLog = join(scratch(), "runs.db");
  await withDaemon(() => copyFileSync(doomed.db, withoutLog), { db: doomed.db });
  const copied = await withDaemon((daemon) => daemon.get(`/runs/${id}/head`), { db: withoutLog });
  assert.equal(copied.samples, 3);
});

test("a batch whose acknowledgement was lost is not stored again", async (t) => {
  const first = await startDoomed(t, await ownPlace());
  const relay = await startRelay(first.zmq);
  const recorder = await Recorder.start(relay.endpoint);
  await recorder.store(100);

  relay.mute = true;
  await recorder.ask("record 200");
  await until(async () => (await countSamples(first, recorder.id)) === 300);
  await first.kill();
  assert.equal((await recorder.ask("stats")).stored, 100);

  relay.mute = false;
  await withDaemon(
    async (daemon) => {
      assert.equal((await recorder.store(50)).stored, 350);
      assert.ok((await recorder.close()).ok);
      await assertFrames(daemon, recorder.id, 350);
    },
    { db: first.db, zmq: first.zmq },
  );
});

test("a batch that died with the daemon is sent again, though nothing follows it", async (t) => {
  const first = await startDoomed(t, await ownPlace());
  const relay = await startRelay(first.zmq);
  const recorder = await Recorder.start(relay.endpoint);
  await recorder.store(100);

  relay.deaf = true;
  await recorder.ask("record 200");
  assert.equal((await recorder.ask("flush 200")).ok, false);
  await first.kill();
  relay.deaf = false;

  await withDaemon(
    async (daemon) => {
      await until(async () => (await recorder.ask("stats")).stored === 300);
      assert.ok((await recorder.close()).ok);
      await assertFrames(daemon, recorder.id, 300);
    },
    { db: first.db, zmq: first.zmq },
  );
});
