// The files that the filter and the fold leave: their cards, the current one, and moving between them.

import { Card, guessCardHeight } from "./card.js";
import { byId, counted, element, grouped, topOf } from "./dom.js";
import { FileList } from "./file-list.js";
import { lineCounts } from "./files.js";
import { LazyList } from "./lazy.js";
import { lineNear } from "./lines.js";
import { Listing } from "./listing.js";
import { isViewed, onMarksFromOtherTabs, setViewed } from "./marks.js";
import { Query } from "./query.js";
import { hold, isHolding, readingEdge } from "./scrolling.js";

const MOST_EAGER_LINES = 4000; // up to here all is drawn at once, so that the browser's search finds it
const MOST_OPEN_LINES = 3000; // a longer file starts closed
const MOST_OPEN_IN_ALL = 150000; // browsers cap the height of a page
const CARDS_IN_A_BATCH = 40;
const TARGET_HEIGHT = 0.35; // how far down the window a line is shown

export const roomForTwoColumns = matchMedia("(min-width: 901px)");

export class Viewer extends EventTarget {
  constructor() {
    super();
    this.fileList = new FileList();
    this.cards = new Map(); // of the listed files that are drawn
    const draw = (listed) => this.cards.set(listed, new Card(listed, this.layout)).get(listed).element;
    this.cardList = new LazyList(byId("cards"), { batchSize: CARDS_IN_A_BATCH, heightOf: guessCardHeight, draw });
    this.openedByHand = new Map(); // whether the reader last opened or closed the file at a path
    this.shown = [];
    this.current = null;
    this.shownState = "";

    byId("cards").addEventListener("click", (event) => this.onCardClick(event));
    byId("cards").addEventListener("focusin", (event) => this.select(this.listedAround(event.target)));
    addEventListener("scroll", () => isHolding() || this.select(this.topmost()), { passive: true });
    onMarksFromOtherTabs(() => this.showMarks());
  }

  get isFolded() {
    return Boolean(byId("fold")?.checked);
  }

  // The file that a key acts on.
  get active() {
    return this.fileList.focused ?? this.current;
  }

  // Follows the controls. Resolves when the lines have been searched too.
  update() {
    const isSplit = byId("split").checked && roomForTwoColumns.matches;
    const state = [byId("filter").value, this.isFolded, byId("search-lines").checked, isSplit];
    if (JSON.stringify(state) !== this.shownState) {
      this.shownState = JSON.stringify(state);
      this.listed = this.list(...state);
    }
    return this.listed;
  }

  async list(filter, isFolded, searchesLines, isSplit) {
    const listing = (this.listing = new Listing(new Query(filter), isFolded, searchesLines));
    const allLines = listing.all.reduce((sum, listed) => sum + listed.changes.lines + 1, 0);
    this.layout = { isSplit, isEager: allLines <= MOST_EAGER_LINES };
    this.select(null);
    for (const card of this.cards.values()) card.rows?.clear();
    for (const part of [this.cards, this.cardList, this.fileList]) part.clear();
    this.shown = [];
    this.linesLeftToOpen = MOST_OPEN_IN_ALL;
    this.append(listing.named);
    this.showMarks();

    if (listing.searched.length) {
      const found = await listing.searchLines((done) => listing === this.listing && this.showSearching(done));
      if (listing !== this.listing) return;
      for (const card of this.cards.values()) card.showHits();
      if (found.length) this.append(found, "Found in their lines");
    }
    const hits = this.shown.reduce((sum, listed) => sum + listed.hits, 0);
    byId("search-status").textContent = listing.searched.length ? counted(hits, "matching line") : "";
    if (!this.shown.length) byId("cards").append(element("p", "panel note", this.whyEmpty()));
    this.dispatchEvent(new Event("change"));
  }

  append(files, heading) {
    for (const listed of files) {
      const { file, changes } = listed;
      const fits = files.length === 1 || changes.lines <= Math.min(this.linesLeftToOpen, MOST_OPEN_LINES);
      listed.isOpen = this.openedByHand.get(file.path) ?? (fits && !isViewed(file));
      if (listed.isOpen) this.linesLeftToOpen -= changes.lines;
    }
    this.shown = this.shown.concat(files);
    this.fileList.append(files, heading);
    this.cardList.append(files);
    if (this.layout.isEager) for (const list of [this.cardList, this.fileList.items]) list.drawAll();

    const total = (key) => this.shown.reduce((sum, listed) => sum + listed.changes[key], 0);
    const { length } = this.listing.all;
    const some = this.shown.length < length ? `${grouped(this.shown.length)} of ` : "";
    byId("totals").replaceChildren(some + counted(length, "file"), lineCounts({ added: total("added"), removed: total("removed") }));
  }

  showSearching(done) {
    const text = `Searching: ${Math.floor(done * 100)}%`;
    if (byId("search-status").textContent !== text) byId("search-status").textContent = text;
    return true;
  }

  whyEmpty() {
    if (!this.listing.all.length) return "Every change is generator churn.";
    return this.isFolded ? "No file matches. Folded churn was not searched." : "No file matches.";
  }

  showMarks() {
    const { all } = this.listing;
    const count = all.filter((listed) => isViewed(listed.file)).length;
    Object.assign(byId("progress"), { max: all.length || 1, value: count });
    byId("viewed-count").textContent = `${grouped(count)} of ${grouped(all.length)} viewed`;
    for (const [listed, card] of this.cards) card.checkbox.checked = isViewed(listed.file);
    this.fileList.showMarks();
  }

  find(path) {
    return this.shown.find((listed) => listed.file.path === path);
  }

  cardOf(listed) {
    this.cardList.elementOf(listed);
    return this.cards.get(listed);
  }

  listedAround(target) {
    return [...this.cards.values()].find((card) => card.element.contains(target))?.listed ?? null;
  }

  // The first file that reaches below the bar, or null while the files are further down.
  topmost() {
    const edge = readingEdge();
    return (topOf(byId("files")) <= edge + 1 && this.cardList.firstBelow(edge)) || null;
  }

  select(listed) {
    if (listed === this.current) return;
    this.cards.get(this.current)?.element.classList.remove("current");
    this.current = listed;
    if (listed) this.cardOf(listed).element.classList.add("current");
    this.fileList.showCurrent(listed);
  }

  // To the top of the file, or to one of `listed.lines`, which is then marked.
  goTo(listed, line = null) {
    const card = this.cardOf(listed);
    for (const each of this.cards.values()) {
      each.listed.target = each === card ? line : null;
      each.showTarget();
    }
    this.select(listed);
    if (line) hold(card.elementOf(line), innerHeight * TARGET_HEIGHT);
    else hold(card.element);
    if (line) this.openedByHand.set(listed.file.path, true);
    card.element.focus({ preventScroll: true });
  }

  // Where the reader is among the files, in terms that outlast a reload, the fold and the layout.
  get place() {
    if (!this.current) return null;
    const card = this.cardOf(this.current);
    return { path: this.current.file.path, top: topOf(card.element), ...card.firstVisibleLine(readingEdge()) };
  }

  // False if the file is no longer shown.
  async returnTo({ path, line: name, top }) {
    const listed = this.find(path);
    if (!listed) return false;
    this.select(listed);
    if (name) await listed.load();
    if (!this.shown.includes(listed)) return true; // the view changed again meanwhile
    const [card, line] = [this.cardOf(listed), name && lineNear(listed.lines, name)];
    this.select(listed);
    if (line) hold(card.elementOf(line), top);
    else hold(card.element, Math.max(top, readingEdge()));
    return true;
  }

  setOpen(listed, isOpen) {
    const card = this.cardOf(listed);
    const top = Math.max(topOf(card.element), readingEdge());
    this.openedByHand.set(listed.file.path, isOpen);
    card.setOpen(isOpen);
    this.select(listed);
    hold(card.element, top);
  }

  setViewed(listed, viewed) {
    setViewed(listed.file, viewed);
    this.setOpen(listed, !viewed);
    this.showMarks();
  }

  onCardClick({ target }) {
    const listed = target.closest("header") && this.listedAround(target);
    if (!listed) return;
    if (target.type === "checkbox") this.setViewed(listed, target.checked);
    else if (!target.closest("a, label")) this.setOpen(listed, !listed.isOpen);
  }
}
