// What the overlay says bounds a frame, and how it reads its options. Neither needs a browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { boundOf } from "../../clients/overlay/src/bound.js";
import { checkOptions, givenOptions } from "../../clients/overlay/src/options.js";

function bound(given) {
  const ms = { budget: 16.7, gpu: 1, script: 1, upload: 0, compile: 0, stall: 0, ...given };
  const costs = Object.entries(ms).map(([name, value]) => [`${name}Ns`, value && value * 1e6]);
  return boundOf(Object.fromEntries(costs));
}

for (const [situation, ms, cause] of [
  ["frames on time with room to spare", { frame: 16.7, gpu: 6 }, "display"],
  ["frames on time that the GPU fills", { frame: 16.7, gpu: 15 }, "gpu"],
  ["passes that just miss the refresh", { frame: 33.3, gpu: 18 }, "gpu"],
  ["a long callback", { frame: 33.3, script: 30, upload: 2 }, "javascript"],
  ["a callback that is mostly uploads", { frame: 33.3, script: 30, upload: 25 }, "uploads"],
  ["a burst of uploads now and then", { frame: 22, script: 7, upload: 6 }, "uploads"],
  ["late frames after quick compile calls", { frame: 30, compile: 0.1, stall: 12 }, "compiling"],
  ["late frames with little work", { frame: 33.3, gpu: 4 }, "unknown"],
  ["passes over budget in frames that are far longer", { frame: 200, gpu: 20 }, "unknown"],
  ["late frames without timestamps", { frame: 33.3, gpu: null }, "unknown"],
]) {
  test(`the bound of ${situation} is ${cause}`, () => assert.equal(bound(ms).by, cause));
}

test("without timestamps, an unknown bound says that it may be the GPU", () => {
  assert.match(bound({ frame: 33.3, gpu: null }).text, /GPU, which cannot be timed/);
});

test("attributes win over the query, and the script's origin is the daemon", () => {
  const address = "http://127.0.0.1:9/overlay.js?project=a&probes=off&v=7";
  const given = givenOptions(address, { project: "b", fields: '{"branch": "main"}', nscript: "x" });
  assert.deepEqual(checkOptions(given), {
    options: { url: "http://127.0.0.1:9", project: "b", probes: false, fields: { branch: "main" } },
    problems: [],
  });
});

test("a bundled copy is not taken for the daemon", () => {
  assert.equal(givenOptions("http://localhost:5173/assets/index.js").url, undefined);
});

test("each bad option is named, and the good ones hold", () => {
  const { options, problems } = checkOptions({
    panel: "maybe",
    url: "4327",
    pannel: 1,
    seconds: "2",
  });
  assert.deepEqual(options, { seconds: 2 });
  assert.match(
    problems.join("\n"),
    /"panel" must be true or false.*\n.*"url".*\n.*no option "pannel"/,
  );
});
