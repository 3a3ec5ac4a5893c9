// `samegear record -- PROGRAM`, with programs that report through the library, or not at all.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { output, refused, saved } from "../support/cli.js";
import { BUILD, Daemon, launch, run, scratch, until } from "../support/daemon.js";
import { clocksOf, intelSysfs, onlyLinux, rivalOnNvidia } from "../support/machine.js";
import { ownPlace, reserveAddress } from "../support/ports.js";

const RECORDER = [join(BUILD, "tests/programs/recorder"), "blur", "0"];
const FRAMES = "record 100\nclose\n";
const shell = (script) => ["sh", "-c", script, "sh", ...RECORDER];
const lastLine = (text) => text.trimEnd().split("\n").at(-1);

let daemon;
before(async () => (daemon = await Daemon.start()));
after(() => daemon?.stop());

const words = (flags, program) => ["record", "--hook", "none", ...flags, "--", ...program];
const record = (flags, program, options) => daemon.cli(words(flags, program), options);
const runCount = async () => (await daemon.get("/runs?limit=100")).runs.length;
const stored = (stdout) => daemon.get(`/runs/${lastLine(stdout)}`);

/** Starts the recorder, and returns once it has stored 100 samples. */
async function recording(flags = [], program = RECORDER, env = {}) {
  const started = launch("samegear", words(flags, program), {
    env: { SAMEGEAR_URL: daemon.url, ...env },
  });
  started.child.stdin.write("record 100\nflush 60000\n");
  await until(() => started.output.stdout.includes('"stored":100'));
  return started;
}

test("a program's timings become a run with the user's fields, whose id is printed last", async () => {
  const flags = [
    "--variant",
    "baseline",
    "--tag",
    "t",
    "--condition",
    "size=8",
    "--locked",
    "medium",
  ];
  const env = { TMPDIR: scratch() };
  const stdout = await output(record(flags, RECORDER, { input: FRAMES, env }));
  assert.ok(stdout.startsWith(`"${lastLine(stdout)}"\n`), "the program joined that run");
  const { status, samples, title, variant, tags, conditions, states } = await stored(stdout);
  assert.deepEqual(
    [status, samples, title, variant, tags, conditions],
    ["complete", 100, "recorder", "baseline", ["t"], { size: "8" }],
  );
  assert.match(states[0].label, /^medium, locked/);
  assert.deepEqual(readdirSync(env.TMPDIR), []);
});

test("with --id-file, stdout is the program's alone, and its exit status passes through", async () => {
  const file = join(scratch(), "id");
  const program = shell('"$@" >/dev/null; printf "no line break"; exit 7');
  const stdout = await output(record(["--id-file", file], program, { input: FRAMES }), 7);
  assert.equal(stdout, "no line break");
  assert.equal((await stored(readFileSync(file, "utf8"))).samples, 100);
});

test("arguments reach the program as they are, with no shell", async () => {
  const given = ["$HOME; *", "--json", "", "a b"];
  const { stdout } = await record([], ["printf", "[%s]", ...given]);
  assert.equal(stdout, given.map((word) => `[${word}]`).join(""));
});

test(
  "the program keeps the user's descriptors and ignored signals, and gets none of ours",
  onlyLinux,
  async () => {
    const report = "cat <&7; ls /proc/$$/fd; grep SigIgn /proc/$$/status";
    const script = 'trap "" HUP; exec 7<"$0"; exec "$@"';
    const through = (...prefix) =>
      run("/bin/sh", ["-c", script, saved("in", "seven\n"), ...prefix, "sh", "-c", report], {
        env: { SAMEGEAR_URL: daemon.url },
      });
    const [alone, recorded] = await Promise.all([
      through(),
      through(join(BUILD, "samegear"), "record", "--"),
    ]);
    // glibc's posix_spawn leaves its own two real-time signals ignored.
    const ordinary = ({ stdout }) => stdout.replace(/SigIgn:\s+\w{9}/, "SigIgn: ");
    assert.match(ordinary(alone), /^seven\n[^]*1\n$/);
    assert.equal(ordinary(recorded), ordinary(alone));
  },
);

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  test(`${signal} ends the program, completes the run, and then ends record`, async () => {
    const { child, finished } = await recording();
    child.kill(signal);
    const result = await finished;
    const { status, samples } = await stored(result.stdout);
    assert.deepEqual([result.signal, status, samples], [signal, "complete", 100]);
  });
}

test("a program that is killed leaves an interrupted run at once", async () => {
  const started = await recording([], shell('echo $$ >&2; exec "$@"'));
  process.kill(parseInt(await until(() => started.output.stderr)), "SIGKILL");
  const { signal, stdout } = await started.finished;
  assert.deepEqual([signal, (await stored(stdout)).status], ["SIGKILL", "interrupted"]);
});

test("--seconds ends the program, by force if need be, which is no failure", async () => {
  await refused(record(["--seconds", "0.1"], ["sleep", "600"]), /nothing was recorded/);

  // The limit is an alarm, which is set off here once the programs have stored their samples.
  const programs = [RECORDER, shell('trap "" TERM; exec "$@"')];
  const started = await Promise.all(programs.map((one) => recording(["--seconds", "600"], one)));
  for (const { child } of started) child.kill("SIGALRM");
  for (const { finished } of started) {
    const { status, stdout } = await finished;
    assert.deepEqual([status, (await stored(stdout)).status], [0, "complete"]);
  }
});

test("a program that reports nothing leaves no run, and the user is told why", async () => {
  const count = await runCount();
  await refused(record([], ["true"]), /nothing was recorded: .*hook never connected/);
  await refused(record([], ["no-such-program"]), /cannot start no-such-program: No such file/);
  assert.equal((await record([], shell("exit 9"))).status, 9);
  assert.equal(await runCount(), count);
});

test(
  "the hook is added to the user's own libraries, and is told what to do",
  onlyLinux,
  async () => {
    const [hook, shader] = [saved("hook.so", ""), saved("a.metal", "")];
    const flags = ["--hook", hook, "--no-probes", "--swap", "a.metal", "--commit", "9fceb02"];
    const program = shell('echo "$LD_PRELOAD $SAMEGEAR_PROBES $SAMEGEAR_SWAP $SAMEGEAR_COMMIT"');
    const options = { cwd: join(shader, ".."), env: { LD_PRELOAD: "/theirs.so" } };
    const { stdout, stderr } = await record(flags, program, options);
    assert.match(stderr, /the hook never connected.*LD_PRELOAD does not reach/);
    assert.equal(stdout, `/theirs.so:${hook} 0 ${shader} 9fceb02\n`);
  },
);

test("a compile error is printed line by line, and stays text", async () => {
  const line = "error a.metal:3: \x1b[2Jno\\n    ^\\\\";
  const env = { LINE: line };
  const { stderr } = await record([], shell('printf "%s\\n" "$LINE" >>"$SAMEGEAR_REPORT"'), {
    env,
  });
  assert.ok(stderr.includes("  a.metal:3: \\x1b[2Jno\n      ^\\\n"), stderr);
});

test("a mistake is refused before the program starts", async () => {
  const mark = join(scratch(), "started");
  const gone = `http://${await reserveAddress()}`;
  const mistakes = [
    [["--url", gone], /no daemon answers.*file:run.gear/],
    [["--locked", "high"], /--locked: .*medium/],
    [["--swap", "missing.metal"], /--swap is "missing.metal": No such file/],
    [["--swap", saved("a.metal", "")], /--swap needs a hook/],
    [["--hook", saved("a:b", "")], /its path holds ":"/],
    [["--sampler", "card9"], /card9/],
    [["--id-file", "/no/such/folder"], /cannot write \/no\/such\/folder/],
    [["--trace"], /--trace is only for recording a --page/],
    [["--page", "a.html"], /either --page or a program/],
  ];
  for (const [flags, reason] of mistakes) await refused(record(flags, ["touch", mark]), reason);
  await refused(daemon.cli(["record", "touch", "-m", mark]), /put -- before a program/);
  assert.ok(!existsSync(mark));
});

test("SAMEGEAR_ENDPOINT=file: needs no daemon, and an empty run leaves the file as it was", async () => {
  const cwd = scratch();
  const env = { SAMEGEAR_ENDPOINT: "file:run.gear", SAMEGEAR_URL: "not an address" };
  const file = join(cwd, "run.gear");
  await refused(record([], ["true"], { cwd, env }), /nothing was recorded/);
  assert.ok(!existsSync(file));

  const program = shell('cd / && exec "$@"');
  const started = await recording(["--tag", "t"], program, {
    ...env,
    SAMEGEAR_ENDPOINT: `file:${file}`,
  });
  started.child.kill("SIGINT");
  assert.match((await started.finished).stderr, /samegear import .*run.gear/);
  const bytes = readFileSync(file);
  await refused(record([], ["true"], { cwd, env }), /nothing was recorded/);
  assert.deepEqual(readFileSync(file), bytes);
  const { status, samples, tags } = await stored(await output(daemon.cli(["import", file])));
  assert.deepEqual([status, samples, tags], ["complete", 100, ["t"]]);
});

test("a daemon that goes away costs the program nothing", async () => {
  const own = await Daemon.start(await ownPlace());
  const { child, finished } = await recording([], RECORDER, { SAMEGEAR_URL: own.url });
  await own.kill();
  child.stdin.end("record 5\n");
  const { status, stdout, stderr } = await finished;
  assert.match(stdout, /"recorded":105/);
  assert.match(stderr, /run \w{16} may be incomplete/);
  assert.equal(status, 2);
});

test(
  "the GPU's clock is read beside any program, unless that is turned off",
  onlyLinux,
  async () => {
    const clocks = async (...flags) => {
      const env = { SAMEGEAR_SYSFS: intelSysfs(1100) };
      const id = lastLine(await output(record(flags, RECORDER, { input: FRAMES, env })));
      return clocksOf(daemon, id);
    };
    assert.deepEqual(await clocks(), [1100]);
    assert.deepEqual(await clocks("--sampler", "none"), []);
  },
);

test("a run that names no GPU takes the sampler's name for it", onlyLinux, async () => {
  const options = { input: FRAMES, env: { SAMEGEAR_SYSFS: intelSysfs(1100) } };
  const gpuOf = async (program) =>
    (await stored(await output(record([], program, options)))).device.gpu;
  assert.match(await gpuOf(RECORDER), /Intel/);
  assert.equal(await gpuOf(shell('SAMEGEAR_GPU="Intel Own" "$@"')), "Intel Own");
});

test("another program on the GPU is named, unless the user knows better", onlyLinux, async () => {
  const options = { env: rivalOnNvidia(), input: FRAMES };
  const program = shell('sleep 0.1; exec "$@"');
  const { stdout, stderr } = await record([], program, options);
  const shared = await stored(stdout);
  assert.deepEqual(shared.conditions, { shared_gpu: "yes" });
  assert.match(shared.warnings.join(), new RegExp(`% of the GPU's time.*pid ${process.pid}`));
  assert.match(stderr, /other\s+programs\s+had/);

  const declared = await stored(
    await output(record(["--condition", "shared_gpu=no"], program, options)),
  );
  assert.deepEqual([declared.conditions, declared.warnings], [{ shared_gpu: "no" }, []]);
});
