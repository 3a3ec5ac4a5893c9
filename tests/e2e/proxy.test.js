// The nginx block of docs/sharing.md, run in nginx, with real TLS on loopback.
import assert from "node:assert/strict";
import { execFile, spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { startSharedDaemon } from "../support/access.js";
import { lockedRun, output, refused, saved } from "../support/cli.js";
import { ROOT, scratch, until } from "../support/daemon.js";
import { reservePort } from "../support/ports.js";

const NGINX = ["nginx", "/usr/sbin/nginx"].find((name) => !spawnSync(name, ["-v"]).error);
const needsNginx = { skip: !NGINX && "no nginx; make test-servers" };
const HOST = "perf.localhost"; // curl keeps it on loopback, and the daemon needs --allow-host for it
const exec = promisify(execFile);
const folder = scratch();
const [certificate, key] = [join(folder, "samegear.crt"), join(folder, "samegear.key")];

let daemon, nginx, site;

function makeCertificate() {
  const subject = ["-subj", `/CN=${HOST}`, "-addext", `subjectAltName=DNS:${HOST}`];
  const kind = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"];
  return exec("openssl", [
    "req",
    "-x509",
    ...kind,
    ...subject,
    "-keyout",
    key,
    "-out",
    certificate,
  ]);
}

function configuration(port) {
  const block = readFileSync(join(ROOT, "docs/sharing.md"), "utf8")
    .match(/```nginx\n([^`]+)```/)[1]
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace("perf.example.com", HOST)
    .replace("http://127.0.0.1:4327", daemon.url)
    .replaceAll("/etc/ssl", folder);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (name) => `${name}_temp_path ${join(folder, name)};`,
  );
  return `daemon off; master_process off; pid ${join(folder, "pid")}; events {}
    http { access_log off; ${temporary.join(" ")} ${block} }`;
}

/** nginx writes its pid once it listens. */
async function startNginx() {
  const [port, path] = [await reservePort(), join(folder, "nginx.conf")];
  writeFileSync(path, configuration(port));
  nginx = spawn(NGINX, ["-c", path, "-e", "stderr"], { stdio: ["ignore", "ignore", "inherit"] });
  await until(() => existsSync(join(folder, "pid")) || nginx.exitCode !== null);
  site = `https://${HOST}:${port}`;
  assert.equal(nginx.exitCode, null, "nginx did not start");
}

before(async () => {
  if (!NGINX) return;
  daemon = await startSharedDaemon({ args: ["--allow-host", HOST] });
  await makeCertificate();
  await startNginx();
});

after(async () => {
  nginx?.kill();
  await daemon?.stop();
});

async function curl(path, ...args) {
  const always = ["-qsSi", "--noproxy", "*", "--cacert", certificate];
  return (await exec("curl", [...always, ...args, `${site}/api/v1${path}`])).stdout;
}

test(
  "the command line stores a large file over TLS, and gets https links",
  needsNginx,
  async () => {
    const env = { SAMEGEAR_URL: site, CURL_CA_BUNDLE: certificate };
    const padding = [...randomBytes(2 << 20)].map((byte) => " \t\n\r"[byte % 4]).join("");
    const file = saved("run.json", JSON.stringify(lockedRun(2)) + padding);
    const id = (await output(daemon.cli(["import", file], { env }))).trim();
    const shown = JSON.parse(await output(daemon.cli(["show", id, "--json"], { env })));
    assert.equal(shown.url, `${site}/runs/${id}`);

    await refused(daemon.cli(["runs"], { env: { ...env, SAMEGEAR_TOKEN: "" } }), /needs a token/);
    await refused(daemon.cli(["runs"], { env: { ...env, CURL_CA_BUNDLE: "" } }), /certificate/);
  },
);

test(
  "the dashboard's login is secure, and good from its own origin alone",
  needsNginx,
  async () => {
    const [jar, own] = [join(folder, "cookies"), ["-H", `Origin: ${site}`]];
    const token = ["-H", `Authorization: Bearer ${daemon.token}`];
    const login = await curl("/session", "-XPOST", "-c", jar, ...own, ...token);
    assert.match(login, /^Set-Cookie: __Host-samegear\d+=.*; Secure\r$/m);

    const remove = ["-XDELETE", "-b", jar];
    const path = `/runs/${await daemon.post(lockedRun(1))}`;
    assert.match(await curl(path, "-XDELETE", ...own), /^HTTP\S+ 401/);
    assert.match(await curl(path, ...remove, "-H", `Origin: https://${HOST}`), /^HTTP\S+ 403/);
    assert.match(await curl(path, ...remove, ...own), /^HTTP\S+ 204/);
  },
);
