// Steers the page's passes and bundles to the twins of one arm.
//
// Each draw does the same work in both arms: it finds the pipeline and groups of every edition, and
// binds those of one. So what we add to the frame cancels, on the CPU and on the GPU.
import { patch } from "../hook/patch.js";
import { attempt } from "./errors.js";
import { copyOffsets } from "./ledger.js";

/** @import { BundleRecord, Ledger, Pipeline } from "./ledger.js" */
/** @import { Methods, Native } from "./native.js" */
/** @import { Bound } from "./rehearsal.js" */
/** @import { Show } from "./show.js" */
/** @import { Twin } from "./twin.js" */

const DRAWS = /^(draw|multiDraw|dispatch)/;

/** Follows the state of one pass or bundle encoder, and corrects it before each draw. */
class Steering {
  /** @type {Pipeline | undefined} the page's, if an edit touches it */
  #pipeline;
  /** @type {Pipeline | undefined} the one really set */
  #set;
  /** @type {(Bound | undefined)[]} */
  #groups = [];
  /** @type {boolean[]} where the group really set may not be the page's */
  #replaced = [];
  #changed = false;
  #methods;
  #encoder;
  /** Told of each draw with the arm's pipeline, and with null where the page's had to do. */
  onDraw = (/** @type {Twin | null} */ twin) =>
    twin ? this.show.noteDraw(twin, this.arm) : this.show.spoil();

  /** @param {Show} show @param {number} arm @param {Methods} methods @param {object} encoder */
  constructor(show, arm, methods, encoder) {
    this.show = show;
    this.arm = arm;
    this.#methods = methods;
    this.#encoder = encoder;
  }

  /**
   * Returns the pipeline to set in its place.
   * @param {Pipeline} pipeline
   */
  setPipeline(pipeline) {
    this.#changed = true;
    this.#pipeline = this.show.last.twinOf(pipeline) ? pipeline : undefined;
    this.#set = this.#pipeline && this.show.editions[this.arm].twinOf(pipeline)?.pipeline;
    return (this.#set ??= pipeline);
  }

  /**
   * Takes the arguments of a call that has been made.
   * @param {any[]} args
   */
  setBindGroup(args) {
    const [index, group] = args;
    this.#changed = true;
    this.#groups[index] = group ? { group, offsets: copyOffsets(args) } : undefined;
    this.#replaced[index] = false;
  }

  /** Running bundles clears a pass's state. */
  clear() {
    this.#pipeline = undefined;
    this.#groups.length = this.#replaced.length = 0;
  }

  beforeDraw() {
    if (!this.#changed) return;
    this.#changed = false;
    const pipeline = this.#pipeline;
    if (!pipeline) return this.#restoreGroups();
    const { editions, last } = this.show;
    const choices = editions.map((edition) => this.#choose(edition.twinOf(pipeline)));
    const groups = choices[this.arm];
    const twin = /** @type {Twin} */ (last.twinOf(pipeline));
    const wanted = (groups && editions[this.arm].twinOf(pipeline)?.pipeline) ?? pipeline;
    if (wanted !== this.#set) this.#methods.setPipeline.call(this.#encoder, (this.#set = wanted));
    if (twin.ownsGroups) this.#bind(groups ?? [], twin);
    else this.#restoreGroups();
    this.onDraw(choices.includes(undefined) ? null : twin);
  }

  /**
   * The twin's groups, by index; undefined if it cannot draw yet.
   * @param {Twin | null} twin
   */
  #choose(twin) {
    /** @type {GPUBindGroup[]} */
    const groups = [];
    if (!twin) return groups;
    if (!twin.pipeline) return undefined;
    for (let index = 0; index < twin.bindings.length; index++) {
      if (!twin.bindings[index]) continue;
      const bound = this.#groups[index];
      const group = bound && twin.groupFor(index, bound.group);
      if (!group) return void twin.rehearse(this.#groups);
      groups[index] = group;
    }
    return groups;
  }

  /**
   * Binds `groups`, and the page's own where it has none.
   * @param {GPUBindGroup[]} groups
   * @param {Twin} twin
   */
  #bind(groups, twin) {
    this.#groups.forEach((bound, index) => {
      if (!bound || bound.offsets.length > 0 || !(twin.bindings[index] || this.#replaced[index]))
        return;
      this.#methods.setBindGroup.call(this.#encoder, index, groups[index] ?? bound.group);
      this.#replaced[index] = true;
    });
  }

  #restoreGroups() {
    for (let index = 0; index < this.#replaced.length; index++) {
      if (!this.#replaced[index]) continue;
      this.#methods.setBindGroup.call(this.#encoder, index, this.#groups[index]?.group);
      this.#replaced[index] = false;
    }
  }
}

/**
 * Records a bundle again for one arm. Adds the twins that draw in it to `twins`: null for one that
 * was not ready.
 * @param {Native} native @param {BundleRecord} record @param {Show} show @param {number} arm
 * @param {Set<Twin | null>} twins
 * @returns {GPURenderBundle}
 */
function replay(native, { device, descriptor, commands }, show, arm, twins) {
  const encoder = native.device.createRenderBundleEncoder.call(device, descriptor);
  const steering = new Steering(show, arm, native.bundle, encoder);
  steering.onDraw = (twin) => void twins.add(twin);
  for (const [method, args] of commands) {
    if (DRAWS.test(method)) steering.beforeDraw();
    const steered = method === "setPipeline" ? [steering.setPipeline(args[0])] : args;
    native.bundle[method].apply(encoder, steered);
    if (method === "setBindGroup") steering.setBindGroup(args);
  }
  return native.bundle.finish.call(encoder);
}

export class Director {
  /** @type {Show | null} null leaves the page alone */
  show = null;
  /** @type {WeakMap<object, Steering>} */
  #passes = new WeakMap();
  /** Until the first show, no call needs even a look at `#passes`. */
  #hasSteered = false;
  #native;
  #ledger;

  /**
   * Patches the prototypes, for good.
   * @param {Native} native
   * @param {Ledger} ledger
   */
  constructor(native, ledger) {
    this.#native = native;
    this.#ledger = ledger;
    this.#patchPass("beginRenderPass", GPURenderPassEncoder.prototype, native.render);
    this.#patchPass("beginComputePass", GPUComputePassEncoder.prototype, native.compute);
    const director = this;
    patch(
      GPURenderPassEncoder.prototype,
      "executeBundles",
      (original) =>
        function (...args) {
          const steering = director.#steeringOf(this);
          if (steering && args[0]?.[Symbol.iterator]) {
            steering.clear();
            args[0] = Array.from(args[0], (bundle) => director.#bundleFor(bundle, steering));
          }
          return original.apply(this, args);
        },
    );
  }

  /** @param {object} pass */
  #steeringOf(pass) {
    return this.#hasSteered ? this.#passes.get(pass) : undefined;
  }

  /** @param {string} begin @param {object} prototype @param {Methods} methods */
  #patchPass(begin, prototype, methods) {
    const director = this;
    const steered = this.#steeredPrototype(prototype, methods);
    patch(
      GPUCommandEncoder.prototype,
      begin,
      (original) =>
        function (...args) {
          const pass = original.apply(this, args);
          const { show } = director;
          if (!show) return pass;
          director.#hasSteered = true;
          director.#passes.set(pass, new Steering(show, show.arm, methods, pass));
          return Object.setPrototypeOf(pass, steered);
        },
    );
    patch(
      prototype,
      "setPipeline",
      (original) =>
        function (...args) {
          const steering = director.#steeringOf(this);
          if (steering && args[0]) return original.call(this, steering.setPipeline(args[0]));
          return original.apply(this, args);
        },
    );
  }

  /**
   * Only the passes of a show get this prototype, so the page's busiest calls are otherwise
   * untouched.
   * @param {any} prototype @param {Methods} methods
   */
  #steeredPrototype(prototype, methods) {
    const passes = this.#passes;
    const steered = Object.create(prototype);
    steered.setBindGroup = function (/** @type {any[]} */ ...args) {
      prototype.setBindGroup.apply(this, args);
      passes.get(this)?.setBindGroup(args);
    };
    for (const method of Object.keys(methods).filter((name) => DRAWS.test(name))) {
      steered[method] = function (/** @type {any[]} */ ...args) {
        passes.get(this)?.beforeDraw();
        prototype[method].apply(this, args);
      };
    }
    return steered;
  }

  /** @param {GPURenderBundle} bundle @param {Steering} steering */
  #bundleFor(bundle, { show, arm }) {
    const replayed = show.replayed.has(bundle)
      ? show.replayed.get(bundle)
      : this.#replay(bundle, show);
    if (replayed === undefined) show.spoil();
    for (const twin of replayed?.twins ?? []) show.noteDraw(twin, arm);
    return replayed?.bundles[arm] ?? bundle;
  }

  /**
   * Undefined while its twins are not ready.
   * @param {GPURenderBundle} bundle
   * @param {Show} show
   */
  #replay(bundle, show) {
    const record = this.#ledger.bundles.get(bundle);
    if (!record) return null;
    const needed = [...record.pipelines].flatMap((pipeline) => show.last.twinOf(pipeline) ?? []);
    if (needed.length === 0) return (show.replayed.set(bundle, null), null);
    if (needed.some((twin) => !twin.pipeline)) return undefined;
    const twins = new Set();
    const { made: bundles } = attempt(record.device, () =>
      show.editions.map((_, arm) => replay(this.#native, record, show, arm, twins)),
    );
    if (!bundles || twins.has(null)) return undefined;
    show.replayed.set(bundle, { bundles, twins });
    return { bundles, twins };
  }
}
