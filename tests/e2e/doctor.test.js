// `samegear doctor`. Its Metal self-test runs over the mock.
import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { output, saved } from "../support/cli.js";
import { BUILD, Daemon, run, scratch } from "../support/daemon.js";
import { intelSysfs, onlyLinux } from "../support/machine.js";
import { HOOK, ON_MOCK } from "../support/metal.js";
import { reserveAddress } from "../support/ports.js";

// A preloaded hook comes before the sanitizer's own library.
const ASAN_OPTIONS = `${process.env.ASAN_OPTIONS ?? ""}:verify_asan_link_order=0`;
// GCC's Objective-C runtime leaks as it loads classes.
const SUPPRESSIONS = saved("lsan.supp", "leak:objc_malloc\n");
const LSAN_OPTIONS = `${process.env.LSAN_OPTIONS ?? ""}:suppressions=${SUPPRESSIONS}:print_suppressions=0`;

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon?.stop());

/** The checks by name, each as "STATUS: TEXT", from a doctor that must end with `status`. */
async function examine(status, { hook = "none", env, program = "samegear" } = {}) {
  const options = { env: { SAMEGEAR_URL: daemon.url, ASAN_OPTIONS, LSAN_OPTIONS, ...env } };
  const command = run(program, ["doctor", "--json", "--hook", hook], options);
  const { ok, checks } = JSON.parse(await output(command, status));
  assert.equal(ok, status === 0);
  return Object.fromEntries(checks.map((check) => [check.name, `${check.status}: ${check.text}`]));
}

test("a sound installation passes, though it lacks things, and nothing is stored", async () => {
  const text = await output(daemon.cli(["doctor", "--hook", "none"]));
  for (const name of ["daemon", "zeromq", "importer"])
    assert.match(text, RegExp(`^ok +${name} `, "m"));
  assert.match(text, /^absent +hook [^]*\n\nNothing is broken.\n$/m);
  assert.deepEqual((await daemon.get("/runs")).runs, []);
});

test("each broken part fails with its remedy, and the others are still checked", async () => {
  const gone = `http://${await reserveAddress()}`;
  const program = join(scratch(), "samegear");
  copyFileSync(join(BUILD, "samegear"), program);
  const env = { SAMEGEAR_URL: gone, SAMEGEAR_CHROME: "/no/chrome" };
  const checks = await examine(2, { hook: "missing.so", env, program });
  assert.match(checks.daemon, /^failed: no daemon answers.*samegeard &/);
  assert.match(checks.importer, /^failed: .*samegear-importer is missing; run make/);
  assert.match(checks.browser, /^failed: .*SAMEGEAR_CHROME/);
  assert.match(checks.hook, /^failed: .*missing.so/);
});

test("a daemon that cannot serve is asked only once", async (t) => {
  let requests = 0;
  const server = createServer((_, reply) => (requests++, reply.writeHead(503).end()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  const checks = await examine(2, { env: { SAMEGEAR_URL: url, SAMEGEAR_RETRIES: undefined } });
  assert.match(checks.daemon, /^failed: .*503/);
  assert.equal(requests, 1);
});

test("a daemon of another version fails, as does a ZeroMQ address that is not one", async (t) => {
  const server = createServer((_, reply) => reply.end('{"version": "0.0.0", "zmq": "nonsense"}'));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const checks = await examine(2, {
    env: { SAMEGEAR_URL: `http://127.0.0.1:${server.address().port}` },
  });
  assert.match(checks.daemon, /^failed: .*version 0.0.0.*restart/);
  assert.match(checks.zeromq, /^failed: .*nonsense/);
});

test("a sampler is listed with its id and a reading", onlyLinux, async () => {
  const checks = await examine(0, { env: { SAMEGEAR_SYSFS: intelSysfs(1100) } });
  assert.match(checks.i915, /^ok: .*--sampler card0.*clock_mhz 1100/);
});

test("the self-test's buffers and encoders arrive through the hook", ON_MOCK, async () => {
  const env = { TMPDIR: scratch() };
  const checks = await examine(0, { hook: HOOK, env });
  // The mock charges 2 µs + 4,096 rounds × 3 ns × 16 for the kernel, and 10 µs for the buffer.
  assert.match(checks["metal buffers"], /^ok: .*40 command buffers of 209 µs/);
  assert.match(checks["metal encoders"], /^ok: 40 encoders of 199 µs/);
  assert.deepEqual(readdirSync(env.TMPDIR), []);
  assert.deepEqual((await daemon.get("/runs")).runs, []);
});

test("counters that a GPU lacks are absent, and ones that read zero fail", ON_MOCK, async () => {
  const none = await examine(0, { hook: HOOK, env: { MOCK_METAL_COUNTERS: "none" } });
  assert.match(none["metal encoders"], /^absent: /);
  const zeros = await examine(2, { hook: HOOK, env: { MOCK_METAL_COUNTERS: "zeros" } });
  assert.match(zeros["metal buffers"], /^ok: /);
  assert.match(zeros["metal encoders"], /^failed: 0 of 40 encoders/);
});

test("a hook that is not loaded fails the self-test", ON_MOCK, async () => {
  const checks = await examine(2, { hook: saved("hook.so", "") });
  assert.match(checks.metal, /^failed: .*the hook never connected/);
});
