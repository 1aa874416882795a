// Keeps an element where it was put. Lines wrap, so what is above it grows as it is drawn.

import { bottomOf, topOf } from "./dom.js";

const GAP_BELOW_BAR = 12;
const SCROLLING_KEY = /^(Arrow|Page|Home|End|Tab| $)/;
const content = document.querySelector("main");
let held = null;

// The height in the window at which reading starts.
export const readingEdge = () => bottomOf(document.querySelector(".bar")) + GAP_BELOW_BAR;
export const isHolding = () => held !== null;

// Scrolls `target` to `top`, and keeps it there until the reader scrolls or clicks.
export function hold(target, top = readingEdge()) {
  held = { target, top };
  scrollToHeld();
}

export function release() {
  held = null;
}

function scrollToHeld() {
  if (!held?.target.isConnected) return release();
  scrollBy(0, topOf(held.target) - held.top);
  held.reached = { top: topOf(held.target), scrollY, height: content.offsetHeight };
}

// The browser also scrolls by itself, when the content's height changes.
function releaseIfScrolledAway() {
  const differs = (one, other) => Math.abs(one - other) > 1;
  if (!held || content.offsetHeight !== held.reached.height) return;
  if (differs(scrollY, held.reached.scrollY) && differs(topOf(held.target), held.reached.top)) release();
}

new ResizeObserver(scrollToHeld).observe(content);
addEventListener("keydown", (event) => SCROLLING_KEY.test(event.key) && release());
addEventListener("scroll", releaseIfScrolledAway, { passive: true });
for (const type of ["pointerdown", "wheel"]) addEventListener(type, release, { capture: true, passive: true });
