// Starts the real programs for a test, on free ports and a scratch database.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { request as httpRequest } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The folder of the programs under test: build/, or a sanitized build inside it. */
export const BUILD = resolve(ROOT, process.env.SAMEGEAR_BUILD ?? "build");

// Our own checkout is not what the tests measure, and a daemon that they stop stays away.
const ALONE = { SAMEGEAR_NO_GIT: "1", SAMEGEAR_RETRIES: "0" };

// The usual limits are a few seconds, and a busy machine can stall a process for that long.
const PATIENT_CLIENT = { SAMEGEAR_CLOSE_TIMEOUT_MS: "60000" };
const PATIENT_DAEMON = ["--client-timeout", "600"];

const scratchRoot = mkdtempSync(join(tmpdir(), "samegear-test-"));
const running = new Set();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
  rmSync(scratchRoot, { recursive: true, force: true });
});

/** A new folder, which is removed when the test file ends. */
export function scratch() {
  return mkdtempSync(join(scratchRoot, "t"));
}

/** Starts one of our programs, shielded from the user's own samegear settings and data. */
export function launch(program, args = [], { env = {}, cwd } = {}) {
  const inherited = Object.entries(process.env).filter(([key]) => !key.startsWith("SAMEGEAR_"));
  const child = spawn(resolve(BUILD, program), args, {
    cwd,
    env: {
      ...Object.fromEntries(inherited),
      HOME: scratchRoot,
      XDG_DATA_HOME: "",
      ...ALONE,
      ...PATIENT_CLIENT,
      ...env,
    },
  });
  running.add(child);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  }
  child.stdin.on("error", () => {}); // a program may refuse its input before reading all of it
  const finished = once(child, "close").then(([status, signal]) => {
    running.delete(child);
    return { status, signal, ...output };
  });
  return { child, output, finished };
}

/** Runs one of our programs to its end. Gives {status, signal, stdout, stderr}. */
export function run(program, args, options = {}) {
  const { child, finished } = launch(program, args, options);
  child.stdin.end(options.input);
  return finished;
}

/** Calls `probe` until it gives something truthy, and returns that. */
export async function until(probe, what = String(probe), timeoutMs = 60_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(20)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`timed out waiting for ${what}`);
}

export class Daemon {
  /** Pass an earlier daemon's `db` to restart it. To keep its addresses too, see ports.js. */
  static async start({
    db = join(scratch(), "runs.db"),
    zmq,
    http,
    args = [],
    token,
    program = "samegeard",
    ...place
  } = {}) {
    const addresses = ["--http", http ?? "127.0.0.1:0", "--zmq", zmq ?? "tcp://127.0.0.1:*"];
    const daemon = new Daemon();
    Object.assign(
      daemon,
      { db, token },
      launch(program, ["--db", db, ...addresses, ...PATIENT_DAEMON, ...args], place),
    );
    const line = await Promise.race([
      once(createInterface(daemon.child.stdout), "line").then(([text]) => text),
      daemon.finished.then(() => null),
    ]);
    if (!line) throw new Error(`samegeard did not start: ${daemon.output.stderr}`);
    daemon.url = line.match(/http:\/\/[^\s/]+/)[0];
    daemon.zmq = (await daemon.get("/health")).zmq;
    return daemon;
  }

  /** Any request. `path` is under /api/v1 unless it is a whole URL. Gives {status, headers, bytes, text, json}. */
  async request(method, path, { body, headers = {} } = {}) {
    const url = path.startsWith("http") ? path : `${this.url}/api/v1${path}`;
    const raw = body === undefined || typeof body === "string" || Buffer.isBuffer(body);
    const request = httpRequest(url, { method, headers, agent: false });
    request.end(raw ? body : JSON.stringify(body));
    const [response] = await once(request, "response");
    const bytes = Buffer.concat(await response.toArray());
    const text = bytes.toString();
    const isJson = text && response.headers["content-type"]?.startsWith("application/json");
    const json = isJson ? JSON.parse(text) : undefined;
    return { status: response.statusCode, headers: response.headers, bytes, text, json };
  }

  async #expect(status, method, path, body) {
    const headers = this.token ? { Authorization: `Bearer ${this.token}` } : {};
    const reply = await this.request(method, path, { body, headers });
    if (reply.status !== status)
      throw new Error(`${method} ${path}: ${reply.status} ${reply.text}`);
    return reply.json;
  }

  /** The JSON of a GET that must succeed. */
  get(path) {
    return this.#expect(200, "GET", path);
  }

  /** Stores a run file (an object, text or bytes), and gives its id. */
  async post(file, query = {}) {
    return (await this.#expect(201, "POST", `/runs?${new URLSearchParams(query)}`, file)).id;
  }

  /** Runs the command line against this daemon. */
  cli(args, options = {}) {
    const env = { SAMEGEAR_URL: this.url, SAMEGEAR_TOKEN: this.token, ...options.env };
    return run("samegear", args, { ...options, env });
  }

  /** SIGTERM, which must end it cleanly. Under a sanitizer that includes having leaked nothing. */
  async stop() {
    this.child.kill("SIGTERM");
    const { status, signal, stderr } = await this.finished;
    if (status !== 0) throw new Error(`samegeard ended with ${status ?? signal}: ${stderr}`);
  }

  async kill() {
    this.child.kill("SIGKILL");
    await this.finished;
  }
}

/** Runs `body` with a daemon of its own, and stops it afterwards. */
export async function withDaemon(body, options) {
  const daemon = await Daemon.start(options);
  try {
    return await body(daemon);
  } finally {
    await daemon.stop();
  }
}
