// The shadow root that the overlay's windows live in, sealed from the page in both directions.

// The page takes these for its camera or its shortcuts. Events that end a gesture are not among
// them, so that a drag which began on the page can end over the panel.
const KEPT_IN = `click dblclick auxclick contextmenu pointerdown mousedown touchstart wheel input
  beforeinput change copy cut paste focusin focusout selectstart dragenter dragover dragleave drop`;

/**
 * Adds style sheets in the one way that no content security policy forbids.
 * @param {ShadowRoot} root
 * @param {...string} texts
 */
export function addStyles(root, ...texts) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(texts.join("\n"));
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}

/** The caller puts its `host` in the document. */
export function createStage() {
  const root = document.createElement("samegear-overlay").attachShadow({ mode: "open" });
  for (const type of KEPT_IN.split(/\s+/)) root.addEventListener(type, stop, { passive: true });
  keepKeysIn(root);
  return root;
}

/** @param {Event} event */
function stop(event) {
  event.stopPropagation();
}

/**
 * Games often take keys on the way down, and cancel them. The overlay loads first, so it can take
 * its own before they do, and hand its controls a copy that never leaves the shadow root.
 * @param {ShadowRoot} root
 */
function keepKeysIn(root) {
  /** Keys that went down here. The page must hear of the release of all others. */
  const held = new Set();
  /** @param {KeyboardEvent} event */
  function take(event) {
    const isOurs = event.type === "keyup" ? held.delete(event.code) : event.target === root.host;
    if (!isOurs) return;
    event.stopImmediatePropagation();
    if (event.type !== "keydown") return;
    if (!event.repeat) held.add(event.code);
    const { key, ctrlKey, metaKey, shiftKey, isComposing } = event;
    const init = { key, ctrlKey, metaKey, shiftKey, isComposing, bubbles: true, cancelable: true };
    const goesOn = root.activeElement?.dispatchEvent(new KeyboardEvent("keydown", init));
    if (goesOn === false) event.preventDefault();
  }
  for (const type of /** @type {const} */ (["keydown", "keypress", "keyup"]))
    addEventListener(type, take, { capture: true });
}
