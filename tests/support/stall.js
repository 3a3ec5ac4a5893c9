// HTTP clients that are slow, or stop, at a chosen point of a request.
import { once } from "node:events";
import { connect } from "node:net";

/** A connection that has sent `text`, and reads nothing until it is resumed. */
export async function dial(daemon, text = "") {
  const { hostname, port } = new URL(daemon.url);
  const socket = connect(Number(port), hostname).on("error", () => {});
  await once(socket, "connect");
  socket.write(text);
  return socket;
}

/** A request up to its body. `path` is under /api/v1. */
export function head(daemon, method, path, bodyBytes = 0) {
  const lines = [`${method} /api/v1${path} HTTP/1.1`, `Host: ${new URL(daemon.url).host}`];
  return `${lines.join("\r\n")}\r\nContent-Length: ${bodyBytes}\r\n\r\n`;
}

/** Sends a byte four times a second, so that the connection never counts as idle. */
export function trickle(socket) {
  const timer = setInterval(() => socket.write("x"), 250);
  return socket.on("close", () => clearInterval(timer)).resume();
}
