// Times a request again and again, on a thread that the scenario's own work cannot hold up.
import { once } from "node:events";
import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData as url } from "node:worker_threads";

const waits = [];
let stopped = false;
parentPort.once("message", () => (stopped = true));
parentPort.postMessage("ready");
do {
  const began = performance.now();
  const [response] = await once(get(url, { agent: false }), "response");
  const body = Buffer.concat(await response.toArray());
  if (response.statusCode !== 200) throw new Error(`${url}: ${response.statusCode} ${body}`);
  waits.push(performance.now() - began);
  await sleep(100);
} while (!stopped);
parentPort.postMessage(waits);
