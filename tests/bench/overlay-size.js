// The overlay's size, beside stats-gl bundled and minified in the same way.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const TARGET_BYTES = 60_000;
const BUILD = new URL("../../build/", import.meta.url);

function report(name, bytes, targetBytes) {
  const gzipped = gzipSync(bytes).length;
  const missed = gzipped > targetBytes;
  const kb = (size) => `${(size / 1000).toFixed(1).padStart(6)} KB`;
  const verdict = targetBytes
    ? `  target ${targetBytes / 1000} KB: ${missed ? "MISSED" : "met"}`
    : "";
  console.log(`${name.padEnd(20)}${kb(bytes.length)} ${kb(gzipped)} gzipped${verdict}`);
  if (missed) process.exitCode = 1;
}

const built = (name) => readFileSync(new URL(`overlay/${name}`, BUILD));
const peer = execFileSync("esbuild", ["--bundle", "--minify", "--format=esm", "--external:three"], {
  cwd: BUILD,
  input: 'export { default } from "stats-gl";',
});

report("overlay.js", built("overlay.js"), TARGET_BYTES);
report("overlay.mjs", built("overlay.mjs"), TARGET_BYTES);
report("  of which the core", built("core.js"));
report("the editor", built("overlay-editor.js"));
report("stats-gl", peer);
