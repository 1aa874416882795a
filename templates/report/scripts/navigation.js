// Keeps the controls, the address and the reader's place in step: through links, Back and a reload.

import { setControlsFrom, targetIn, writeAddress } from "./address.js";
import { byId, topOf } from "./dom.js";
import { report } from "./files.js";
import { nameOfLine } from "./lines.js";
import { hideMessage } from "./message.js";
import { hold, readingEdge, release } from "./scrolling.js";
import { thisTab } from "./storage.js";
import { showTarget } from "./targets.js";

export class Navigation {
  // `parts` is { viewer, findings }, each of which a page may lack.
  constructor(parts) {
    this.parts = parts;
    this.panels = [...document.querySelectorAll("main details.panel")];
    this.groups = [...document.querySelectorAll(".group")];
    this.target = {};
    history.scrollRestoration = "manual"; // the browser would scroll before the lines are drawn

    addEventListener("pagehide", () => this.savePlace());
    addEventListener("popstate", () => {
      this.savePlace();
      this.arrive();
    });
    addEventListener("click", (event) => {
      const link = event.target.closest("a[data-target]");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      this.follow(targetIn(link.dataset.target));
    });
  }

  // The place of each entry of the browser's history is saved under its own key.
  get placeKey() {
    return `${report.identity}:place:${this.entry}`;
  }

  startEntry() {
    this.entry = history.state?.entry ?? Math.random();
    history.replaceState({ entry: this.entry }, "");
  }

  // Shows what the address says, or where the reader left this entry of the history.
  async arrive() {
    const { viewer, findings } = this.parts;
    this.startEntry();
    const saved = thisTab.get(this.placeKey);
    this.target = targetIn(location.hash);
    setControlsFrom(location.hash);
    writeAddress(this.target);
    if (saved && viewer) viewer.openedByHand = new Map(saved.openedByHand);
    findings?.update();
    const listed = viewer?.update();
    if (!saved) return this.show(this.target);
    this.panels.forEach((panel, at) => (panel.open = saved.openPanels[at]));
    if (saved.amongFiles) await listed;
    await this.returnTo(saved);
  }

  follow(target) {
    this.savePlace();
    history.pushState(null, "");
    this.startEntry();
    return this.show(target);
  }

  async show(target) {
    this.target = target;
    await showTarget(target, this.parts);
    writeAddress(this.target);
  }

  // For a step with the keys, which adds nothing to the history.
  goTo(listed, line = null) {
    this.parts.viewer.goTo(listed, line);
    this.target = { file: listed.file.path, ...(line && { line: nameOfLine(line) }) };
    writeAddress(this.target);
  }

  onFindingFilter() {
    release();
    this.parts.findings.update();
    writeAddress((this.target = { section: "api" }));
  }

  onFileFilter() {
    const top = Math.max(topOf(byId("files")), readingEdge());
    hideMessage();
    this.parts.viewer.update();
    hold(byId("files"), top);
    writeAddress((this.target = { section: "files" }));
  }

  // After the fold or the layout changed, the same line is at the same height.
  async onRedraw() {
    const { viewer } = this.parts;
    const place = this.placeBeforeRedraw ?? viewer.place;
    const listed = viewer.update();
    this.placeBeforeRedraw = place; // for a second key that comes before this redrawing ends
    if (place) this.target = { file: place.path };
    if (place && !viewer.find(place.path)) await listed;
    if (place && !(await viewer.returnTo(place))) {
      hold(byId("files"));
      this.target = { section: "files" };
    }
    if (listed === viewer.listed) this.placeBeforeRedraw = null;
    writeAddress(this.target);
  }

  savePlace() {
    const { viewer } = this.parts;
    const group = document.elementFromPoint(innerWidth / 2, readingEdge())?.closest(".group");
    thisTab.set(this.placeKey, {
      openPanels: this.panels.map((panel) => panel.open),
      openedByHand: [...(viewer?.openedByHand ?? [])],
      amongFiles: viewer?.place,
      amongGroups: group && { index: this.groups.indexOf(group), top: topOf(group) },
      scrollY,
    });
  }

  async returnTo({ amongFiles, amongGroups, scrollY }) {
    if (amongFiles && (await this.parts.viewer.returnTo(amongFiles))) return;
    if (amongGroups) return hold(this.groups[amongGroups.index], amongGroups.top);
    release();
    scrollTo(0, scrollY);
  }
}
