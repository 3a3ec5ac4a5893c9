// The Debian package, the tarball and the formula, unpacked. `make test-install` installs them.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { output } from "../support/cli.js";
import { ROOT, run, scratch } from "../support/daemon.js";
import { filesIn, make, system, use } from "../support/install.js";

const read = (...path) => readFileSync(join(...path), "utf8");
const lines = (text) => text.trim().split("\n");
const made = async (args, options) =>
  lines(await output(make(args, options))).map((path) => join(ROOT, path));

const needsDpkg = { skip: !existsSync("/usr/bin/dpkg-shlibdeps") && "it needs dpkg-dev" };
const needsClone = { skip: !existsSync(join(ROOT, ".git")) && "it needs a git clone" };

test("the Debian package works, names its libraries and enables nothing", needsDpkg, async () => {
  const env = { DEBFULLNAME: "R&D | Tools", DEBEMAIL: "root@localhost" };
  const [deb, root] = [(await made(["deb"], { env })).at(-1), scratch()];
  await output(system("dpkg-deb", ["--raw-extract", deb, root]));
  const files = filesIn(root);
  const pc = files.find((file) => file.endsWith("samegear.pc"));
  await use(join(root, "usr"), {
    PKG_CONFIG_PATH: join(root, dirname(pc)),
    PKG_CONFIG_SYSROOT_DIR: root,
    LD_LIBRARY_PATH: join(root, dirname(pc), ".."),
  });

  const control = read(root, "DEBIAN/control");
  assert.match(control, /^Maintainer: R&D \| Tools <root@localhost>$/m);
  for (const name of ["zmq", "microhttpd", "sqlite3", "curl", "expat", "sodium"]) {
    assert.match(control, new RegExp(`^Depends: .*\\blib${name}\\S* \\(>= `, "m"));
  }
  assert.doesNotMatch(read(root, pc), /rpath/);
  assert.match(read(root, "usr/share/doc/samegear/copyright"), /^uPlot[^]*Permission is hereby/m);
  assert.ok(files.includes("usr/lib/systemd/system/samegear.service"));
  assert.ok(files.includes("usr/share/vulkan/implicit_layer.d/samegear.json"));
  assert.doesNotMatch(files.join("\n"), /^etc\/|\.wants\/|installed-files/m);
  assert.doesNotMatch(read(root, "DEBIAN/postinst"), / (enable|start|restart) /);
  await output(system("md5sum", ["--check", "DEBIAN/md5sums"], { cwd: root }));
});

test("the tarball makes the same pages without npm or a bundler", needsClone, async () => {
  const [tarball, cwd] = [(await made(["dist"])).at(-1), scratch()];
  await output(system("tar", ["-xzf", tarball, "--strip-components", "1"], { cwd }));
  const bare = (...args) =>
    output(run(join(ROOT, "tests/install/without-bundlers.sh"), ["make", ...args], { cwd }));

  await bare("require-packages", "build/assets.c");
  assert.ok(read(cwd, "build/assets.c") === read(ROOT, "build/assets.c"));
  assert.doesNotMatch(await bare("--dry-run", "install"), /npm |esbuild|wasm/);
  assert.match(read(cwd, "prebuilt/vendor/LICENSE.uplot"), /Permission is hereby granted/);
});

test("the formula names a reproducible tarball, and every library", needsClone, async () => {
  const tarball = readFileSync((await made(["dist"])).at(-1));
  const url = "https://example.com/a@b/samegear.tar.gz?x=1&y=2";
  const formula = read((await made(["homebrew", `DIST_URL=${url}`])).at(-1));
  assert.ok(formula.includes(`url "${url}"`));
  assert.ok(formula.includes(`sha256 "${createHash("sha256").update(tarball).digest("hex")}"`));

  const wanted = read(ROOT, "scripts/packages.txt").match(/(?<=^(build|vulkan) +\S+ +)\w\S*/gm);
  const named = formula.match(/(?<=(depends_on|uses_from_macos) ")[^"]+/g);
  assert.deepEqual(named.sort(), wanted.sort());
});
