// Requests to the daemon. Browsers hide why a request failed, so the cause is worked out here.

const TIMEOUT_MS = 10_000;
const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/;
const PERMISSIONS = ["loopback-network", "local-network-access"]; // the present name, then the old

/**
 * Carries batches in place of POST /batches, and gives the same replies.
 * @typedef {(body: Uint8Array) => Promise<Uint8Array>} Post
 */

export class DaemonError extends Error {
  /**
   * @param {"away" | "blocked" | "refused"} state
   * @param {string} reason
   * @param {boolean} [final] whether trying again cannot help
   */
  constructor(state, reason, final = false) {
    super(reason);
    this.state = state;
    this.final = final;
  }
}

export class Daemon {
  #forbiddenByPolicy = false;
  #post;
  /** @type {RequestInit} */
  #identity = { credentials: "omit" };

  /** @param {string} url @param {Post} [post] @param {string} [token] */
  constructor(url, post, token) {
    if (token) this.#identity.headers = { Authorization: `Bearer ${token}` };
    this.#post = post;
    this.url = url.replace(/\/+$/, "");
    globalThis.addEventListener?.("securitypolicyviolation", (event) => {
      const applies = event.disposition === "enforce" && event.effectiveDirective === "connect-src";
      if (applies && event.blockedURI.startsWith(this.url)) this.#forbiddenByPolicy = true;
    });
  }

  /**
   * The body of a good answer. Rejects with a DaemonError.
   * @param {string} path under /api/v1
   * @param {RequestInit} [init]
   */
  async request(path, init) {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    let response, body;
    try {
      response = await fetch(`${this.url}/api/v1${path}`, { signal, ...this.#identity, ...init });
      body = await response.arrayBuffer();
    } catch {
      throw await this.#diagnose(signal.aborted);
    }
    if (!response.ok) throw this.#refusal(response.status, body);
    return body;
  }

  /**
   * The replies to some wire messages.
   * @param {Uint8Array<ArrayBuffer>} body
   * @param {RequestInit} [init]
   */
  async post(body, init) {
    if (this.#post) return new Uint8Array(await this.#post(body)).buffer;
    return this.request("/batches", { method: "POST", body, ...init });
  }

  /** @param {number} status @param {ArrayBuffer} body */
  #refusal(status, body) {
    let reason = `${this.url} answered with status ${status}. Check that it is samegeard's address.`;
    try {
      reason = JSON.parse(new TextDecoder().decode(body)).error.message ?? reason;
    } catch {
      // Not the daemon's own error, so the status is all that is known.
    }
    if (status >= 500 || status === 408 || status === 429) return new DaemonError("away", reason);
    // The daemon may yet be restarted with --allow-origin.
    if (status === 401 || status === 403) return new DaemonError("blocked", reason);
    return new DaemonError("refused", reason, true);
  }

  /** @param {boolean} timedOut */
  async #diagnose(timedOut) {
    await new Promise((resolve) => setTimeout(resolve, 50)); // a violation's event comes later
    const { url } = this;
    const certain = this.#forbiddenByPolicy ? policyReason(url) : addressReason(url);
    if (certain) return new DaemonError("blocked", certain, true);
    if (await isLocalNetworkDenied()) return new DaemonError("blocked", deniedReason(url));
    const absent = timedOut
      ? `The daemon at ${url} did not answer within ${TIMEOUT_MS / 1000} s.`
      : `No daemon answers at ${url}. Start samegeard.`;
    return new DaemonError("away", absent + otherSuspects(url));
  }
}

/** @param {string} url */
function policyReason(url) {
  return `The page's Content Security Policy forbids requests to ${url}. Add it to connect-src.`;
}

function isLocalPage() {
  const host = /^https?:\/\/(.*?)(:\d+)?$/.exec(globalThis.origin ?? "")?.[1];
  return !host || LOOPBACK.test(host);
}

/** @param {string} url */
function isMixed(url) {
  return globalThis.origin?.startsWith("https:") && url.startsWith("http:");
}

/** @param {string} url */
function addressReason(url) {
  const host = /^https?:\/\/([^/]+?)(:\d+)?(\/|$)/i.exec(url)?.[1];
  if (!host) return `"${url}" is not a daemon's address. Write it like http://127.0.0.1:4327.`;
  if (!isMixed(url) || LOOPBACK.test(host)) return "";
  return `An https page may not reach ${url} (mixed content). Use a daemon on 127.0.0.1, or https.`;
}

/** An insecure page is always told "denied", even one that has no need of the permission. */
async function isLocalNetworkDenied() {
  if (isLocalPage() || !globalThis.isSecureContext) return false;
  for (const name of PERMISSIONS) {
    try {
      return (await navigator.permissions.query(/** @type {any} */ ({ name }))).state === "denied";
    } catch {
      // This browser has no permission of that name.
    }
  }
  return false;
}

/** @param {string} url */
function deniedReason(url) {
  const remedy = "Allow it in the site's settings.";
  return `The browser denies this page Local Network Access, which ${url} needs. ${remedy}`;
}

/** What a page cannot tell from a daemon that is away. @param {string} url */
function otherSuspects(url) {
  if (isLocalPage()) return "";
  if (!globalThis.isSecureContext)
    return " If it is running, serve the page over https: Local Network Access needs that.";
  const safari = isMixed(url) ? " Safari lets no https page reach it (mixed content)." : "";
  return ` If the browser asks for Local Network Access, allow it.${safari}`;
}
