// Ports that stay ours while nothing listens on them, though other test files run alongside.
import { once } from "node:events";
import { connect, createServer } from "node:net";

/**
 * A port of 127.0.0.1, until the test file ends. An open connection keeps the system from giving it
 * to anyone who asks for port 0, while a server that names it can still listen there.
 */
export async function reservePort() {
  const server = createServer((socket) => socket.unref()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  const client = connect(port, "127.0.0.1");
  await Promise.all([once(server, "connection"), once(client, "connect")]);
  client.unref();
  server.close();
  return port;
}

/** The same, as HOST:PORT. */
export const reserveAddress = async () => `127.0.0.1:${await reservePort()}`;

/** Options of Daemon.start, for a daemon that will be missed or started again. */
export async function ownPlace() {
  return { http: await reserveAddress(), zmq: `tcp://${await reserveAddress()}` };
}
