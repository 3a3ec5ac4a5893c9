// Compiles the Vulkan example's shaders, with edits.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { extname, join } from "node:path";

import { ROOT, scratch } from "./daemon.js";

/**
 * @param {string} stage such as "comp"
 * @param {string} input GLSL
 * @param {string[]} flags
 * @returns {Buffer} SPIR-V
 */
export function compile(stage, input, flags = []) {
  const file = join(scratch(), "shader.spv");
  const args = ["--quiet", "-V", "--stdin", "-S", stage, ...flags, "-o", file];
  execFileSync("glslangValidator", args, { input });
  return readFileSync(file);
}

/**
 * @param {string} name of a shader in examples/vulkan
 * @param {{replace?: [string, string], flags?: string[]}} edit
 * @returns {Buffer} its SPIR-V
 */
export function compiled(name, { replace = ["", ""], flags = [] } = {}) {
  const source = readFileSync(join(ROOT, "examples/vulkan", name), "utf8");
  assert.ok(source.includes(replace[0]), `${name} has no ${replace[0]}`);
  return compile(extname(name).slice(1), source.replace(...replace), flags);
}
