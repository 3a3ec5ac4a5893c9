// Quick forms of `make soak`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { BulkRun, countSamples, times } from "../soak/clients.js";
import { mayMount } from "../soak/mount.js";
import { Daemon, ROOT, run, scratch, until } from "../support/daemon.js";
import { dial, head, trickle } from "../support/stall.js";
import { readReplies } from "../support/wire.js";

const MAX_REQUESTS = 256;
const MAX_CONNECTIONS = 320;
const db = join(scratch(), "runs.db");
let daemon;
before(async () => {
  writeFileSync(`${db}.spool-AbC123`, "");
  writeFileSync(`${db}.spool-mynote`, "not the daemon's");
  daemon = await Daemon.start({ db });
});
after(() => daemon.stop());

function closeAfter(t, sockets) {
  t.after(() => sockets.forEach((socket) => socket.destroy()));
  return sockets;
}

test("the spool file of a daemon that died is removed at the next start", () => {
  assert.equal(existsSync(`${db}.spool-AbC123`), false);
  assert.equal(existsSync(`${db}.spool-mynote`), true);
});

test("posted batches that are too large to wait in memory are stored whole", async () => {
  const live = new BulkRun("large", 3);
  const body = Buffer.concat([1, 2, 3].map((sequence) => live.numbered(sequence)));
  assert.ok(body.length > 256 << 10);
  const { bytes } = await daemon.request("POST", "/batches", { body });
  assert.deepEqual(readReplies(bytes).at(-1), { status: "stored", sequence: 3, text: "" });
  assert.equal(await countSamples(daemon, live.id), 3 * live.size);
});

test("a newcomer takes the place of the connection that has been silent longest", async (t) => {
  const oldest = await dial(daemon);
  const cutOff = once(oldest.resume(), "close");
  closeAfter(t, await times(MAX_CONNECTIONS - 1, () => dial(daemon)));
  await daemon.get("/health");
  await cutOff;
});

test("trickled bodies give way to a newcomer, and one that keeps pace does not", async (t) => {
  const start = async (bytes) => {
    const text = head(daemon, "POST", "/runs", bytes).replace(
      /\r\n$/,
      "Expect: 100-continue\r\n\r\n",
    );
    const socket = await dial(daemon, text);
    assert.match(String(await once(socket, "data")), /^HTTP\/1.1 100/);
    return socket;
  };
  const [steady] = closeAfter(t, [await start(1 << 30)]);
  const slow = closeAfter(t, await times(MAX_REQUESTS - 1, () => start(1e6))).map(trickle);
  // More than sockets hold, so the daemon has read some of it since the last of the others began.
  await new Promise((done) => steady.write(Buffer.alloc(16 << 20), done));

  await until(async () => {
    const { status, json } = await daemon.request("GET", "/health");
    if (status !== 200) assert.match(json.error.message, /limit of 256 requests at once/);
    return status === 200;
  });
  await until(() => slow.some((socket) => socket.destroyed));
  assert.equal(steady.destroyed, false);
});

const needsMount = { skip: !mayMount() && "it needs a mount namespace" };

test(
  "on a full disk writes fail clearly, reads and deletes work, and all recovers",
  needsMount,
  async () => {
    const script = join(ROOT, "tests/soak/disk.js");
    const env = { DISK_MB: "38", UNTIMED: "1", SAMEGEAR_BUILD: process.env.SAMEGEAR_BUILD };
    const { status, stdout, stderr } = await run(process.execPath, [script], { env });
    assert.equal(status, 0, stdout + stderr);
  },
);
