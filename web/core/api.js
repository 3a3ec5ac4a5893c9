// The daemon's HTTP API.
import { address } from "./address.js";

/** @import { Parameters } from "./address.js" */

export const DAEMON_LOST = "samegear:daemon-lost";
export const LOGIN_NEEDED = "samegear:login-needed";

/**
 * The replies that were asked for before the page's code had loaded, by address.
 * @type {Map<string, Promise<Response>>}
 */
const early = new Map();

/** A refusal, in the daemon's words. Status 0 means that it did not answer. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Tells the shell that the daemon is gone, and gives the error to throw. */
export function daemonLost() {
  dispatchEvent(new Event(DAEMON_LOST));
  return new ApiError(0, "the daemon is not answering");
}

/**
 * @param {string} path
 * @param {Parameters} [query]
 */
export function apiAddress(path, query) {
  return address(`/api/v1${path}`, query);
}

/**
 * @param {string} url
 * @param {RequestInit} options
 */
async function request(url, options) {
  let response, text;
  const begun = early.get(url);
  early.delete(url);
  try {
    response = await (begun ?? fetch(url, options));
    text = await response.text();
    options.signal?.throwIfAborted();
  } catch (error) {
    throw options.signal?.aborted ? error : daemonLost();
  }
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  const body = isJson ? JSON.parse(text) : text;
  if (response.ok) return body;
  if (response.status === 401) dispatchEvent(new Event(LOGIN_NEEDED));
  throw new ApiError(response.status, body.error?.message ?? `the reply was ${response.status}`);
}

/**
 * @param {string} path
 * @param {Parameters} [query]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export function get(path, query, signal) {
  return request(apiAddress(path, query), { signal });
}

/**
 * Begins a request that the next `get` of the same thing takes over, faults included.
 * @param {string} path
 * @param {Parameters} [query]
 */
export function askEarly(path, query) {
  const url = apiAddress(path, query);
  const reply = fetch(url);
  reply.catch(() => {});
  early.set(url, reply);
}

/** An early reply that its page never took would be out of date on a later visit. */
export function forgetEarly() {
  early.clear();
}

/**
 * @param {string} id
 * @param {object} changes
 */
export function editRun(id, changes) {
  return request(apiAddress(`/runs/${id}`), { method: "PATCH", body: JSON.stringify(changes) });
}

/** @param {string} id */
export function deleteRun(id) {
  return request(apiAddress(`/runs/${id}`), { method: "DELETE" });
}

/**
 * @param {Parameters} step its history, commit and series; and a note
 * @param {boolean} accepted
 */
export function markStep(step, accepted) {
  return request(apiAddress("/history/accepted", step), { method: accepted ? "POST" : "DELETE" });
}

/**
 * @param {File} file
 * @param {Parameters} settings
 * @returns {Promise<{ id: string, warnings: string[] }>}
 */
export function postRun(file, settings) {
  const url = apiAddress("/runs", { name: file.name, ...settings });
  return request(url, { method: "POST", body: file });
}

/** @param {string} token */
export function logIn(token) {
  const headers = { Authorization: `Bearer ${token}` };
  return request(apiAddress("/session"), { method: "POST", headers });
}

export function logOut() {
  return request(apiAddress("/session"), { method: "DELETE" });
}
