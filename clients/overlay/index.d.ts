// The npm package's types. `make overlay-package` makes types/ from the JSDoc in src/.
/// <reference types="@webgpu/types" />
export * from "./types/clients/overlay/src/module.js";
export { default } from "./types/clients/overlay/src/module.js";
