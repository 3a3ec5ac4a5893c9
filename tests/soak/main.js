// Runs the named scenarios, each in a process of its own. Exits with 1 if any misses a target.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { sanitizedBuild } from "../../scripts/test/builds.js";

function passes(name, { prefix, folder, env }) {
  console.log(`\n${name}`);
  const script = fileURLToPath(new URL(`${name}.js`, import.meta.url));
  const [program, ...args] = [...prefix, process.execPath, script];
  const options = { stdio: "inherit", env: { ...process.env, ...env, SAMEGEAR_BUILD: folder } };
  return spawnSync(program, args, options).status === 0;
}

if (process.platform !== "linux") throw new Error("the scenarios read /proc, so they need Linux");
const build = sanitizedBuild(process.env.SANITIZE ?? "");
if (!build) process.exit(2);
const failed = process.argv.slice(2).filter((name) => !passes(name, build));
console.log(failed.length > 0 ? `\nFailed: ${failed.join(", ")}` : "\nAll targets were met.");
process.exitCode = failed.length > 0 ? 1 : 0;
