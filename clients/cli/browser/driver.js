// Runs just before the overlay in each frame and worker of a recorded page. It takes the overlay's
// batches out through a DevTools binding, and lets tab.c watch and steer the recording.
(() => {
  const scope = /** @type {any} */ (globalThis);
  const tell = scope.samegearBinding;
  if (!tell || scope.samegearDriver) return;
  delete scope.samegearBinding;

  const HEADER_BYTES = 32;
  const [TYPE_AT, STATUS_AT, SIZE_AT] = [5, 6, 8];
  const [REPLY, STORED] = [2, 0];

  /** @param {Uint8Array} bytes */
  function base64(bytes) {
    let text = "";
    for (let at = 0; at < bytes.length; at += 8192)
      text += String.fromCharCode(...bytes.subarray(at, at + 8192));
    return btoa(text);
  }

  /**
   * The pipe loses nothing, so each batch counts as stored once it is handed over.
   * @param {Uint8Array} body
   */
  async function post(body) {
    const view = new DataView(body.buffer, body.byteOffset, body.byteLength);
    const replies = [];
    for (let at = 0, size; at < body.length; at += size) {
      size = view.getUint32(at + SIZE_AT, true);
      if (size > HEADER_BYTES) tell(`batch ${base64(body.subarray(at, at + size))}`);
      const reply = body.slice(at, at + HEADER_BYTES);
      reply[TYPE_AT] = REPLY;
      reply[STATUS_AT] = STORED;
      new DataView(reply.buffer).setUint32(SIZE_AT, HEADER_BYTES, true);
      replies.push(...reply);
    }
    return Uint8Array.from(replies);
  }

  let submits = 0;
  function watch() {
    const { requestAdapter } = GPU.prototype;
    GPU.prototype.requestAdapter = async function (
      /** @type {GPURequestAdapterOptions=} */ options,
    ) {
      const adapter = await requestAdapter.call(this, options);
      tell(`adapter ${!adapter ? "none" : adapter.info?.isFallbackAdapter ? "software" : "gpu"}`);
      return adapter;
    };
    const { submit } = GPUQueue.prototype;
    GPUQueue.prototype.submit = function (/** @type {Iterable<GPUCommandBuffer>} */ buffers) {
      if (submits++ === 0) tell("drawing");
      return submit.call(this, buffers);
    };
  }

  /** @type {{stop(): Promise<{stored: boolean, problem?: string}>}} */
  let recording;
  const driver = {
    submits: () => submits,

    /**
     * Gives the Unix time of a mark that shows in a trace, in milliseconds.
     * @param {string} markName
     */
    start(markName) {
      const startTime = performance.now();
      performance.mark(markName, { startTime });
      performance.clearMarks(markName);
      recording = scope.samegear.record({});
      return performance.timeOrigin + startTime;
    },

    async stop() {
      const { stored, problem } = await recording.stop();
      if (!stored) throw new Error(problem);
    },
  };

  Object.defineProperty(scope, "samegearDriver", { value: driver });
  scope.samegearOptions = { panel: false, post };
  if (scope.GPU) watch();
  else if (!isSecureContext && scope === scope.top && location.protocol === "http:")
    tell("insecure");
})();
