// The classic script, for a script element or importScripts(). It leaves its API in `samegear`.
import { install } from "./api.js";
import { givenOptions } from "./options.js";

const element = /** @type {HTMLScriptElement | undefined} */ (globalThis.document?.currentScript);
const address = element?.src || undefined;

// In a script from another origin, import() cannot resolve a relative address.
install(
  givenOptions(address, element?.dataset),
  (daemonUrl) => import(new URL("overlay-editor.js", address ?? `${daemonUrl}/`).href),
);
