// Shader files, dropped or chosen.

const MAX_BYTES = 1 << 20;

/**
 * @param {HTMLElement} element
 * @param {(file: File) => void} onFile
 */
export function onFileDrop(element, onFile) {
  element.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    element.classList.add("dropping");
  });
  element.addEventListener("dragleave", () => element.classList.remove("dropping"));
  element.addEventListener("drop", (event) => {
    element.classList.remove("dropping");
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    onFile(file);
  });
}

/**
 * The text of a file, with no byte order mark. Windows tools often save UTF-16.
 * @param {File} file
 */
export async function readShaderFile(file) {
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is over 1 MiB. Choose a WGSL file.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const mark = (bytes[0] << 8) | bytes[1];
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  if (text.includes("\0")) throw new Error(`${file.name} is not text. Choose a WGSL file.`);
  return text;
}
