// What passes draw to, in words that hold from run to run; and the size of the page's canvas.

/** A canvas that has not been drawn to for this long is no longer the page's main one. */
const STALE_FRAMES = 60;
const SMALLEST_FRACTION = 64;

/**
 * @typedef {object} View
 * @property {GPUTexture} texture
 * @property {number} level
 * @property {string} words empty until a pass draws to it
 */

/**
 * Nothing for the canvas's own size, else a fraction of it, so that names outlast a resize.
 * @param {number} width
 * @param {number} height
 * @param {{width: number, height: number} | undefined} canvas
 */
function sizeInWords(width, height, canvas) {
  for (let part = 1; canvas && part <= SMALLEST_FRACTION; part *= 2) {
    const error = Math.max(
      Math.abs(canvas.width / part - width),
      Math.abs(canvas.height / part - height),
    );
    if (error < 1) return part === 1 ? "" : ` 1/${part}`;
  }
  return ` ${width}x${height}`;
}

export class Targets {
  /** @type {WeakMap<GPUTextureView | GPUTexture, View>} */
  #views = new WeakMap();
  /** @type {HTMLCanvasElement | OffscreenCanvas | undefined} */
  #canvas;
  #drawn = { frame: 0, width: 0, height: 0 };
  #hook;

  /** @param {import("./hook.js").Hook} hook */
  constructor(hook) {
    this.#hook = hook;
  }

  watch() {
    const hook = this.#hook;
    const contexts = globalThis.GPUCanvasContext?.prototype;
    hook.observe(contexts, "configure", (context) => (this.#canvas ??= context.canvas));
    hook.observe(contexts, "getCurrentTexture", (context, texture) => {
      this.#views.set(texture, { texture, level: 0, words: "canvas" });
      this.#noteCanvas(context.canvas, texture);
    });
    hook.observe(GPUTexture.prototype, "createView", (texture, view, descriptor) => {
      const level = descriptor?.baseMipLevel ?? 0;
      this.#views.set(view, level ? { texture, level, words: "" } : this.#whole(texture));
    });
  }

  /**
   * What a pass draws to. Nothing for a compute pass.
   * @param {Partial<GPURenderPassDescriptor>} descriptor
   */
  viewsOf({ colorAttachments, depthStencilAttachment }) {
    const views = [];
    // Any other iterable might be used up by a look at it.
    for (const colour of Array.isArray(colorAttachments) ? colorAttachments : [])
      if (colour) views.push(this.#viewOf(colour.resolveTarget ?? colour.view));
    if (depthStencilAttachment) views.push(this.#viewOf(depthStencilAttachment.view));
    return views;
  }

  /**
   * Such as `rgba16float 1/2 + depth24plus 1/2`.
   * @param {(View | undefined)[]} views
   */
  describe(views) {
    let words = "";
    for (const view of views) {
      const own = view ? (view.words ||= this.#inWords(view)) : "texture";
      words = words ? `${words} + ${own}` : own;
    }
    return words;
  }

  /** @param {GPUTextureView | GPUTexture} attachment */
  #viewOf(attachment) {
    const view =
      attachment instanceof GPUTexture ? this.#whole(attachment) : this.#views.get(attachment);
    // Best before the canvas is resized. But some engines show it only after their first passes.
    if (view && this.#canvas) view.words ||= this.#inWords(view);
    return view;
  }

  /** @param {GPUTexture} texture */
  #whole(texture) {
    let view = this.#views.get(texture);
    if (!view) this.#views.set(texture, (view = { texture, level: 0, words: "" }));
    return view;
  }

  /** @param {View} view */
  #inWords({ texture, level }) {
    if (texture.label) return level ? `${texture.label} mip ${level}` : texture.label;
    const [width, height] = [texture.width, texture.height].map((size) =>
      Math.max(size >> level, 1),
    );
    return texture.format + sizeInWords(width, height, this.#canvas);
  }

  /**
   * The run's resolution is that of the largest canvas in use.
   * @param {HTMLCanvasElement | OffscreenCanvas} canvas
   * @param {GPUTexture} texture
   */
  #noteCanvas(canvas, { width, height }) {
    const { recorder, frames } = this.#hook;
    const drawn = this.#drawn;
    const isLarger = width * height > drawn.width * drawn.height;
    if (canvas !== this.#canvas && !isLarger && frames.index - drawn.frame < STALE_FRAMES) return;
    this.#canvas = canvas;
    if (width !== drawn.width || height !== drawn.height) {
      recorder.set("condition.resolution", `${width}x${height}`);
      if (recorder.recording && drawn.frame < frames.index && drawn.width)
        recorder.warn(
          "The canvas changed size while it was recorded. The run names its last size.",
        );
      drawn.width = width;
      drawn.height = height;
    }
    drawn.frame = frames.index;
  }
}
