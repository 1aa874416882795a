// The hunks, which the page holds as compressed packs after this script.

const MOST_KEPT_PACKS = 32; // a search passes through all of them, which can be 600 MB
const packElements = document.getElementsByClassName("pack");
const keptPacks = new Map();
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
const pageIsRead = new Promise((resolve) => {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", resolve);
  else resolve();
});

function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

async function unpack(index) {
  // A pack has been read to its end once the next one has begun.
  if (!packElements[index + 1]) await pageIsRead;
  const packed = new Response(fromBase64(packElements[index].textContent)).body;
  return new Response(packed.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

export async function hunksOf({ place: [index, start, end] }) {
  if (!keptPacks.has(index)) {
    if (keptPacks.size === MOST_KEPT_PACKS) keptPacks.delete(keptPacks.keys().next().value);
    keptPacks.set(index, unpack(index));
  }
  return utf8.decode(new Uint8Array(await keptPacks.get(index), start, end - start));
}
