// Prints wire messages that use every kind of record: the seed of the wire's fuzzer, and the runs
// that fuzzed requests are about. Their ids start with aaaa, bbbb and cccc.
import * as wire from "../support/wire.js";

const frames = Array.from({ length: 12 }, (_, frame) => frame);
const timed = (ns) => ({
  durations: frames.map((frame) => ns + (frame % 3)),
  starts: frames.map((frame) => frame * 10_000),
  frames,
});

function run(id, commit, ...records) {
  const writer = new wire.Writer(null, { id: id.padEnd(16, "0"), writer: 1n });
  const fields = { gpu: "M3", branch: "main", commit, tag: "ci", "condition.size": "4K" };
  const opening = Object.entries(fields).map(([key, value]) => wire.field(key, value));
  return [
    writer.batch(
      1,
      ...opening,
      wire.clock(1e18),
      wire.series(1, "main", { kind: "command_buffer" }),
    ),
    writer.batch(2, wire.series(2, "light", { parent: 1 }), ...records, wire.end()),
  ];
}

// Three durations in the form with blocks: a width of one byte, and zigzagged differences.
const inBlocks = wire.record(6, ...[1, 3, 8].map(wire.uint), Buffer.from([1, 200, 2, 1]));

const readings = new wire.Writer(null, { id: "d".repeat(16), writer: 1n, isImport: true });
const messages = [
  ...run(
    "aaaa",
    "1111111",
    wire.samples(1, timed(9000)),
    wire.samples(2, timed(5000)),
    wire.series(3, "frame", { kind: "frame" }),
    wire.samples(3, timed(10_000)),
    wire.series(4, "alu", { kind: "probe" }),
    wire.samples(4, timed(100)),
    wire.shader("s", { language: "wgsl", source: "fn f() {}" }),
    wire.uses(2, 0, "s"),
    wire.lost(1),
    wire.warning("late"),
  ),
  ...run(
    "bbbb",
    "2222222",
    wire.field("config", '{"threshold":"5%"}'),
    wire.samples(2, timed(8000)),
  ),
  ...run("cccc", "3333333", wire.doubledArm(2, 0, 16), inBlocks),
  readings.batch(
    1,
    wire.attach("aaaa".padEnd(16, "0")),
    wire.reading("clock_mhz", 0, 900),
    wire.end(),
  ),
];
process.stdout.write(Buffer.concat(messages));
