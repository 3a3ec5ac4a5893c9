// Why an edit cannot be tried, in a form that an editor can mark.

/** @typedef {{line: number, column: number, length: number, text: string}} Message  from line 1, column 1 */

export class SwapError extends Error {
  name = "SwapError";

  /** @param {string} message @param {Message[]} messages */
  constructor(message, messages = []) {
    super(message);
    this.messages = messages;
  }
}

/** @param {string} shader its name @param {Message[]} messages at least one */
export function errorInSource(shader, messages) {
  const lines = messages.map(({ line, column, text }) => `${shader}:${line}:${column}: ${text}`);
  return new SwapError(lines.join("\n"), messages);
}

/**
 * @param {{name: string, source: string}} shader
 * @param {{name: string, offset: number} | undefined} declaration the one to mark, if any
 * @param {string} text
 */
export function errorAt(shader, declaration, text) {
  const lines = shader.source.slice(0, declaration?.offset ?? 0).split(/\r\n?|\n/);
  const column = lines[lines.length - 1].length + 1;
  const length = declaration?.name.length ?? 0;
  return errorInSource(shader.name, [{ line: lines.length, column, length, text }]);
}

/**
 * Runs `make` in error scopes of our own. They close before the page runs again, so its scopes and
 * its `uncapturederror` see nothing. `error` never rejects.
 * @template T
 * @param {GPUDevice} device
 * @param {() => T} make
 * @returns {{made: T | undefined, error: Promise<string | undefined>}}
 */
export function attempt(device, make) {
  /** @type {GPUErrorFilter[]} */
  const filters = ["validation", "internal", "out-of-memory"];
  for (const filter of filters) device.pushErrorScope(filter);
  let made, thrown;
  try {
    made = make();
  } catch (error) {
    thrown = /** @type {Error} */ (error);
  }
  const scopes = filters.map(() => device.popErrorScope().catch((error) => error));
  const error = Promise.all([thrown, ...scopes]).then((all) => all.find(Boolean)?.message);
  return { made, error };
}
