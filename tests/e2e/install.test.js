// `make install` and `make uninstall`.
import assert from "node:assert/strict";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";

import { lockedRun, output, refused, saved } from "../support/cli.js";
import { ROOT, run, scratch } from "../support/daemon.js";
import { commandNames, filesIn, flagsInHelp, make, use } from "../support/install.js";

const prefix = join(scratch(), "my tools");
const read = (...path) => readFileSync(join(...path), "utf8");

before(async () => {
  const mask = process.umask(0o077);
  const installing = make(["install", "PREFIX=~/my tools"], { env: { HOME: join(prefix, "..") } });
  process.umask(mask);
  await output(installing);
});

test("an installation imports, compares, serves its pages and can be linked against", () =>
  use(prefix, { PKG_CONFIG_PATH: join(prefix, "lib/pkgconfig") }));

test("everyone can read it, whatever the umask, and no template is left unfilled", () => {
  for (const file of filesIn(prefix)) {
    assert.equal(statSync(join(prefix, file)).mode & 0o666, 0o644, file);
    if (/\.(pc|service|1)$/.test(file)) assert.doesNotMatch(read(prefix, file), /@[A-Z]+@/, file);
  }
  assert.equal(statSync(join(prefix, "libexec/samegear")).mode & 0o777, 0o755);
});

test("each command has a man page with all its flags, and so has the daemon", async () => {
  const commands = (await commandNames()).map((name) => ["samegear", name]);
  for (const words of [["samegear"], ["samegeard"], ...commands]) {
    const page = read(prefix, "share/man/man1", `${words.join("-")}.1`).replaceAll("\\-", "-");
    const listed = page.match(/(?<=^\.TP\n(\\fB-\w\\fR, )?\\fB)--[a-z-]+/gm);
    assert.deepEqual(listed.sort(), await flagsInHelp(...words));
  }
  const page = read(prefix, "share/man/man1/samegeard.1");
  assert.match(page, /^\\fB\\-\\-zmq\\fR \\fIENDPOINT\\fR\nwhere .* one, and ipc:.* socket$/m);
});

test("DESTDIR stays out of the files, and the programs work moved and through a link", async () => {
  const [stage, elsewhere] = [scratch(), scratch()];
  await output(make(["install", `DESTDIR=${stage}`, "PREFIX=/opt/a b", "LIBDIR=/opt/lib64"]));
  assert.match(read(stage, "opt/lib64/pkgconfig/samegear.pc"), /^prefix=\/opt\/a\\ b$/m);
  if (process.platform === "linux") {
    const unit = read(stage, "opt/a b/lib/systemd/user/samegear.service");
    assert.match(unit, /^ExecStart=\/opt\/a\\x20b\/bin\/samegeard\b/m);
  }
  for (const file of filesIn(stage)) assert.ok(!read(stage, file).includes(stage), file);

  renameSync(join(stage, "opt/a b"), join(elsewhere, "moved"));
  symlinkSync("moved/bin/samegear", join(elsewhere, "link"));
  const files = [saved("a.json", lockedRun(2)), saved("b.json", lockedRun(1))];
  assert.match(await output(run(join(elsewhere, "link"), ["compare", ...files])), /faster/);
});

test("a folder that cannot work is refused before anything is written", async () => {
  const stage = scratch();
  await refused(make(["install", `DESTDIR=${stage}/`, "PREFIX=here"]), /give an absolute path/);
  await refused(make(["install", `DESTDIR=${stage}`, "PREFIX=/50%"]), /cannot hold/);
  await refused(make(["uninstall", `DESTDIR=${stage}`]), /has put nothing in .*\/usr\/local/);
  assert.deepEqual(filesIn(stage), []);
});

test("an upgrade removes what only the older version had", async () => {
  const old = join(prefix, "share/man/man1/samegear-gone.1");
  writeFileSync(old, "");
  appendFileSync(join(prefix, "libexec/samegear/installed-files"), `${old}\n`);
  const expected = filesIn(prefix).filter((file) => join(prefix, file) !== old);
  await output(make(["install", `PREFIX=${prefix}/`]));
  assert.deepEqual(filesIn(prefix), expected);
});

test("after make, installing needs no npm on the PATH, as under sudo", async () => {
  const args = ["make", "SANITIZE=", "install", `PREFIX=${prefix}`];
  await output(run(join(ROOT, "tests/install/without-bundlers.sh"), args, { cwd: ROOT }));
});

test("uninstalling needs no build, and spares other files and a database", async () => {
  // Under ~/.local this is the database's folder, which the daemon makes private.
  assert.ok(!existsSync(join(prefix, "share/samegear")));
  mkdirSync(join(prefix, "share/samegear"));
  const others = ["bin/other", "share/samegear/samegear.db"];
  for (const file of others) writeFileSync(join(prefix, file), "");
  const unbuilt = scratch();
  mkdirSync(join(unbuilt, "build"));
  for (const name of ["Makefile", "mk", "packaging", "common", "web"]) {
    symlinkSync(join(ROOT, name), join(unbuilt, name));
  }
  await output(make(["uninstall", `PREFIX=${prefix}`], { cwd: unbuilt }));
  assert.deepEqual(filesIn(prefix), others);
  assert.ok(!existsSync(join(prefix, "share/doc/samegear")));
});
