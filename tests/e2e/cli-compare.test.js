import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";

import { feed, lockedRun, output, refused, saved } from "../support/cli.js";
import { launch, run, scratch, withDaemon } from "../support/daemon.js";

const before = saved("before.json", lockedRun(2));
const after = saved("after, with a comma.json", lockedRun(2.2));

/** With no usable daemon address, and a check that nothing is left in the temporary folder. */
async function compare(args, input) {
  const env = { TMPDIR: scratch(), SAMEGEAR_URL: "not a url" };
  const result = await run("samegear", ["compare", ...args], { env, input });
  assert.deepEqual(readdirSync(env.TMPDIR), []);
  return result;
}

test("a regression between files exits 1, with the verdict first", async () => {
  const text = await output(compare([before, after]), 1);
  assert.match(text, /^SLOWER: .*lighting/);
  assert.match(text, /^lighting +slower +\+10\.0% .* 2\.00 ms +2\.20 ms .* locked$/m);
  assert.match(text, /^Reasons\n {2}- lighting: /m);
  assert.ok(text.includes(`candidate  ${after}`));
  assert.doesNotMatch(text, /http:| $/m);
});

test("a reason names the track of series that share a name", async () => {
  const files = [2, 3].map((ms) => {
    const file = lockedRun(ms);
    const series = ["one", "two"].map((track) => ({ ...file.series[0], track }));
    return saved("run.json", { ...file, series });
  });
  assert.match(await output(compare(files), 1), /^ {2}- lighting \[one\], lighting \[two\]: /m);
});

test("faster and same exit 0, even under --strict", async () => {
  assert.match(await output(compare(["--strict", after, before])), /^FASTER/);
  const piped = compare(["--strict", before, "-"], JSON.stringify(lockedRun(2)));
  assert.match(await output(piped), /^SAME/);
});

test("an undecided comparison exits 3 only under --strict", async () => {
  const files = [2, 2.1].map((ms) => saved("run.json", lockedRun(ms, { states: [] })));
  assert.match(await output(compare(files)), /^INCONCLUSIVE[^]*\nAdvice\n/);
  await output(compare([...files, "--strict"]), 3);
});

test("incomparable runs exit 2 with the reason, unless forced", async () => {
  const other = saved("other.json", lockedRun(3, { device: { gpu: "Apple M1" } }));
  assert.match(await output(compare([before, other]), 2), /^INCOMPARABLE: .*M3.*M1/);
  assert.match(await output(compare([before, other, "--force"]), 1), /^SLOWER/);
});

test("the threshold is a percentage or a fraction, and never guessed", async () => {
  for (const size of ["15%", "0.15"]) {
    const reply = JSON.parse(await output(compare([before, after, "--threshold", size, "--json"])));
    assert.deepEqual([reply.verdict, reply.threshold, reply.url], ["same", 0.15, undefined]);
  }
  await refused(compare([before, after, "--threshold", "15"]), /write 15% or 0\.15/);
  assert.match((await compare([before, after, "--threshold=0.5"])).stderr, /0\.5 is 50%/);
});

test("one argument compares the arms of an interleaved run", async () => {
  const arms = Array.from({ length: 400 }, (_, i) => [0, 1, 1, 0, 1, 0, 0, 1][i % 8]);
  const durations = arms.map((arm, i) => 2 + 0.2 * arm + 0.004 * Math.sin(i * i));
  const file = saved("ab.json", { unit: "ms", series: [{ name: "blur", durations, arms }] });
  assert.match(await output(compare([file]), 1), /^blur +slower .* interleaved$/m);
  await refused(compare([before]), /before\.json is not interleaved/);
});

test("bad sides are refused by name", async () => {
  await refused(compare([before, "missing.csv"]), /"missing\.csv" is neither a file nor a run/);
  await refused(compare([before, saved("bad.json", "{]")]), /bad\.json: /);
  await refused(compare([`${before},${before}`, after]), /named twice/);
  await refused(compare(["-", "-"]), /stdin can be read only once/);
});

test("a long table puts regressions first, and counts what it leaves out", async () => {
  const [heavy] = lockedRun(5).series;
  const passes = Array.from({ length: 50 }, (_, i) => ({ ...heavy, name: `pass ${i}` }));
  const files = [1, 1.5].map((ms) =>
    saved("run.json", lockedRun(1, { series: [...passes, ...lockedRun(ms).series] })),
  );
  const text = await output(compare(files), 1);
  assert.match(text, /^series .*\nlighting +slower/m);
  assert.match(text, /^Not shown: 11 same/m);
  assert.equal((await output(compare([...files, "-v"]), 1)).match(/^pass \d+ /gm).length, 50);
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`${signal} removes the private daemon's folder`, async () => {
    const env = { TMPDIR: scratch() };
    const command = launch("samegear", ["compare", before, "-"], { env });
    await feed(command);
    assert.equal(readdirSync(env.TMPDIR).length, 1);
    command.child.kill(signal);
    assert.equal((await command.finished).signal, signal);
    assert.deepEqual(readdirSync(env.TMPDIR), []);
  });
}

test("stored runs are named by prefixes and lists, and --json is the API's reply", () =>
  withDaemon(async (daemon) => {
    const ids = [];
    for (const ms of [2, 2.001, 2.2]) ids.push(await daemon.post(lockedRun(ms)));
    const sides = [`${ids[0].slice(0, 8)},${ids[1]}`, ids[2]];
    assert.deepEqual(
      JSON.parse(await output(daemon.cli(["compare", "--json", ...sides]), 1)),
      await daemon.get(`/compare?baseline=${sides[0]}&candidate=${sides[1]}`),
    );
    assert.match(await output(daemon.cli(["compare", ...sides]), 1), /^page +http:.*compare\?/m);
    await refused(daemon.cli(["compare", "--gpu", "M1", ...sides]), /--gpu describes a file/);
  }));

test("a file against a stored run stores nothing, and flags describe only the file", () =>
  withDaemon(async (daemon) => {
    const id = await daemon.post(lockedRun(2, { benchmark: "sponza" }));
    const args = ["compare", id.slice(0, 8), after];
    assert.match(await output(daemon.cli([...args, "--benchmark", "bistro"]), 2), /sponza.*bistro/);
    const text = await output(daemon.cli([...args, "--benchmark", "sponza"]), 1);
    assert.match(text, new RegExp(`^baseline +${id}`, "m"));
    assert.equal((await daemon.get("/runs")).runs.length, 1);
  }));

test("a side's variant is left out where its title already says it", () =>
  withDaemon(async (daemon) => {
    const said = await daemon.post(lockedRun(2, { title: "hot, old", variant: "old" }));
    const unsaid = await daemon.post(lockedRun(2, { title: "newer", variant: "new" }));
    const text = await output(daemon.cli(["compare", said, unsaid]));
    assert.match(text, new RegExp(`^baseline +${said}, hot, old, on `, "m"));
    assert.match(text, new RegExp(`^candidate +${unsaid}, newer, new, on `, "m"));
  }));
