// Made-up run files with known answers, for what the recordings do not have.

const FRAME_MS = 16;

/** `count` values of `value(frame)`. */
export const column = (count, value) => Array.from({ length: count }, (_, frame) => value(frame));

/** A series that starts `offset` ms into each frame, and takes about `ms`. */
export function timed(name, ms, { offset = 0, count = 200, ...more } = {}) {
  return {
    name,
    durations: column(count, (frame) => ms * (1 + (((frame * 7) % 11) - 5) / 2000)),
    starts: column(count, (frame) => frame * FRAME_MS + offset),
    frames: column(count, (frame) => frame),
    ...more,
  };
}

/** A command buffer of `total` ms, holding a debug group with two passes, at a locked state. */
export function phoneRun({ total = 4, lighting = 2, source = "", ...fields } = {}) {
  return {
    unit: "ms",
    device: { gpu: "Apple A13 GPU", machine: "iPhone 11" },
    states: [{ start: 0, level: "medium", locked: true }],
    shaders: { lit: { source } },
    series: [
      timed("main", total, { kind: "command_buffer" }),
      timed("scene", 3.2, { kind: "group", parent: ["main"], offset: 0.1 }),
      timed("blur", 1, { parent: ["main", "scene"], offset: 0.1 }),
      timed("lighting", lighting, { parent: ["main", "scene"], offset: 1.2, shaders: ["lit"] }),
    ],
    ...fields,
  };
}

/** The least that makes a run. */
export function tinyRun(fields) {
  return { unit: "ms", series: [{ name: "blur", durations: [1, 1.1] }], ...fields };
}
