// The page as it would be with some shaders edited. Twins are built when the page first uses their
// pipeline, so one that it makes later is covered, and one that it has dropped costs nothing.
import { Twin } from "./twin.js";
import { Wgsl } from "./wgsl.js";

/** @import { Edit } from "./edit.js" */
/** @import { Ledger, Pipeline } from "./ledger.js" */
/** @import { Native } from "./native.js" */

/**
 * @typedef {object} Page
 * @property {Native} native
 * @property {Ledger} ledger
 * @property {{ofModule(module: GPUShaderModule): {name: string, source: string} | undefined}} shaders
 */

const STAGES = ["vertex", "fragment", "compute"];

export class Edition {
  /** @type {Error | undefined} why a twin could not be built, or could not draw */
  error;
  /** How many twins and rehearsals the browser is still working on. */
  pending = 0;
  /** When the latest of those was done. */
  idleSinceMs = -Infinity;
  /** @type {WeakMap<Pipeline, Twin | null>} */
  #twins = new WeakMap();
  /** @type {WeakMap<object, Wgsl>} */
  #originals = new WeakMap();
  #page;

  /** @param {Page} page @param {Edit[]} edits oldest first; none gives the page as it is */
  constructor(page, edits = []) {
    this.#page = page;
    this.native = page.native;
    this.ledger = page.ledger;
    this.edits = edits;
  }

  /** The edit that errors are laid on. */
  get latest() {
    return this.edits[this.edits.length - 1];
  }

  /** @param {string | undefined} name */
  editOf(name) {
    return this.edits.find((edit) => edit.name === name);
  }

  /** @param {Edit} edit */
  with(edit) {
    return new Edition(this.#page, [...this.edits.filter(({ name }) => name !== edit.name), edit]);
  }

  /**
   * Null where no edit touches the pipeline.
   * @param {Pipeline} pipeline
   */
  twinOf(pipeline) {
    let twin = this.#twins.get(pipeline);
    if (twin !== undefined) return twin;
    const record = this.ledger.pipelines.get(pipeline);
    if (!record) return null;
    const shaders = STAGES.map((key) =>
      this.#page.shaders.ofModule(record.descriptor[key]?.module),
    );
    const isEdited = shaders.some((shader) => this.editOf(shader?.name));
    twin = isEdited ? new Twin(this, record, this.#stagesOf(record.descriptor)) : null;
    this.#twins.set(pipeline, twin);
    return twin;
  }

  /**
   * Counts `work` as pending, and keeps its error.
   * @param {Promise<unknown>} work
   */
  track(work) {
    this.pending++;
    work
      .catch((error) => (this.error ??= error))
      .finally(() => {
        this.pending--;
        this.idleSinceMs = performance.now();
      });
  }

  /** @param {any} descriptor */
  #stagesOf(descriptor) {
    return STAGES.filter((key) => descriptor[key]).map((key) => {
      const { module, entryPoint } = descriptor[key];
      const shader = this.#page.shaders.ofModule(module);
      const original = this.#originals.get(module) ?? new Wgsl(shader?.source ?? "");
      this.#originals.set(module, original);
      return { key, entryPoint, original, edit: this.editOf(shader?.name) };
    });
  }
}
