// Drawing only what nears the window: no browser lays out 30,000 files, or a million lines.

import { bottomOf, element } from "./dom.js";

const pendingDrawings = new WeakMap();
const nearWindow = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && drawNow(entry.target)),
  { rootMargin: "1200px 0px" },
);

export function drawWhenNear(target, draw) {
  pendingDrawings.set(target, draw);
  nearWindow.observe(target);
}

function drawNow(target) {
  const draw = pendingDrawings.get(target);
  pendingDrawings.delete(target);
  nearWindow.unobserve(target);
  draw?.();
}

// A long list in `container`. Until a batch of items is drawn, an empty element of their guessed height stands in.
export class LazyList {
  constructor(container, { batchSize, heightOf, draw }) {
    Object.assign(this, { container, batchSize, heightOf, draw });
    this.batches = [];
    this.batchOf = new Map();
    this.drawn = new Map(); // each drawn item's element
  }

  append(items) {
    for (let start = 0; start < items.length; start += this.batchSize) {
      const batch = { items: items.slice(start, start + this.batchSize), element: element("div", "batch") };
      batch.element.style.height = `${batch.items.reduce((sum, item) => sum + this.heightOf(item), 0)}px`;
      for (const item of batch.items) this.batchOf.set(item, batch);
      this.batches.push(batch);
      this.container.append(batch.element);
      drawWhenNear(batch.element, () => this.fill(batch));
    }
  }

  fill(batch) {
    for (const item of batch.items) this.drawn.set(item, batch.element.appendChild(this.draw(item)));
    batch.element.style.height = "";
  }

  elementOf(item) {
    drawNow(this.batchOf.get(item).element);
    return this.drawn.get(item);
  }

  drawAll() {
    for (const batch of this.batches) drawNow(batch.element);
  }

  // The first item that reaches below a height in the window, or else the last.
  firstBelow(edge) {
    const batch = firstReaching(this.batches, (each) => each.element, edge);
    return batch && firstReaching(batch.items, (item) => this.elementOf(item), edge);
  }

  clear() {
    for (const batch of this.batches) nearWindow.unobserve(batch.element);
    this.container.replaceChildren();
    this.batches = [];
    this.batchOf.clear();
    this.drawn.clear();
  }
}

function firstReaching(items, elementOf, edge) {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (bottomOf(elementOf(items[middle])) <= edge) low = middle + 1;
    else high = middle;
  }
  return items[low];
}
