import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { postRecorded } from "../support/corpus.js";
import { ROOT, withDaemon } from "../support/daemon.js";
import { commitId, postHistory } from "../support/history.js";
import { load } from "../support/packages.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const spec = load("yaml").parse(read("schema/openapi.yaml"));
const Ajv = load("ajv/dist/2020");
const ajv = load("ajv-formats")(new Ajv({ strict: false, allErrors: true }));

const OPERATIONS = Object.entries(spec.paths).flatMap(([path, item]) =>
  Object.keys(item)
    .filter((key) => key !== "parameters" && key !== "servers")
    .map((method) => `${method.toUpperCase()} ${path}`),
);

function resolve(node) {
  if (!node.$ref) return node;
  return node.$ref
    .split("/")
    .slice(1)
    .reduce((parent, key) => parent[key], spec);
}

function flatten(schema) {
  const whole = resolve(schema);
  return [whole, ...[...(whole.allOf ?? []), ...(whole.oneOf ?? [])].flatMap(flatten)];
}

// The schemas are open, so that replies can grow. This finds what they do not mention yet.
function undocumented(value, schemas, place) {
  const parts = schemas.flatMap(flatten);
  const isOpaque = !parts.some(
    (part) => part.properties || part.items || part.additionalProperties,
  );
  if (value === null || typeof value !== "object" || isOpaque) return [];
  return Object.entries(value).flatMap(([key, member]) => {
    const inner = parts
      .map((part) => part.items ?? part.properties?.[key] ?? part.additionalProperties)
      .filter(Boolean);
    if (inner.length === 0) return [`${place}.${key}`];
    return undocumented(member, inner, Array.isArray(value) ? `${place}[]` : `${place}.${key}`);
  });
}

/** Makes requests, and checks each reply against the description. */
class Checker {
  answered = new Set();

  constructor(daemon) {
    this.daemon = daemon;
  }

  async call(operation, { id, query = "", body, status } = {}) {
    const [method, path] = operation.split(" ");
    const root = spec.paths[path].servers ? this.daemon.url : "";
    const url = `${root}${path.replace("{id}", id)}?${query}`;
    const reply = await this.daemon.request(method, url, { body });
    assert.ok(status ? reply.status === status : reply.status < 300, `${url}: ${reply.text}`);
    if (!status) this.answered.add(operation);

    const { responses } = spec.paths[path][method.toLowerCase()];
    const response = resolve(status ? responses.default : responses[reply.status]);
    const schema = response.content?.["application/json"]?.schema;
    if (response.content?.["text/plain"]) return assert.match(reply.text, /^# HELP/);
    if (response.content?.["application/vnd.sqlite3"]) return assert.match(reply.text, /^SQLite/);
    if (!schema) return assert.equal(reply.text, "");
    const validate = ajv.compile({ ...schema, components: spec.components });
    assert.ok(validate(reply.json), `${url}: ${ajv.errorsText(validate.errors)}`);
    assert.deepEqual([...new Set(undocumented(reply.json, [schema], operation))], []);
    return reply.json;
  }
}

const FRAMES = Array.from({ length: 60 }, (_, frame) => frame);
const STARTS = FRAMES.map((frame) => frame * 16.7 + (frame > 30 ? 40 : 0));
const timed = (name, more, duration) => ({
  name,
  ...more,
  frames: FRAMES,
  starts: STARTS,
  durations: FRAMES.map(duration),
});
const PHONE = {
  unit: "ms",
  started_at: "2026-03-01T12:00:00Z",
  dirty: false,
  budget_ns: 16_700_000,
  device: { gpu: "Apple A11 GPU", machine: "iPhone X" },
  conditions: { resolution: "2436x1125" },
  shaders: { v1: { language: "msl", source: "kernel void f() {}", hash: "1f" } },
  series: [
    timed("frame", { kind: "frame" }, (frame) => (frame === 30 ? 56.7 : 16.7)),
    timed("update", { kind: "cpu", track: "main" }, (frame) => (frame === 30 ? 50 : 2)),
    timed("main", { kind: "command_buffer" }, () => 0.211),
    timed("lighting", { parent: "main", shaders: ["v1"] }, () => 0.047),
    { name: "quad", parent: "lighting", kind: "draw", measurable: false, durations: [] },
  ],
  states: [{ start: 0, level: "medium", locked: true }],
};
const BARE = { unit: "ms", series: [{ name: "lighting", durations: [2.7] }] };

test("the description has exactly the daemon's routes", () => {
  const routes = [...read("daemon/http/routes.c").matchAll(/\{"(\w+)", (?:API )?"([^"]+)"/g)];
  assert.deepEqual(
    routes.map(([, method, path]) => `${method} ${path.replace("*", "{id}")}`).sort(),
    [...OPERATIONS].sort(),
  );
});

test("real replies of every route match the description", () =>
  withDaemon(async (daemon) => {
    const api = new Checker(daemon);
    const { id: phone } = await api.call("POST /runs", { body: PHONE, query: "tag=a" });
    const { id: bare } = await api.call("POST /runs", { body: BARE });
    const [cool, ramp, interleaved] = await Promise.all(
      [8, 17, 5].map((number) => postRecorded(daemon, number)),
    );

    const readings = { unit: "s", states: [{ start: 0, thermal: "fair" }] };
    await api.call("POST /runs/{id}/states", { id: phone, body: readings });
    await api.call("PATCH /runs/{id}", { id: phone, body: { notes: "n", pinned: true } });
    for (const id of [phone, bare, ramp, interleaved]) {
      await api.call("GET /runs/{id}", { id });
      await api.call("GET /runs/{id}/head", { id });
      await api.call("GET /runs/{id}/export", { id });
      await api.call("GET /runs/{id}/shaders", { id });
      await api.call("GET /runs/{id}/chart", { id });
      await api.call("GET /runs/{id}/distribution", { id });
      await api.call("GET /runs/{id}/timeline", { id, query: "frame=0" });
      await api.call("GET /runs/{id}/search", { id, query: "q=light" });
    }
    const comparisons = [
      `baseline=${cool}&candidate=${ramp}`,
      `baseline=${phone}&candidate=${phone}`,
      `baseline=${phone}&candidate=${bare}`,
      `baseline=${phone}&candidate=${bare}&force=true`,
      `run=${interleaved}&sequential=true`,
      `run=${interleaved}`,
    ];
    for (const query of comparisons) await api.call("GET /compare", { query });
    for (const query of [comparisons[0], comparisons[2], comparisons.at(-1)]) {
      await api.call("GET /compare/chart", { query });
    }
    await api.call("GET /compare", { query: `baseline=latest&candidate=${cool}` });
    await api.call("GET /select", { query: "selector=pinned" });
    await api.call("POST /check", { body: { runs: [cool], against: "latest" } });
    await api.call("POST /runs", { body: BARE, query: "against=nowhere" });
    await api.call("GET /benchmark");
    await postHistory(daemon, [2, 2, 3, 3], { benchmark: "stepped" });
    await api.call("GET /histories");
    await api.call("GET /history", { query: "benchmark=stepped" });
    for (const method of ["POST", "DELETE"])
      await api.call(`${method} /history/accepted`, { query: `commit=${commitId(2)}` });
    await api.call("POST /batches");
    await api.call("GET /health");
    for (const method of ["POST", "GET", "DELETE"]) await api.call(`${method} /session`);
    await api.call("GET /metrics");
    await api.call("GET /backup");
    await api.call("GET /devices");
    await api.call("GET /runs");
    await api.call("GET /runs", { query: "limit=1" });
    await api.call("DELETE /runs/{id}", { id: bare });

    await api.call("GET /runs/{id}", { id: bare, status: 404 });
    await api.call("POST /runs", { body: "{", status: 400 });
    assert.deepEqual([...api.answered].sort(), [...OPERATIONS].sort());
  }));
