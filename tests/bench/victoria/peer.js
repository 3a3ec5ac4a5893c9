// VictoriaMetrics with its default settings, on loopback and a scratch folder.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { launch, scratch, until } from "../../support/daemon.js";
import { diskBytes } from "./usage.js";

const PROGRAM = process.env.VICTORIA_METRICS ?? "/usr/bin/victoria-metrics";
const HOST = "127.0.0.1";

/** It cannot say which port it was given for 0. */
async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export class Peer {
  static async start() {
    const [folder, port] = [scratch(), await freePort()];
    const args = [`-httpListenAddr=${HOST}:${port}`, `-storageDataPath=${folder}`];
    const peer = Object.assign(new Peer(), { folder, port }, launch(PROGRAM, args));
    peer.url = `http://${HOST}:${port}`;
    await until(() => {
      if (peer.child.exitCode !== null) throw new Error(`the peer ended: ${peer.output.stderr}`);
      return (
        peer.output.stderr.includes("starting http server") && peer.#get("/health").catch(() => "")
      );
    }, "VictoriaMetrics to start");
    return peer;
  }

  /** @param {string} path */
  async #get(path) {
    const reply = await fetch(this.url + path);
    if (!reply.ok) throw new Error(`${path}: ${reply.status} ${await reply.text()}`);
    return reply.text();
  }

  /** @param {string} name The sum of one of its own metrics, over the parts that hold samples. */
  async #metric(name) {
    const pattern = new RegExp(`^${name}\\{type="storage.*\\} (.*)`, "gm");
    const lines = [...(await this.#get("/metrics")).matchAll(pattern)];
    return lines.reduce((sum, [, value]) => sum + Number(value), 0);
  }

  /**
   * Posts each body in turn on one connection, and like a ZeroMQ client does not wait for a reply
   * before it sends the next. Gives the seconds until the last reply.
   * @param {string[]} bodies
   */
  async postEach(bodies) {
    const head = `POST /api/v1/import HTTP/1.1\r\nHost: ${HOST}\r\nContent-Length: `;
    const last = (/** @type {number} */ i) =>
      i === bodies.length - 1 ? "Connection: close\r\n" : "";
    const requests = bodies.map((body, i) => `${head}${body.length}\r\n${last(i)}\r\n${body}`);
    const bytes = Buffer.from(requests.join(""));
    const beganMs = performance.now();
    const socket = connect(this.port, HOST);
    socket.write(bytes);
    await socket.toArray();
    return (performance.now() - beganMs) / 1000;
  }

  /** Has it write what it holds in memory, and checks that this was everything. @param {number} samples */
  async flush(samples) {
    await this.#get("/internal/force_flush");
    const holdsAll = async () => (await this.#metric("vm_rows")) === samples;
    await until(holdsAll, `VictoriaMetrics to hold ${samples} samples`, 20_000);
  }

  /** The milliseconds until a new sample of a known series can be exported. @param {number} serial */
  async measureWaitMs(serial) {
    const line = { metric: { __name__: "live" }, values: [serial], timestamps: [Date.now()] };
    const beganMs = performance.now();
    await this.postEach([JSON.stringify(line)]);
    const shown = new RegExp(`[[,]${serial}\\],"timestamps"|"values":\\[${serial}\\]`);
    await until(async () => shown.test(await this.#get("/api/v1/export?match[]=live")));
    return performance.now() - beganMs;
  }

  async compact() {
    await this.#get("/internal/force_merge");
    const isOver = () => this.output.stderr.includes("has been successfully finished");
    await until(isOver, "VictoriaMetrics to merge its parts");
  }

  /** Gives the bytes of its samples and its index, without its caches. */
  async stop() {
    this.child.kill("SIGTERM");
    await this.finished;
    return diskBytes(join(this.folder, "data")) + diskBytes(join(this.folder, "indexdb"));
  }
}
