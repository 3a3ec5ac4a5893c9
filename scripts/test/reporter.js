// A node:test reporter that writes subunit lines, as cmocka does, so that one reader serves both.
import { inspect } from "node:util";

/** @typedef {Error & {failureType?: string}} Failure */

const NODE_FRAMES = /\n +at .*\bnode:\S+/g;

/**
 * @param {AsyncIterable<import("node:test/reporters").TestEvent>} events
 * @returns {AsyncGenerator<string>}
 */
export default async function* subunit(events) {
  for await (const event of events) {
    switch (event.type) {
      case "test:dequeue":
        yield `test: ${event.data.name}\n`;
        break;
      case "test:pass":
        if (event.data.details.type !== "suite") yield passed(event.data);
        break;
      case "test:fail":
        yield failed(event.data.name, event.data.details.error);
        break;
      case "test:diagnostic":
        // Errors thrown after a test has ended come this way, among totals such as "pass 3".
        if (!/^\w+ [\d.]+$/.test(event.data.message)) yield `${event.data.message}\n`;
        break;
    }
  }
}

/** @param {{name: string, skip?: string | boolean, todo?: string | boolean}} test */
function passed({ name, skip, todo }) {
  const reason = skip ?? todo;
  if (!reason) return `success: ${name}\n`;
  return `skip: ${name}${reason === true ? "" : ` (${reason})`}\n`;
}

/**
 * @param {string} name
 * @param {Failure} error
 */
function failed(name, error) {
  if (error.failureType === "subtestsFailed") return ""; // each of them has been reported
  const cause = error.cause ?? error.message;
  const text = typeof cause === "string" ? cause : inspect(cause, { depth: 6 });
  return `failure: ${name}\n${text.replace(NODE_FRAMES, "")}\n`;
}
