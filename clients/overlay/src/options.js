// The overlay's options, and the three places that they come from.

/** @typedef {import("./recorder/fields.js").Fields} Fields */

/**
 * @typedef {object} Settings what may change while the page runs
 * @property {string} [project]
 * @property {string} [benchmark] the page's path by default; only runs of one benchmark compare
 * @property {string} [machine] a name for this computer, since browsers hide the GPU's model
 * @property {Fields} [fields] given to every run
 * @property {boolean} [panel] whether the panel shows
 * @property {boolean} [probes] whether the probes run during recordings
 * @property {boolean} [eager] whether timings are uploaded as soon as they are read back
 * @property {number} [seconds] how long the panel's buttons record for
 */

/**
 * `url` is the daemon's, and `token` is for one that is shared. `post` carries batches to it in
 * place of fetch, and gives its replies.
 * @typedef {(body: Uint8Array) => Promise<Uint8Array>} Post
 * @typedef {Settings & { url?: string, token?: string, post?: Post }} Options
 */

export const DEFAULT_URL = "http://127.0.0.1:4327";

const SWITCH = new Map([
  ...["", "true", "on", "1"].map((word) => /** @type {const} */ ([word, true])),
  ...["false", "off", "0"].map((word) => /** @type {const} */ ([word, false])),
]);

/** @typedef {{ wants: string, read: (value: unknown) => unknown }} Type `read` gives undefined to refuse */

/** @type {Type} */
const TEXT = { wants: "text", read: (value) => (typeof value === "string" ? value : undefined) };
/** @type {Type} */
const FLAG = { wants: "true or false", read: (value) => SWITCH.get(String(value)) };

/** @type {Record<string, Type>} */
const TYPES = {
  url: { wants: `an address such as ${DEFAULT_URL}`, read: readAddress },
  token: { wants: "a token from `samegear token create`", read: readToken },
  post: { wants: "a function", read: (value) => (typeof value === "function" ? value : undefined) },
  project: TEXT,
  benchmark: TEXT,
  machine: TEXT,
  fields: { wants: 'an object such as {"branch": "main"}', read: readObject },
  panel: FLAG,
  probes: FLAG,
  eager: FLAG,
  seconds: {
    wants: "a number above 0",
    read: (value) => (Number(value) > 0 ? Number(value) : undefined),
  },
};

/** @param {unknown} value */
function readAddress(value) {
  return /^https?:\/\/[^\s?#/]+[^\s?#]*$/.exec(String(value))?.[0].replace(/\/+$/, "");
}

/** @param {unknown} value */
function readToken(value) {
  return typeof value === "string" ? /^[!-~]+$/.exec(value.trim())?.[0] : undefined;
}

/** @param {unknown} value an object, or its JSON */
function readObject(value) {
  try {
    const object = typeof value === "string" ? JSON.parse(value) : value;
    return object && typeof object === "object" && !Array.isArray(object) ? object : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Keeps the valid options, and says what is wrong with each of the others.
 * @param {Record<string, unknown>} given
 * @returns {{ options: Options, problems: string[] }}
 */
export function checkOptions(given) {
  /** @type {Record<string, unknown>} */
  const options = {};
  const problems = [];
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined) continue;
    const type = Object.hasOwn(TYPES, name) ? TYPES[name] : undefined;
    const read = type?.read(value);
    if (read !== undefined) options[name] = read;
    else if (type) problems.push(`The option "${name}" must be ${type.wants}.`);
    else problems.push(`There is no option "${name}". Use ${Object.keys(TYPES).join(", ")}.`);
  }
  return { options, problems };
}

/**
 * The options that the page gives, unchecked. The script's query yields to its data- attributes,
 * and both to `samegearOptions`.
 * @param {string} [address] of the overlay's own file
 * @param {DOMStringMap} [attributes] of its script element
 * @returns {Record<string, unknown>}
 */
export function givenOptions(address, attributes = {}) {
  const { origin = "", pathname = "", search = "" } = address ? new URL(address) : {};
  // A copy that the page serves itself, or has bundled, says nothing of where the daemon is.
  const isFromDaemon = origin !== globalThis.location?.origin && /^\/overlay\.m?js$/.test(pathname);
  const query = new URLSearchParams(search);
  query.delete("token"); // addresses end up in logs
  // Servers and frameworks add parameters and attributes of their own.
  const named = [...query, ...Object.entries(attributes)];
  return {
    url: isFromDaemon ? origin : undefined,
    ...Object.fromEntries(named.filter(([name]) => Object.hasOwn(TYPES, name))),
    ...Reflect.get(globalThis, "samegearOptions"),
  };
}
