// The command line behind a proxy that fails in the ways that networks do.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, before, test } from "node:test";

import { lockedRun, output, refused, saved } from "../support/cli.js";
import { Daemon, launch, run, until } from "../support/daemon.js";

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon.stop());

/** Each post meets the next fault: a status, "lose" for a lost reply, or "cut" for half of one. */
async function proxied(t, faults = [], edit = (reply) => reply.bytes) {
  const keys = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const key = request.headers["idempotency-key"];
    const fault = request.method === "POST" ? faults[keys.push(key) - 1] : undefined;
    if (typeof fault === "number") return response.writeHead(fault).end("<html>");
    const headers = key ? { "Idempotency-Key": key } : {};
    const reply = await daemon.request(request.method, daemon.url + request.url, { body, headers });
    if (fault === "lose") return request.socket.destroy();
    if (fault !== "cut") return response.writeHead(reply.status).end(edit(reply));
    response.writeHead(reply.status, { "Content-Length": reply.bytes.length });
    response.write(reply.bytes.subarray(0, 9), () => request.socket.destroy());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  const { port } = server.address();
  const env = { SAMEGEAR_URL: `http://127.0.0.1:${port}`, SAMEGEAR_RETRIES: "" };
  return { keys, port, env, cli: (args, more) => run("samegear", args, { env, ...more }) };
}

const ids = async (benchmark) =>
  (await daemon.get(`/runs?benchmark=${benchmark}`)).runs.map(({ id }) => id);
const file = saved("a.json", lockedRun(2));

test("retries of a post make one run, and the next command makes another", async (t) => {
  const { keys, cli } = await proxied(t, [503, "lose", "cut"]);
  const args = ["import", "--benchmark=retried", "-"];
  const input = JSON.stringify(lockedRun(2));
  const first = await cli(args, { input });
  assert.match(first.stderr, /HTTP status 503.*trying again in/);
  assert.deepEqual(await ids("retried"), [(await output(first)).trim()]);
  assert.deepEqual(keys, Array(4).fill(keys[0]));
  await output(cli(args, { input }));
  assert.equal((await ids("retried")).length, 2);
});

test("a posted file keeps its title and its flags, and a bad one is not sent again", async (t) => {
  const { keys, cli } = await proxied(t);
  const id = (await output(cli(["import", file, "--tag=a&b", "--condition=size=1 x 1"]))).trim();
  const { title, tags, conditions } = await daemon.get(`/runs/${id}/head`);
  assert.deepEqual([title, tags, conditions], ["a.json", ["a&b"], { size: "1 x 1" }]);
  await refused(cli(["import", saved("bad.json", { series: 1 })]), /bad\.json: .*series/);
  assert.equal(keys.length, 2);
});

test("readings are posted into a run", async (t) => {
  const { cli } = await proxied(t);
  const started_at = "2026-03-01T12:00:00Z";
  const id = await daemon.post(lockedRun(2, { started_at, states: [] }));
  const clocks = saved("clocks.csv", "timestamp, clocks.sm [MHz]\n2026-03-01T12:00:00Z, 1200\n");
  assert.equal(await output(cli(["import", "--into", id, clocks])), `${id}\n`);
  assert.equal((await daemon.get(`/runs/${id}/export`)).states[0].clock_mhz, 1200);
});

test("retries end at SAMEGEAR_RETRIES, or at Ctrl-C", async (t) => {
  const { keys, env, cli } = await proxied(t, Array(99).fill(502));
  const limited = (count) => cli(["import", file], { env: { ...env, SAMEGEAR_RETRIES: count } });
  await refused(limited("1"), /samegear: .*HTTP status 502/);
  assert.equal(keys.length, 2);
  await refused(limited("many"), /SAMEGEAR_RETRIES is "many"/);

  const command = launch("samegear", ["import", file], { env });
  await until(() => command.output.stderr.includes("trying again"));
  command.child.kill("SIGINT");
  assert.equal((await command.finished).signal, "SIGINT");
});

test("through a tunnel for the HTTP port alone, the file is posted", async (t) => {
  const tunnel = await proxied(t, [], ({ json, bytes }) =>
    json.zmq ? JSON.stringify({ ...json, http_port: tunnel.port, zmq }) : bytes,
  );
  const zmq = `ipc://${file}.absent`;
  await output(tunnel.cli(["import", file]));
  assert.equal(tunnel.keys.length, 1);
});
