// `samegear record` with the Metal hook, and an unmodified app on the mock of Metal.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { output, saved } from "../support/cli.js";
import { Daemon, launch, until } from "../support/daemon.js";
import { clocksOf, intelSysfs, onlyLinux, rivalOnNvidia } from "../support/machine.js";
import { APP, HOOK, ON_MOCK, SHADERS } from "../support/metal.js";

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon?.stop());

const stored = (stdout) => daemon.get(`/runs/${stdout.trimEnd().split("\n").at(-1)}`);
const game = (flags, frames, shaders = SHADERS) => [
  "record",
  "--hook",
  HOOK,
  ...flags,
  "--",
  APP,
  "game",
  frames,
  shaders,
];

test(
  "an app is recorded as it is, and another GPU's clock is not taken for its own",
  ON_MOCK,
  async () => {
    const env = { SAMEGEAR_SYSFS: intelSysfs(1100) };
    const run = await stored(await output(daemon.cli(game(["--no-probes"], "50"), { env })));
    const blur = run.series.find(({ name }) => name === "blur");
    assert.deepEqual(
      [run.status, run.title, blur.count, blur.median_ns],
      ["complete", "app", 50, 1e6],
    );
    assert.ok(!run.series.some(({ kind }) => kind === "probe"));
    assert.match(run.warnings.join(), /no clock is recorded, since no sampler reads "Apple/);
  },
);

test("each save of a swapped shader gets a verdict, or its compile error", ON_MOCK, async () => {
  const source = readFileSync(SHADERS, "utf8");
  const file = saved("game.metal", source);
  const flags = ["--swap", file, "--tag", "tuning", "--locked", "medium", "--sampler", "card0"];
  const env = { SAMEGEAR_URL: daemon.url, SAMEGEAR_SYSFS: intelSysfs(1100) };
  const { child, output: seen, finished } = launch("samegear", game(flags, "0", file), { env });
  const save = (text, pattern) => {
    writeFileSync(file, text);
    return until(() => seen.stderr.match(pattern), `${pattern}`);
  };
  await until(async () => (await daemon.get("/runs?tag=tuning")).runs[0]?.samples > 0);

  const [, id] = await save(
    source.replace("3000us", "1500us"),
    /Edit 1 .* run (\w+)[^]*FASTER: [^]*is settled/,
  );
  await save(`#error \x1b[2Joops\n${source}`, /was not swapped:\n[^]*\\x1b\[2Joops/);
  await save(source.replace("3000us", "6000us"), /Edit 2 [^]*SLOWER: [^]*is settled/);
  child.kill("SIGINT");
  const { signal, stdout } = await finished;
  assert.deepEqual([signal, (await stored(stdout)).status], ["SIGINT", "complete"]);
  const { runs } = await daemon.get("/runs?tag=tuning");
  assert.deepEqual(
    runs.map(({ status }) => status),
    Array(3).fill("complete"),
  );
  assert.equal(runs.find((run) => run.id === id).state, "medium, locked");
  assert.deepEqual(await clocksOf(daemon, id), [1100]);
});

test(
  "a swap beside another program is marked, and still judged",
  { skip: ON_MOCK.skip || onlyLinux.skip },
  async () => {
    const source = readFileSync(SHADERS, "utf8");
    const file = saved("game.metal", source);
    const flags = ["--swap", file, "--tag", "shared", "--sampler", "nvml:0"];
    const env = { SAMEGEAR_URL: daemon.url, ...rivalOnNvidia() };
    const { child, output: seen, finished } = launch("samegear", game(flags, "0", file), { env });
    await until(async () => (await daemon.get("/runs?tag=shared")).runs[0]?.samples > 0);
    writeFileSync(file, source.replace("3000us", "1500us"));
    const [, id] = await until(() => seen.stderr.match(/Edit 1 .* run (\w+)[^]*is settled/));
    child.kill("SIGINT");
    await finished;
    const { runs } = await daemon.get("/runs?tag=shared");
    assert.deepEqual(
      runs.map(({ conditions }) => conditions.shared_gpu),
      ["yes", "yes"],
    );
    assert.equal((await daemon.get(`/compare?run=${id}`)).verdict, "faster");
  },
);
