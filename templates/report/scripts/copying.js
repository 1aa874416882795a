// Side by side, a selection stays in the column where it began, and only that column is copied.

import { byId } from "./dom.js";

function sideAt(node) {
  const cell = (node instanceof Element ? node : node?.parentElement)?.closest(".split > .code");
  return cell ? (cell.classList.contains("old") ? "old" : "new") : "";
}

function selectedTextIn(cell, selected) {
  const part = new Range();
  part.selectNodeContents(cell);
  if (cell.contains(selected.startContainer)) part.setStart(selected.startContainer, selected.startOffset);
  if (cell.contains(selected.endContainer)) part.setEnd(selected.endContainer, selected.endOffset);
  return part.toString();
}

export function copyOneColumn() {
  const cards = byId("cards");
  cards.addEventListener("pointerdown", (event) => {
    if (event.button === 0 && !event.shiftKey) cards.dataset.selecting = sideAt(event.target);
  });
  document.addEventListener("copy", (event) => {
    const selection = getSelection();
    const side = !selection.isCollapsed && sideAt(selection.anchorNode);
    if (!side) return;
    // Firefox gives a range for each stretch between the cells that cannot be selected.
    const [selected, last] = [selection.getRangeAt(0).cloneRange(), selection.getRangeAt(selection.rangeCount - 1)];
    selected.setEnd(last.endContainer, last.endOffset);
    const cells = [...cards.querySelectorAll(`.split > .code.${side}`)].filter((cell) => selected.intersectsNode(cell));
    event.clipboardData.setData("text/plain", cells.map((cell) => selectedTextIn(cell, selected)).join("\n"));
    event.preventDefault();
  });
}
