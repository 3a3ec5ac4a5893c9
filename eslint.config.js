import { load } from "./tests/support/packages.js";

const globals = load("globals");

const IN_BROWSER = [
  "web/**",
  "clients/overlay/src/**",
  "clients/cli/browser/**",
  "examples/webgpu/**",
];

// Names of series and shaders are untrusted, so they never pass through an HTML parser.
const HTML_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Build nodes and set textContent instead.",
}));

export default [
  { ignores: ["build/", "tests/data/"] },
  load("@eslint/js").configs.recommended,
  {
    languageOptions: { ecmaVersion: 2023 },
    rules: {
      "array-callback-return": "error",
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-throw-literal": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
      "no-var": "error",
      "object-shorthand": "error",
      "prefer-const": "error",
    },
  },
  { ignores: IN_BROWSER, languageOptions: { globals: globals.nodeBuiltin } },
  // Browser tests hold functions that run in the page.
  { files: [...IN_BROWSER, "tests/browser/**"], languageOptions: { globals: globals.browser } },
  { files: IN_BROWSER, rules: { "no-restricted-properties": ["error", ...HTML_SINKS] } },
];
