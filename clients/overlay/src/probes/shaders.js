// The two probes. A run names each by its kind and size, and only probes of one name are compared,
// so any change to the work here needs a new name.

/** Larger than the caches of most GPUs. Each reading starts where the last one stopped. */
export const MEMORY_KIB = 64 * 1024;

const THREADS = 256; // each reads 16 bytes at a time
const KIB_PER_GROUP = 128;
const MOST_GROUPS = 32768;

const BINDINGS = `
struct Work { size: u32, first: u32 }
@group(0) @binding(0) var<uniform> work: Work;
@group(0) @binding(1) var<storage, read_write> sink: array<f32>;`;

/**
 * @typedef {object} Kind
 * @property {string} id
 * @property {string} source WGSL
 * @property {boolean} readsMemory
 * @property {number} leastSize
 * @property {number} mostSize
 * @property {(size: number) => string} name
 * @property {(size: number) => number} groups
 */

/**
 * One chain of dependent multiply-adds, so its time follows the clock and not the GPU's width.
 * @type {Kind}
 */
const ARITHMETIC = {
  id: "arithmetic",
  source: `${BINDINGS}
@compute @workgroup_size(32) fn main(@builtin(local_invocation_index) thread: u32) {
  var x = sink[thread];
  for (var i = 0u; i < work.size; i += 16u) { ${"x = fma(x, 0.999, 0.5);".repeat(16)} }
  sink[thread] = x;
}`,
  readsMemory: false,
  leastSize: 2 ** 8,
  mostSize: 2 ** 22,
  name: (size) => `arithmetic probe, ${size} steps`,
  groups: () => 1,
};

/**
 * Reads `size` KiB. The sum is never 1, but the compiler cannot know.
 * @type {Kind}
 */
const BANDWIDTH = {
  id: "bandwidth",
  source: `${BINDINGS}
@group(0) @binding(2) var<storage, read> memory: array<vec4f>;
@compute @workgroup_size(${THREADS})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let start = ((work.first + group.x * ${KIB_PER_GROUP}u) % ${MEMORY_KIB}u) * 64u + thread;
  var sum = vec4f();
  for (var i = 0u; i < ${KIB_PER_GROUP * 64}u; i += ${THREADS}u) { sum += memory[start + i]; }
  if (dot(sum, sum) == 1.0) { sink[0] = 1.0; }
}`,
  readsMemory: true,
  leastSize: KIB_PER_GROUP,
  mostSize: KIB_PER_GROUP * MOST_GROUPS,
  name: (size) => `bandwidth probe, ${size} KiB`,
  groups: (size) => size / KIB_PER_GROUP,
};

export const KINDS = [ARITHMETIC, BANDWIDTH];
