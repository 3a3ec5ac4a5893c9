// What the tests of the chart routes share.
import assert from "node:assert/strict";

export const MS = 1_000_000;

export const range = (count, value = (index) => index) =>
  Array.from({ length: count }, (_, index) => value(index));

export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Stores a run file whose times are in nanoseconds. Gives its id, and its series' ids by name. */
export async function postSeries(daemon, series, more = {}) {
  const id = await daemon.post({ unit: "ns", series, ...more });
  const run = await daemon.get(`/runs/${id}`);
  return { id, ids: Object.fromEntries(run.series.map((one) => [one.name, one.id])) };
}

export async function assertRefused(daemon, path, status, message) {
  const reply = await daemon.request("GET", path);
  assert.equal(reply.status, status, `${path}: ${reply.text}`);
  assert.match(reply.json.error.message, message);
}

/** The JSON of a reply that must fit in 1 MB. */
export async function getSmall(daemon, path) {
  const { status, text, json } = await daemon.request("GET", path);
  assert.equal(status, 200, text);
  assert.ok(Buffer.byteLength(text) <= 1_000_000, `${path} has ${Buffer.byteLength(text)} bytes`);
  return json;
}
