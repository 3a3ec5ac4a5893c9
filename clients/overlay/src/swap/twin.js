// One of the page's pipelines, built again with edited shaders, and the bind groups to go with it.
import { attempt, errorAt } from "./errors.js";
import { Shapes, rehearse } from "./rehearsal.js";

/** @import { Edit } from "./edit.js" */
/** @import { Edition } from "./edition.js" */
/** @import { Pipeline, PipelineRecord } from "./ledger.js" */
/** @import { Bound } from "./rehearsal.js" */
/** @import { Resource, Wgsl } from "./wgsl.js" */

/**
 * @typedef {object} Stage
 * @property {string} key  "vertex", "fragment" or "compute"
 * @property {string | undefined} entryPoint
 * @property {Wgsl} original
 * @property {Edit | undefined} edit
 */

/** @param {Stage} stage @param {Wgsl} wgsl */
function resourcesOf({ key, entryPoint }, wgsl) {
  const entry = wgsl.entryPoint(key, entryPoint);
  return entry ? wgsl.resourcesOf(entry) : [];
}

/** @param {Stage} stage */
const newResourcesOf = (stage) => resourcesOf(stage, stage.edit?.wgsl ?? stage.original);

/**
 * Why the page's bind groups cannot serve `resource`.
 * @param {Resource} resource
 * @param {Resource[]} offered
 */
function whyUnbound({ name, group, binding, writable }, offered) {
  if (Number.isNaN(group + binding)) {
    return `With layout "auto", @group and @binding of "${name}" must be numbers or constants that are.`;
  }
  const same = offered.filter((other) => other.group === group && other.binding === binding);
  if (same.length === 0) {
    return `The page binds nothing at @group(${group}) @binding(${binding}), as its own shader does not use it. Do without "${name}", or change the page.`;
  }
  if (!writable || same.some((other) => other.writable)) return undefined;
  return `The page binds "${name}" only for reading. Keep it so, or change the page.`;
}

export class Twin {
  /** @type {Pipeline | undefined} once it is built */
  pipeline;
  /** @type {Set<number>[]} the bindings that its shaders use, by group */
  bindings = [];
  /** Whether it has drawn. A driver may finish compiling only then. */
  warm = false;
  /** @type {WeakMap<GPUBindGroup, GPUBindGroup>[]} for each index, ours for the page's */
  #groups = [];
  #edition;
  #record;
  #stages;
  #accepted;
  #rehearsed;

  /**
   * Starts to build.
   * @param {Edition} edition
   * @param {PipelineRecord} record
   * @param {Stage[]} stages
   */
  constructor(edition, record, stages) {
    this.#edition = edition;
    this.#record = record;
    this.#stages = stages;
    this.#accepted = new Shapes(edition.ledger);
    this.#rehearsed = new Shapes(edition.ledger);
    this.device = record.device;
    /** Whether it runs the newest edit, and not only older ones that were kept. */
    this.hasLatest = stages.some(({ edit }) => edit === edition.latest);
    /** An automatic layout takes only the bind groups that were made from it. */
    this.ownsGroups = record.descriptor.layout === "auto";
    edition.track(this.#build());
  }

  /**
   * The group to bind for the page's, or undefined until its like is rehearsed.
   * @param {number} index
   * @param {GPUBindGroup} group
   */
  groupFor(index, group) {
    let ours = this.#groups[index].get(group);
    if (ours || !this.#accepted.has(index, this.#entriesOf(index, group))) return ours;
    // Only an invalid group of the page's can fail here, and the page has been told of that.
    ours = this.#makeGroup(index, group);
    this.#groups[index].set(group, ours);
    return ours;
  }

  /**
   * Finds out, in the background, whether it can draw with these.
   * @param {(Bound | undefined)[]} groups
   */
  rehearse(groups) {
    const used = groups.flatMap((bound, index) =>
      bound && this.bindings[index]
        ? [{ index, entries: this.#entriesOf(index, bound.group) }]
        : [],
    );
    if (used.every(({ index, entries }) => this.#rehearsed.has(index, entries))) return;
    for (const { index, entries } of used) this.#rehearsed.add(index, entries);
    const pipeline = /** @type {Pipeline} */ (this.pipeline);
    const { error } = attempt(this.device, () =>
      rehearse(this.#edition.native, this.#record, pipeline, this.#makeGroups(groups)),
    );
    const learn = (/** @type {string | undefined} */ text) => {
      if (text !== undefined) throw this.#locate(text);
      for (const { index, entries } of used) this.#accepted.add(index, entries);
    };
    this.#edition.track(error.then(learn));
  }

  async #build() {
    const descriptor = { ...this.#record.descriptor };
    for (const { key, edit } of this.#stages) {
      if (edit) descriptor[key] = { ...descriptor[key], module: await edit.moduleFor(this.device) };
    }
    if (this.ownsGroups) this.#refuseUnbound();
    for (const { group, binding } of this.#stages.flatMap(newResourcesOf)) {
      (this.bindings[group] ??= new Set()).add(binding);
    }
    this.#groups = this.bindings.map(() => new WeakMap());
    const kind = descriptor.compute ? "Compute" : "Render";
    this.pipeline = await this.#edition.native.device[`create${kind}PipelineAsync`]
      .call(this.device, descriptor)
      .catch((/** @type {Error} */ error) => Promise.reject(this.#locate(error.message)));
  }

  #refuseUnbound() {
    const offered = this.#stages.flatMap((stage) => resourcesOf(stage, stage.original));
    for (const stage of this.#stages) {
      for (const resource of newResourcesOf(stage)) {
        const text = whyUnbound(resource, offered);
        if (text) throw errorAt(stage.edit ?? this.#edition.latest, stage.edit && resource, text);
      }
    }
  }

  /** @param {number} index @param {GPUBindGroup} group */
  #entriesOf(index, group) {
    const entries = this.#edition.ledger.groups.get(group)?.entries ?? [];
    if (!this.ownsGroups) return entries;
    return entries.filter(({ binding }) => this.bindings[index].has(Number(binding)));
  }

  /** @param {number} index @param {GPUBindGroup} group @returns {GPUBindGroup} */
  #makeGroup(index, group) {
    if (!this.ownsGroups) return group;
    return this.#edition.native.device.createBindGroup.call(this.device, {
      label: group.label,
      layout: this.pipeline?.getBindGroupLayout(index),
      entries: this.#entriesOf(index, group),
    });
  }

  /** @param {(Bound | undefined)[]} groups */
  #makeGroups(groups) {
    if (!this.ownsGroups) return groups;
    return groups.map((bound, index) =>
      bound && this.bindings[index]
        ? { group: this.#makeGroup(index, bound.group), offsets: [] }
        : undefined,
    );
  }

  /**
   * Browsers give no line for these errors. Marks the binding that the text names, or else the
   * entry point.
   * @param {string} text
   */
  #locate(text) {
    const edit = this.#edition.latest;
    const stages = this.#stages.filter((stage) => stage.edit === edit);
    const numberOf = (/** @type {RegExp} */ pattern) => Number(pattern.exec(text)?.[1]);
    const group = numberOf(/\bgroup(?:\(| |: )(\d+)/i);
    const binding = numberOf(/\bbinding(?:\(| |: )(\d+)/i);
    const resource = stages
      .flatMap(newResourcesOf)
      .find((used) => used.binding === binding && (used.group === group || Number.isNaN(group)));
    const stage = stages.find(({ key }) => text.toLowerCase().includes(key)) ?? stages.at(-1);
    const entry = stage && edit.wgsl.entryPoint(stage.key, stage.entryPoint);
    return errorAt(edit, resource ?? entry, text.trim());
  }
}
