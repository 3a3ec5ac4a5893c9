// A daemon with an access file: who gets in, on every route, and who does not.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { request as httpRequest } from "node:http";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { bearer, startSharedDaemon, tokenCommand } from "../support/access.js";
import { lockedRun, output, refused, saved } from "../support/cli.js";
import { ROOT, run, scratch, until, withDaemon } from "../support/daemon.js";

// From the daemon's own table, so that no route can be left out.
const TABLE = readFileSync(join(ROOT, "daemon/http/routes.c"), "utf8");
const ROUTES = [...TABLE.matchAll(/\{"([A-Z]+)",\s+(API\s+)?"(\/[^"]*)"/g)].map(
  ([, method, api, path]) => ({ method, path: (api ? "/api/v1" : "") + path }),
);
const PAGES = ["/", "/runs", "/runs/*", "/runs/*/timeline", "/compare", "/devices", "/index.html"];
const onlyReads = ({ method, path }) =>
  (method === "GET" && !path.endsWith("/backup")) || /\/(check|session)$/.test(path);
const PAGE = { Origin: "http://localhost:5173" };

let daemon, id, reader, revoked;

before(async () => {
  daemon = await startSharedDaemon({ args: ["--allow-host", "https://Perf.Example.com/"] });
  id = await daemon.post(lockedRun(2), { title: "confidential" });
  reader = await tokenCommand(daemon.access, "create", "reader");
  revoked = await tokenCommand(daemon.access, "create", "former", "--write");
  await tokenCommand(daemon.access, "revoke", "former");
});
after(() => daemon?.stop());

const ask = ({ method = "GET", path }, headers, target = id) =>
  daemon.request(method, daemon.url + path.replaceAll("*", target), { headers });
const statusOf = async (headers, path = "/api/v1/runs") => (await ask({ path }, headers)).status;

async function logIn(token, headers) {
  const reply = await daemon.request("POST", "/session", {
    headers: { ...bearer(token), ...headers },
  });
  const [whole] = reply.headers["set-cookie"];
  return { whole, cookie: { Cookie: whole.split(";")[0] } };
}

test("no route and no page lets a stranger in", async () => {
  assert.equal(ROUTES.length, TABLE.match(/\{"[A-Z]+",/g).length - 1, "all rows but the pages'");
  const hash = readFileSync(daemon.access, "utf8").match(/owner \S+ (\w+)/)[1];
  const { cookie } = await logIn(daemon.token);
  const strangers = {
    nothing: {},
    "an empty token": bearer(""),
    "a revoked token": bearer(revoked),
    "part of a token": bearer(daemon.token.slice(0, -1)),
    "the stored hash": bearer(hash),
    "a session as a token": bearer(cookie.Cookie.split("=")[1]),
    "a token as a session": { Cookie: cookie.Cookie.replace(/=.*/, `=${daemon.token}`) },
    "a proxy's word": { "X-Forwarded-For": "127.0.0.1", "X-Forwarded-Proto": "https" },
  };
  const others = [...PAGES, "/nowhere", "/api/v1/nowhere", `/api/v1/runs?token=${daemon.token}`];
  const heads = [{ method: "HEAD", path: "/api/v1/runs/*" }];
  for (const [who, headers] of Object.entries(strangers)) {
    for (const route of [...ROUTES, ...heads, ...others.map((path) => ({ path }))]) {
      const reply = await ask(route, headers);
      assert.equal(reply.status, 401, `${route.method} ${route.path} with ${who}`);
      assert.match(reply.headers["www-authenticate"], /^Bearer /);
      assert.doesNotMatch(reply.text, /confidential|lighting|tcp:|samegear_/);
    }
  }
  assert.equal((await daemon.get(`/runs/${id}`)).title, "confidential");
});

test("a reader may use every route that reads, and no other", async () => {
  for (const route of [...ROUTES, ...PAGES.map((path) => ({ method: "GET", path }))]) {
    const { status, json } = await ask(route, bearer(reader));
    const name = `${route.method} ${route.path}: ${status}`;
    if (onlyReads(route)) assert.ok(status < 401 || status === 404, name);
    else assert.deepEqual([status, json?.error.code], [403, "read_only"], name);
  }
});

test("a writer may use every route", async () => {
  for (const route of ROUTES) {
    const { status } = await ask(route, bearer(daemon.token), "0123456789abcdef");
    assert.ok(status < 401 || status === 404, `${route.method} ${route.path}: ${status}`);
  }
});

test("a stranger's upload is refused before it is sent", async () => {
  const headers = { "Content-Length": 1 << 30 };
  const request = httpRequest(`${daemon.url}/api/v1/runs`, { method: "POST", headers });
  request.on("error", () => {}).flushHeaders();
  assert.equal((await once(request, "response"))[0].statusCode, 401);
  request.destroy();
});

test("a session has its token's rights, and ends with a logout or with the token", async () => {
  const token = await tokenCommand(daemon.access, "create", "guest");
  const [first, second] = [await logIn(token), await logIn(token)];
  assert.match(first.whole, /; HttpOnly; SameSite=Lax$/);
  assert.ok(!first.whole.includes(token));
  const session = (method, headers) => daemon.request(method, "/session", { headers });
  assert.deepEqual((await session("GET", first.cookie)).json, { name: "guest", write: false });
  assert.equal((await ask({ method: "DELETE", path: "/api/v1/runs/*" }, first.cookie)).status, 403);
  assert.equal((await session("POST", first.cookie)).status, 400, "it cannot renew itself");

  await session("DELETE", first.cookie);
  assert.deepEqual([await statusOf(first.cookie), await statusOf(second.cookie)], [401, 200]);
  await tokenCommand(daemon.access, "revoke", "guest");
  await tokenCommand(daemon.access, "create", "guest", "--write");
  assert.deepEqual([await statusOf(second.cookie), await statusOf(bearer(token))], [401, 401]);
});

test("another page gets nothing from the dashboard's cookie, and needs a token", async () => {
  const { cookie } = await logIn(daemon.token);
  const batches = { method: "POST", path: "/api/v1/batches" };
  const refusal = await ask(batches, { ...PAGE, ...cookie });
  assert.match(refusal.json.error.message, /`token` option/);
  assert.equal(refusal.headers["access-control-allow-origin"], PAGE.Origin);
  assert.equal((await ask(batches, { ...PAGE, ...bearer(daemon.token) })).status, 200);
  const removal = { method: "DELETE", path: "/api/v1/runs/*" };
  assert.equal((await ask(removal, { ...PAGE, ...cookie })).json.error.code, "forbidden_origin");
  assert.equal(await statusOf(PAGE, "/overlay.js"), 200);
});

test("it answers to addresses and to allowed names, and links as it was reached", async () => {
  const linkFor = async (Host, more) => {
    const path = "/api/v1/compare?baseline=*&candidate=*";
    const { json } = await ask({ path }, { ...bearer(reader), Host, ...more });
    return json.error?.code ?? new URL(json.url).origin;
  };
  const secure = { "X-Forwarded-Proto": "https", Origin: "https://perf.example.com" };
  assert.equal(await linkFor("perf.example.com:443", secure), "https://perf.example.com");
  assert.equal(await linkFor("PERF.example.com:8080"), "http://perf.example.com:8080");
  assert.equal(await linkFor("[2001:db8::1]:4327"), "http://[2001:db8::1]:4327");
  for (const host of ["example.com", "perf.example.com.test", "perf.example.com:1@a.test", "*"])
    assert.equal(await linkFor(host), "forbidden_host", host);
  const plainPage = { ...secure, Origin: "http://perf.example.com" };
  assert.equal(await linkFor("perf.example.com", plainPage), "forbidden_origin");
});

test("a damaged, missing or emptied file lets nobody in, until it is back", async () => {
  const { cookie } = await logIn(daemon.token);
  const statuses = () => Promise.all([{}, bearer(daemon.token), cookie].map((h) => statusOf(h)));
  const [good, kept] = [readFileSync(daemon.access, "utf8"), `${daemon.access}.kept`];
  renameSync(daemon.access, kept);
  assert.deepEqual(await statuses(), [401, 503, 503]);
  writeFileSync(daemon.access, "");
  assert.deepEqual(await statuses(), [401, 401, 401]);
  writeFileSync(daemon.access, `${good}write half\n`);
  assert.deepEqual(await statuses(), [401, 503, 503]);
  await until(() => /letting nobody in: .*team\.access: line \d/.test(daemon.output.stderr));
  renameSync(kept, daemon.access);
  assert.deepEqual(await statuses(), [401, 200, 200]);
});

test("the command line sends SAMEGEAR_TOKEN, and says what is wrong with it", async () => {
  const as = (SAMEGEAR_TOKEN, ...args) => daemon.cli(args, { env: { SAMEGEAR_TOKEN } });
  assert.match(await output(as(` ${reader}\r\n`, "runs")), /confidential/);
  await refused(as("", "runs"), /needs a token; set SAMEGEAR_TOKEN/);
  await refused(as(revoked, "runs"), /mistyped, or has been revoked/);
  await refused(as("a\nb", "runs"), /SAMEGEAR_TOKEN: that is not a token/);
  await refused(as(reader, "delete", id), /the token reader may only read/);
  const file = saved("run.json", lockedRun(3));
  await refused(as(reader, "import", file), /may only read/);
  const added = (await output(as(daemon.token, "import", file))).trim();
  assert.equal((await daemon.get(`/runs/${added}`)).series[0].count, 400);
});

test("a secret that is pasted in the wrong place is not quoted", async () => {
  const env = { SAMEGEAR_KEY_FILE: reader };
  await refused(daemon.cli(["key", "public"], { env }), /FILE: samegear_\.{3}: cannot read it/);
  await refused(daemon.cli(["show", `gearkey_${"7e".repeat(32)}`]), /"gearkey_\.{3}" is not/);
  await refused(daemon.cli(["show", `samegear_${id}`]), new RegExp(`"samegear_${id}" is not`));
});

test("a recorded program is not given the token", async () => {
  const env = { SAMEGEAR_ENDPOINT: `file:${join(scratch(), "run.gear")}` };
  const script = 'echo "token=${SAMEGEAR_TOKEN-none}"';
  const { stdout, stderr } = await daemon.cli(["record", "--", "sh", "-c", script], { env });
  assert.match(stdout + stderr, /token=none/);
});

test("no token is written to a file or a log", () => {
  const files = [daemon.access, daemon.db].flatMap((path) =>
    readdirSync(dirname(path)).map((name) => readFileSync(join(dirname(path), name))),
  );
  for (const token of [daemon.token, reader, revoked])
    for (const text of [...files, daemon.output.stderr, daemon.output.stdout])
      assert.ok(!text.includes(token.slice(-64)));
});

test("tokens are listed without their secrets, and mistakes are explained", async () => {
  const env = { SAMEGEAR_ACCESS: daemon.access };
  const token = (...args) => run("samegear", ["token", ...args], { env });
  assert.match(await output(token("list")), /^owner +write .*\nreader +read /m);
  const [owner] = JSON.parse(await output(token("list", "--json"))).tokens;
  assert.deepEqual(Object.keys(owner), ["name", "write", "created_at"]);
  await refused(token("create", "owner"), /already a token named owner/);
  await refused(token("revoke", "nobody"), /no token has that name/);
  await refused(token("create"), /token create NAME/);
  await refused(run("samegear", ["token", "list"]), /--access FILE or SAMEGEAR_ACCESS/);
});

test("it will not start shared without tokens", async () => {
  const start = (...args) => {
    const own = ["--db", join(scratch(), "a.db"), "--http=127.0.0.1:0", "--zmq=tcp://127.0.0.1:*"];
    return run("samegeard", [...own, "--until-stdin-closes", ...args]);
  };
  await refused(start("--allow-host", "perf.example.com"), /add --access FILE/);
  await refused(start("--access", join(scratch(), "absent")), /no access file/);
  await refused(start("--access", saved("empty", "")), /has no token/);
  await refused(start("--access", daemon.access, "--allow-host", "*"), /not the name of one host/);
});

test("a daemon without a login refuses to be behind a proxy", () =>
  withDaemon(async (open) => {
    const signs = ["For", "Host", "Proto"].map((word) => `X-Forwarded-${word}`);
    for (const name of [...signs, "Forwarded", "X-Real-IP"]) {
      const { status, json } = await open.request("GET", "/runs", { headers: { [name]: "x" } });
      assert.equal(status, 403, name);
      assert.match(json.error.message, /--access FILE/);
    }
  }));
