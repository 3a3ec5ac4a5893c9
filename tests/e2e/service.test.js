// The service files, and `samegear service`. Its PATH holds only a stand-in for systemctl or
// launchctl, so no test can reach a real service manager.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { tokenCommand } from "../support/access.js";
import { lockedRun, output, refused } from "../support/cli.js";
import { BUILD, Daemon, launch, ROOT, run, scratch, until } from "../support/daemon.js";
import { reserveAddress } from "../support/ports.js";
import { analyze, NEEDS_SYSTEMD, verify } from "../support/service.js";

const DAEMON = join(fs.realpathSync(BUILD), "samegeard");
const PYTHON = execFileSync("python3", ["-c", "import sys; print(sys.executable)"])
  .toString()
  .trim();
const read = (...path) => fs.readFileSync(join(...path), "utf8");

class User {
  home = fs.realpathSync(scratch());
  state = scratch();
  bin = scratch();
  units = join(this.home, ".config/systemd/user");
  env = { HOME: this.home, PATH: this.bin, XDG_CONFIG_HOME: "", STATE: this.state, PYTHON };

  constructor(manager) {
    if (manager) fs.symlinkSync(join(ROOT, `tests/support/${manager}.sh`), join(this.bin, manager));
  }

  service(args, env = {}) {
    return run("samegear", ["service", ...args], { cwd: this.home, env: { ...this.env, ...env } });
  }

  async status(exitStatus) {
    return JSON.parse(await output(this.service(["status", "--json"]), exitStatus));
  }

  /** What the manager was told to do since the last call. */
  orders() {
    const lines = read(this.state, "orders").trim().split("\n");
    fs.rmSync(join(this.state, "orders"));
    return lines;
  }
}

/** The titles of the runs that a daemon finds when this user starts it with no --db. */
async function titlesByHand(env) {
  const addresses = ["--http", "127.0.0.1:0", "--zmq", "tcp://127.0.0.1:*"];
  const daemon = await ready(launch("samegeard", addresses, { env }));
  const { runs } = await daemon.get("/runs");
  await daemon.stop();
  return runs.map(({ title }) => title);
}

async function ready(started) {
  const [url] = await until(() => started.output.stdout.match(/http:\S+/));
  return Object.assign(new Daemon(), started, { url });
}

function packagedUnits(scope) {
  const folder = scratch();
  const files = ["samegear.service", "samegear.socket"].map((name) => join(folder, name));
  const template = read(ROOT, "systemd", scope, "samegear.service.in");
  fs.writeFileSync(files[0], template.replaceAll("@BINDIR@", BUILD));
  fs.copyFileSync(join(ROOT, "systemd/samegear.socket"), files[1]);
  return files;
}

for (const scope of ["user", "system"]) {
  test(`systemd accepts the ${scope} units without a word`, NEEDS_SYSTEMD, () => {
    assert.deepEqual(verify(scope, packagedUnits(scope)), { status: 0, text: "" });
  });
}

test("the system unit's exposure is 2.0 or less", NEEDS_SYSTEMD, () => {
  const [unit] = packagedUnits("system");
  const { status, text } = analyze(["security", "--offline=true", "--threshold=20", unit]);
  assert.match(text, /Overall exposure level for samegear.service: ([01]\.\d|2\.0)/);
  assert.equal(status, 0, text);
});

const AS_ROOT = { skip: process.getuid() !== 0 && "only root can give a file away" };

test("an access file that root makes in a service's folder is the service's", AS_ROOT, async () => {
  const access = join(scratch(), "access");
  fs.chownSync(join(access, ".."), 61234, 61234);
  await tokenCommand(access, "create", "ci");
  const { uid, mode } = fs.statSync(access);
  assert.deepEqual([uid, mode & 0o777], [61234, 0o600]);
});

test("a user unit is installed, started and removed, and its runs stay", async () => {
  const user = new User("systemctl");
  const env = { HOME: user.home, XDG_DATA_HOME: join(user.home, "data") };
  const both = "samegear.socket samegear.service";
  assert.equal((await user.status(2)).state, "not_installed");
  assert.match(await output(user.service(["install"], env)), /is running[^]*process +4242/);
  assert.deepEqual(user.orders(), [
    "daemon-reload",
    ...["stop", "reset-failed", "enable --quiet", "start"].map((verb) => `${verb} ${both}`),
  ]);
  assert.equal(read(user.units, "samegear.socket"), read(ROOT, "systemd/samegear.socket"));

  // The manager has none of this shell's variables.
  const [command] = read(user.units, "samegear.service").match(/(?<=^ExecStart=).*/m);
  const [program, ...args] = command.match(/"[^"]*"/g).map((word) => JSON.parse(word));
  const daemon = await ready(
    launch(program, [...args, "--http", "127.0.0.1:0", "--zmq", "tcp://127.0.0.1:*"]),
  );
  await daemon.post(lockedRun(1), { title: "from the service" });
  await daemon.stop();

  assert.match(await output(user.service(["uninstall"])), /Removed the service/);
  assert.deepEqual(user.orders(), [
    `disable --quiet --now ${both}`,
    `reset-failed ${both}`,
    "daemon-reload",
  ]);
  assert.deepEqual(fs.readdirSync(user.units), []);
  assert.match(await output(user.service(["uninstall"])), /nothing was removed/);
  assert.deepEqual(await titlesByHand(env), ["from the service"]);
});

test("systemd reads odd paths and addresses as they were typed", NEEDS_SYSTEMD, async () => {
  const user = new User("systemctl");
  const flags = ["--db", 'my "100%h" $runs\\é.db', "--http", "localhost:4400", "--zmq", "ipc://%z"];
  await output(user.service(["install", ...flags, "--", "--client-timeout", "30"]));
  const files = fs.readdirSync(user.units).map((name) => join(user.units, name));
  const { status, text } = verify("user", files, { SYSTEMD_LOG_LEVEL: "debug" });
  assert.equal(status, 0, text);
  // The dump quotes as a shell does. "$$" becomes "$" only when the command runs.
  const db = String.raw`"${user.home}/my \"100%h\" \$\$runs\\é.db"`;
  assert.equal(text.match(/Command Line: (.*)/)[1], `${DAEMON} --db ${db} --client-timeout 30`);
  assert.deepEqual(text.match(/(?<=ListenStream: ).*/g), ["127.0.0.1:4400", `${user.home}/%z`]);
});

test("the service runs the link on PATH, which outlasts an upgrade", async () => {
  const user = new User("systemctl");
  fs.symlinkSync(DAEMON, join(user.bin, "samegeard"));
  await output(user.service(["install"]));
  assert.ok(read(user.units, "samegear.service").includes(`ExecStart="${user.bin}/samegeard" `));
});

test("a service that does not start leaves what was there before", async () => {
  const user = new User("systemctl");
  const failing = () => user.service(["install", "--db", "refused.db"]);
  await refused(failing(), /did not start \(systemctl: Job for .* failed\.\).*journalctl/);
  assert.deepEqual(fs.readdirSync(user.units), []);

  await output(user.service(["install"]));
  const unit = read(user.units, "samegear.service");
  await refused(failing(), /did not start/);
  assert.deepEqual(fs.readdirSync(user.units).sort(), ["samegear.service", "samegear.socket"]);
  assert.equal(read(user.units, "samegear.service"), unit);
  assert.equal((await user.status(0)).state, "running");
});

test("status tells each state of the units", async () => {
  const user = new User("systemctl");
  await output(user.service(["install"]));
  for (const [service, socket, state, exitStatus] of [
    ["inactive", "active", "waiting", 0],
    ["activating", "active", "starting", 0],
    ["failed", "active", "failed", 2],
    ["inactive", "failed", "failed", 2],
    ["inactive", "inactive", "stopped", 2],
  ]) {
    fs.writeFileSync(join(user.state, "samegear.service"), `ActiveState=${service}\n`);
    fs.writeFileSync(join(user.state, "samegear.socket"), `ActiveState=${socket}\n`);
    assert.equal((await user.status(exitStatus)).state, state);
  }
});

test("a wrong command is refused before anything is written", async () => {
  const user = new User("systemctl");
  for (const [args, reason] of [
    [["restart"], /use `samegear service install`/],
    [["status", "--db", "a.db"], /--db goes with `samegear service install`/],
    [["install", "--http", "127.0.0.1:0"], /--http .* needs a numeric address and a fixed port/],
    [["install", "--zmq", "tcp://build-box:4328"], /--zmq .* needs a numeric address/],
    [["install", "--db", "a\nb"], /no control characters/],
    [["install", "--", "--db=a.db"], /put --db before the `--`/],
    [["install", "--", "--until-stdin-closes"], /would end the service at once/],
    [["install", "--", "--colour"], /unknown option --colour/],
    [["install", "--", ...Array(101).fill("x")], /at most 100 words/],
  ]) {
    await refused(user.service(args), reason);
  }
  await refused(user.service(["install"], { NO_BUS: "1" }), /connect to bus.*without sudo/);
  await refused(new User().service(["install"]), /neither systemctl nor launchctl/);
  assert.deepEqual(fs.readdirSync(user.home), []);
});

test("a LaunchAgent runs the daemon on the user's own database", async (t) => {
  const user = new User("launchctl");
  t.after(() => user.service(["uninstall"]));
  const http = await reserveAddress();
  const flags = ["--http", http, "--zmq", "ipc://<a&b>"];
  await output(user.service(["install", ...flags]));
  const { file, state, log } = await user.status(0);
  assert.deepEqual(
    [file, state],
    [`${user.home}/Library/LaunchAgents/local.samegear.plist`, "running"],
  );

  const toJson =
    "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))";
  const agent = JSON.parse(execFileSync(PYTHON, ["-c", toJson, file]));
  assert.deepEqual(
    [agent.Label, agent.KeepAlive, agent.StandardErrorPath, agent.ProgramArguments[0]],
    ["local.samegear", { SuccessfulExit: false }, log, DAEMON],
  );
  const daemon = Object.assign(new Daemon(), { url: `http://${http}` });
  assert.equal((await daemon.get("/health")).zmq, `ipc://${user.home}/<a&b>`);
  await daemon.post(lockedRun(1), { title: "from the agent" });

  await refused(
    user.service(["install", ...flags, "--access", "missing"]),
    /the service did not start: .*there is no access file/,
  );
  assert.equal((await daemon.get("/runs")).runs.length, 1, "the earlier agent is back");

  await output(user.service(["uninstall"]));
  assert.equal((await user.status(2)).state, "not_installed");
  assert.deepEqual(fs.readdirSync(join(file, "..")), []);
  assert.deepEqual(await titlesByHand({ HOME: user.home }), ["from the agent"]);
});
