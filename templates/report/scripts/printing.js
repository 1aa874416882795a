// Draws the open files before the page is printed. The browser waits for nothing then, so they are unpacked ahead.

import { byId, counted } from "./dom.js";

const MOST_PRINTED_LINES = 50000; // about 900 pages
const HEADER_LINES = 3;

function printable(shown) {
  let room = MOST_PRINTED_LINES;
  const beyond = shown.findIndex((listed) => (room -= HEADER_LINES + (listed.isOpen ? listed.changes.lines : 0)) < 0);
  return beyond < 0 ? shown : shown.slice(0, Math.max(beyond, 1));
}

export function printEveryLine(viewer) {
  viewer.addEventListener("change", async () => {
    for (const listed of printable(viewer.shown)) if (listed.isOpen) await listed.load();
  });
  addEventListener("beforeprint", () => {
    const printed = new Set(printable(viewer.shown).filter((listed) => !listed.isOpen || listed.hunks !== null));
    for (const listed of printed) {
      const card = viewer.cardOf(listed);
      card.layOut();
      card.rows?.drawAll();
    }
    for (const [listed, card] of viewer.cards) card.element.classList.toggle("unprinted", !printed.has(listed));
    const left = viewer.shown.length - printed.size;
    byId("print-note").textContent = left ? `Not printed: ${counted(left, "more file")}. Filter the files to print those.` : "";
  });
}
