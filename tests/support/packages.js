// Loads the npm packages in package.json. They are installed under build/ (`make dev-packages`),
// where a bare `import` does not look.
//
//   const { chromium } = load("playwright-core");
//   const Ajv = load("ajv/dist/2020");
import { createRequire } from "node:module";

const require = createRequire(new URL("../../build/", import.meta.url));

/** The path of a package's file, as in `locate("axe-core/axe.min.js")`. */
export function locate(name) {
  try {
    return require.resolve(name);
  } catch (cause) {
    throw new Error(`cannot find ${name} under build/; run \`make dev-packages\``, { cause });
  }
}

/** What a package exports. */
export function load(name) {
  return require(locate(name));
}
