// One file's card: its header, the lines that match the filter, and its hunks.

import { linkTo } from "./address.js";
import { bottomOf, counted, element, topOf } from "./dom.js";
import { lineCounts, statusBadge, titleOf } from "./files.js";
import { LazyList, drawWhenNear } from "./lazy.js";
import { isCode, nameOfLine } from "./lines.js";
import { isViewed } from "./marks.js";
import { drawRow, rowsOf } from "./rows.js";

const ROW_PIXELS = 20;
const HEADER_PIXELS = 50;
const ROWS_IN_A_BATCH = 80;
const MOST_LISTED_HITS = 5;
const ONE_SIDED = ["added", "removed", "handwritten"]; // beside such a file there is nothing to show

export const guessCardHeight = (listed) => HEADER_PIXELS + (listed.isOpen ? listed.changes.lines * ROW_PIXELS : 0);

export class Card {
  // `layout` is { isSplit, isEager }.
  constructor(listed, layout) {
    const { file, changes } = listed;
    Object.assign(this, { listed, layout, rows: null, body: null });
    this.toggle = Object.assign(element("button", "toggle"), { type: "button", ariaLabel: "Show lines", disabled: !changes.lines });
    this.checkbox = Object.assign(element("input"), { type: "checkbox", checked: isViewed(file) });
    const remarks = (changes.remarks ?? []).map((remark) => element("span", "remark", remark));
    const title = element("span", "title", linkTo({ file: file.path }, "path", titleOf(file)), ...remarks);
    const viewed = element("label", "", this.checkbox, "Viewed");
    this.header = element("header", "", this.toggle, statusBadge(file), title, lineCounts(changes), viewed);
    this.element = Object.assign(element("article", "panel card", this.header), { tabIndex: -1 });
    this.showHits();
    this.setOpen(listed.isOpen);
  }

  setOpen(isOpen) {
    isOpen &&= this.listed.changes.lines > 0;
    this.toggle.ariaExpanded = this.listed.isOpen = isOpen;
    if (isOpen === Boolean(this.body)) return;
    this.rows?.clear();
    this.body?.remove();
    this.rows = this.body = null;
    if (!isOpen) return;
    this.body = this.element.appendChild(element("div", "lines"));
    this.body.style.height = `${this.listed.changes.lines * ROW_PIXELS}px`;
    if (this.layout.isEager) this.load();
    else drawWhenNear(this.body, () => this.load());
  }

  async load() {
    await this.listed.load();
    this.layOut();
  }

  // Only once the hunks are loaded.
  layOut() {
    if (!this.body || this.rows) return;
    const { listed } = this;
    const isOneSided = ONE_SIDED.includes(listed.file.status) || !(listed.changes.added + listed.changes.removed);
    this.allRows = rowsOf(listed.lines, this.layout.isSplit && !isOneSided);
    this.rows = new LazyList(this.body, { batchSize: ROWS_IN_A_BATCH, heightOf: () => ROW_PIXELS, draw: (row) => this.draw(row) });
    this.rows.append(this.allRows);
    this.body.style.height = "";
    if (this.layout.isEager) this.rows.drawAll();
    else this.rows.elementOf(this.allRows[0]);
  }

  draw(row) {
    const drawn = drawRow(row);
    drawn.classList.toggle("hit", row.some((line) => line && this.listed.isHit(line)));
    drawn.classList.toggle("target", this.isTarget(row));
    return drawn;
  }

  isTarget(row) {
    return Boolean(this.listed.target) && row.includes(this.listed.target);
  }

  showTarget() {
    for (const [row, drawn] of this.rows?.drawn ?? []) drawn.classList.toggle("target", this.isTarget(row));
  }

  // Opens the card if need be. Only once the hunks are loaded.
  elementOf(line) {
    this.setOpen(true);
    this.layOut();
    return this.rows.elementOf(this.allRows.find((row) => row.includes(line)));
  }

  // The first line that is not under the header, and where it is; null while the card's top is in view.
  firstVisibleLine(edge) {
    if (!this.rows || topOf(this.element) >= edge) return null;
    const first = this.allRows.indexOf(this.rows.firstBelow(bottomOf(this.header)));
    for (const row of this.allRows.slice(first)) {
      const line = row.findLast((each) => each && isCode(each));
      if (line) return { line: nameOfLine(line), top: topOf(this.rows.elementOf(row)) };
    }
    return null;
  }

  showHits() {
    const { listed } = this;
    if (!listed.hits) return;
    const hits = element("nav", "hits", element("b", "", counted(listed.hits, "matching line")));
    hits.ariaLabel = "Matching lines";
    this.header.after(hits);
    drawWhenNear(hits, async () => {
      await listed.load();
      for (const line of listed.lines.filter((each) => listed.isHit(each)).slice(0, MOST_LISTED_HITS)) {
        const number = element("span", `number ${line.kind}`, line.new ?? line.old);
        hits.append(linkTo({ file: listed.file.path, line: nameOfLine(line) }, "", number, line.text.trim()));
      }
    });
  }
}
