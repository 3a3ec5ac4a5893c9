// The dashboard's pure functions, which need no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { diffLines } from "../../web/compare/diff.js";
import { change, duration, tick } from "../../web/core/format.js";

test("units suit the size of the number, and the unknown is no zero", () => {
  const times = [null, 0, 999, 999.6, 8420, 99_960, 1_119_000, 45e9].map((ns) => duration(ns));
  assert.deepEqual(times, [
    "–",
    "0 ns",
    "999 ns",
    "1.00 µs",
    "8.42 µs",
    "100 µs",
    "1.12 ms",
    "45.0 s",
  ]);
  assert.deepEqual([null, -0.0004, -0.05, 1.5].map(change), ["–", "0.0%", "−5.0%", "+150%"]);
  assert.equal(tick(1_500_250_000, 250_000, 2e9), "1.50025 s");
});

test("a diff is the shortest, and gives back both texts", () => {
  const text = (letters) => [...letters].join("\n");
  for (const [before, after, edits] of [
    ["abcabba", "cbabac", 5],
    ["", "ab", 2],
    ["aa", "a", 1],
    ["ab", "ab", 0],
  ]) {
    const lines = diffLines(text(before), text(after));
    const without = (sign) =>
      lines.flatMap((line) => (line.sign === sign ? [] : line.text)).join("");
    assert.deepEqual([without("+"), without("-")], [before, after]);
    assert.equal(lines.filter(({ sign }) => sign !== " ").length, edits);
  }
  assert.deepEqual(
    diffLines("a\r\nb\r\n", "a\nb").map(({ sign }) => sign),
    [" ", " "],
  );
});
