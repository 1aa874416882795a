// The hunks, which the page holds as compressed packs.

const packElements = document.querySelectorAll("script.pack");
const unpacked = new Map();

function unpack(index) {
  if (!unpacked.has(index)) {
    const binary = atob(packElements[index].textContent);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    unpacked.set(index, new Response(stream).arrayBuffer());
  }
  return unpacked.get(index);
}

async function hunksOf(row) {
  const [pack, start, end] = row.place;
  return new TextDecoder().decode(new Uint8Array(await unpack(pack), start, end - start));
}
