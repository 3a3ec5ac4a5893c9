// The little that names need to know of a WGSL source.

/**
 * The first group of each match, outside comments.
 * @param {string} source
 * @param {RegExp} pattern
 */
function declared(source, pattern) {
  const code = source.replace(/\/\/.*|\/\*[^]*?\*\//g, " ");
  return Array.from(code.matchAll(pattern), (match) => match[1]);
}

/**
 * @param {string} source
 * @param {string} stage as in its attribute, or several joined by |
 */
export function entryPoints(source, stage = "vertex|fragment|compute") {
  return declared(source, new RegExp(`@(?:${stage})\\b[^{;]*?\\bfn\\s+([^\\s(]+)`, "g"));
}

/**
 * The names of the resources that a shader binds.
 * @param {string} source
 */
export function bindings(source) {
  return declared(source, /@binding\b[^;{]*?\bvar\b\s*(?:<[^>]*>)?\s*([^\s:]+)/g);
}

/**
 * FNV-1a, as eight hex digits.
 * @param {string} text
 */
export function fingerprint(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
