// The list of files beside the cards.

import { linkTo } from "./address.js";
import { byId, element } from "./dom.js";
import { folderOf, lineCounts, statusBadge, titleOf } from "./files.js";
import { LazyList } from "./lazy.js";
import { isViewed } from "./marks.js";

const ENTRY_PIXELS = 26;
const ENTRIES_IN_A_BATCH = 200;
const ENTRIES_AROUND_CURRENT = 2;

// Its items are listed files, and { heading, className } between them.
export class FileList {
  constructor() {
    this.element = byId("file-list");
    this.listedOf = new WeakMap();
    const draw = (item) => (item.file ? this.drawEntry(item) : element("div", item.className, item.heading));
    this.items = new LazyList(this.element, { batchSize: ENTRIES_IN_A_BATCH, heightOf: () => ENTRY_PIXELS, draw });
  }

  append(files, heading) {
    const items = heading ? [{ heading, className: "part" }] : [];
    let folder = heading ? null : "";
    for (const listed of files) {
      if (folderOf(listed.file) !== folder) items.push({ heading: (folder = folderOf(listed.file)) || "./", className: "folder" });
      items.push(listed);
    }
    this.items.append(items);
    if (files.length) this.entryOf(files[0]);
  }

  drawEntry(listed) {
    const { file, changes } = listed;
    const name = element("span", "name", file.path.slice(folderOf(file).length));
    const entry = linkTo({ file: file.path }, "entry", statusBadge(file), name, lineCounts(changes));
    entry.classList.toggle("minor", Boolean(changes.remarks?.some((remark) => remark.endsWith(" only"))));
    entry.classList.toggle("viewed", isViewed(file));
    this.listedOf.set(entry, listed);
    return Object.assign(entry, { title: titleOf(file), tabIndex: -1 });
  }

  entryOf(listed) {
    return this.items.elementOf(listed);
  }

  // The file whose entry has the keyboard, if any.
  get focused() {
    return this.listedOf.get(document.activeElement);
  }

  showCurrent(listed) {
    this.element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!listed) return;
    const entry = this.entryOf(listed);
    entry.ariaCurrent = true;
    // Not `scrollIntoView`, which would scroll the page as well.
    const margin = ENTRIES_AROUND_CURRENT * ENTRY_PIXELS;
    const [highest, lowest] = [entry.offsetTop - margin, entry.offsetTop + ENTRY_PIXELS + margin - this.element.clientHeight];
    this.element.scrollTop = Math.max(Math.min(this.element.scrollTop, highest), lowest);
  }

  showMarks() {
    for (const [item, drawn] of this.items.drawn) if (item.file) drawn.classList.toggle("viewed", isViewed(item.file));
  }

  clear() {
    this.items.clear();
  }
}
