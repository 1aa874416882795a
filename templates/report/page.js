// The page: switches, filters, links, "viewed" marks and keys.

const MOST_EAGER_LINES = 4000; // up to here all is drawn at once, so that the browser's search finds it
const MOST_OPEN_LINES = 3000; // a longer file starts closed
const MOST_OPEN_IN_ALL = 150000; // browsers cap the height of a page
const SCROLLING_KEYS = /^(Arrow|Page|Home|End|Tab|F\d|[ /]$)/;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// Storage is refused in some frames and private windows; the page then forgets on closing.
function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`sdkgen:${key}`));
  } catch {
    return null;
  }
}

function remember(key, value) {
  try {
    localStorage.setItem(`sdkgen:${key}`, JSON.stringify(value));
  } catch {}
}

// Text matches if it has every word of the query, and none that follows a minus.
function matcher(query) {
  const terms = query.toLowerCase().match(/-?[^\s-]\S*/g) ?? [];
  const holds = (text, term) => (term[0] === "-" ? !text.includes(term.slice(1)) : text.includes(term));
  return (text) => terms.every((term) => holds(text.toLowerCase(), term));
}

class Viewer {
  constructor() {
    this.viewed = new Set(recall(data.identity));
    this.view = { split: (byId("split").checked = recall("split") ?? false), eager: false };
    this.cardOf = new WeakMap();
    this.current = null;
    this.build();

    byId("filter").addEventListener("input", () => {
      this.list();
      if (byId("files").getBoundingClientRect().top < 0) byId("files").scrollIntoView();
    });
    byId("fold")?.addEventListener("change", () => this.keepingPlace(() => this.build()));
    byId("split").addEventListener("change", ({ target }) => {
      remember("split", (this.view.split = target.checked));
      this.keepingPlace(() => this.cards.forEach((card) => card.redraw()));
    });
    byId("files").addEventListener("click", (event) => this.onClick(event));
    byId("files").querySelector("aside").addEventListener("keydown", (event) => this.onListKey(event));
    // Only the user's own scrolling moves the current file: the last ones never reach the top.
    const release = (event) => {
      if (!event.key || SCROLLING_KEYS.test(event.key)) this.pinned = this.anchored = false;
    };
    for (const type of ["wheel", "touchmove", "pointerdown", "keydown"]) {
      addEventListener(type, release, { capture: true, passive: true });
    }
    // Lines wrap, so cards grow as they are drawn, and would push away the one that the user went to.
    new ResizeObserver(() => this.anchored && this.current?.element.scrollIntoView()).observe(byId("cards"));
    addEventListener("scroll", () => this.pinned || this.select(this.topmost()), { passive: true });
  }

  build() {
    for (const card of this.cards ?? []) card.open = false;
    const rows = byId("fold")?.checked ? data.foldedRows : data.rows;
    this.view.eager = rows.reduce((sum, row) => sum + row.lines, 0) <= MOST_EAGER_LINES;
    this.cards = rows.map((row) => {
      const card = new Card(row, this.view);
      card.viewed = this.viewed.has(card.hash);
      this.cardOf.set(card.element, card).set(card.entry, card);
      return card;
    });
    const place = (card) => (card.row.status === "unexplained" ? "" : `/${card.folder}`);
    this.cards.sort((one, other) => (place(one) > place(other)) - (place(one) < place(other)));
    this.list();
  }

  list() {
    const matches = matcher(byId("filter").value);
    this.shown = this.cards.filter(({ row }) => matches(`${row.title} ${row.status} ${row.remarks.join(" ")}`));
    const [entries, cards] = [new DocumentFragment(), new DocumentFragment()];
    const totals = { added: 0, removed: 0 };
    let [folder, room] = ["", MOST_OPEN_IN_ALL];
    for (const card of this.shown) {
      const { row } = card;
      if (card.folder !== folder) entries.append(element("div", "folder", (folder = card.folder) || "./"));
      entries.append(card.entry);
      cards.append(card.element);
      card.open = !card.viewed && (this.shown.length === 1 || row.lines <= Math.min(room, MOST_OPEN_LINES));
      if (card.open) room -= row.lines;
      totals.added += row.added;
      totals.removed += row.removed;
    }
    if (!this.shown.length) cards.append(element("p", "panel note", this.cards.length ? "No file matches." : "Every change is generator churn."));
    byId("file-list").replaceChildren(entries);
    byId("cards").replaceChildren(cards);
    const some = this.shown.length < this.cards.length ? `${grouped.format(this.shown.length)} of ` : "";
    byId("totals").replaceChildren(some + counted(this.cards.length, "file"), lineCounts(totals));
    this.select(null);
    this.showProgress();
  }

  showProgress() {
    const count = this.cards.filter((card) => card.viewed).length;
    Object.assign(byId("progress"), { max: this.cards.length || 1, value: count });
    byId("viewed-count").textContent = `${grouped.format(count)} of ${grouped.format(this.cards.length)} viewed`;
  }

  // The first card that reaches below the bar, or null while the files are further down.
  topmost() {
    const edge = document.querySelector(".bar").offsetHeight + 24;
    if (byId("files").getBoundingClientRect().top > edge) return null;
    let [low, high] = [0, this.shown.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.shown[middle].element.getBoundingClientRect().bottom < edge) low = middle + 1;
      else high = middle;
    }
    return this.shown[low] ?? null;
  }

  select(card) {
    if (card === this.current) return;
    for (const each of [this.current, card].filter(Boolean)) {
      each.element.classList.toggle("current", each === card);
      each.entry.ariaCurrent = each === card ? "true" : null;
    }
    this.current = card;
    if (!card) return;
    const [list, top] = [byId("file-list"), card.entry.offsetTop];
    list.scrollTop = Math.max(Math.min(list.scrollTop, top - 48), top + 72 - list.clientHeight);
  }

  goTo(card, open = !card.viewed) {
    if (open) card.open = true;
    this.pinned = this.anchored = true;
    this.select(card);
    card.element.scrollIntoView();
    card.element.focus({ preventScroll: true });
    history.replaceState(null, "", card.hash);
  }

  keepingPlace(change) {
    const hash = this.current?.hash;
    const focused = document.activeElement;
    change();
    const card = this.shown.find((each) => each.hash === hash);
    if (card) this.goTo(card);
    else if (hash) byId("files").scrollIntoView();
    if (focused.closest(".bar")) focused.focus();
  }

  // A link leads to its file even if the filter or the fold hides it.
  follow(hash) {
    const find = (cards) => cards.find((card) => card.hash === hash);
    if (!/^#(file|unexplained)=/.test(hash)) return;
    if (!find(this.shown)) {
      byId("filter").value = "";
      if (!find(this.cards) && byId("fold")) byId("fold").checked = false;
      this.build();
    }
    const card = find(this.shown);
    if (card) this.goTo(card, true);
  }

  step(by) {
    const at = this.current ? this.shown.indexOf(this.current) + by : 0;
    if (this.shown[at]) this.goTo(this.shown[at]);
  }

  setOpen(card, open) {
    card.open = open;
    this.pinned = true;
    this.select(card);
    if (card.element.getBoundingClientRect().top < 0) card.element.scrollIntoView();
  }

  setViewed(card, viewed) {
    card.viewed = viewed;
    this.viewed[viewed ? "add" : "delete"](card.hash);
    remember(data.identity, [...this.viewed]);
    this.setOpen(card, !viewed);
    this.showProgress();
  }

  onClick(event) {
    const card = this.cardOf.get(event.target.closest(".card, .entry"));
    if (!card) return;
    if (event.target === card.checkbox) this.setViewed(card, card.viewed);
    else if (event.target.closest("a") && card.hash === location.hash) this.goTo(card, true);
    else if (event.target.closest("header") && !event.target.closest("a, label")) this.setOpen(card, !card.open);
  }

  onListKey(event) {
    const at = this.shown.indexOf(this.cardOf.get(event.target));
    if (event.key === "Enter" && at < 0 && this.shown.length) this.goTo(this.shown[0], true);
    else if (event.key === "ArrowDown") this.shown[at + 1]?.entry.focus();
    else if (event.key === "ArrowUp") (this.shown[at - 1]?.entry ?? byId("filter")).focus();
    else return;
    event.preventDefault();
  }
}

function filterFindings(query) {
  const matches = matcher(query);
  for (const section of byId("api").querySelectorAll(":scope > details")) {
    let count = 0;
    for (const group of section.querySelectorAll(".group")) {
      const before = count;
      for (const finding of group.lastChild.children) {
        finding.hidden = !matches(`${group.firstChild.textContent} ${finding.textContent}`);
        if (finding.hidden) continue;
        count++;
        const also = finding.querySelector(".also");
        if (also) also.open = Boolean(query) && matches(also.textContent);
      }
      group.hidden = count === before;
    }
    section.querySelector(".count").textContent = grouped.format(count);
    if (query) section.open = count > 0;
  }
}

function followLink() {
  const target = byId(location.hash.slice(1));
  if (target && viewer) viewer.pinned = viewer.anchored = false;
  if (target instanceof HTMLDetailsElement) target.open = true;
  viewer?.follow(location.hash);
}

function showTheme() {
  document.documentElement.style.colorScheme = byId("dark").checked ? "dark" : "light";
}

const viewer = byId("files") && new Viewer();
const KEYS = {
  j: () => viewer?.step(1),
  k: () => viewer?.step(-1),
  o: () => viewer?.current && viewer.setOpen(viewer.current, !viewer.current.open),
  v: () => viewer?.current && viewer.setViewed(viewer.current, !viewer.current.viewed),
  "/": () => byId("filter")?.focus(),
  s: () => byId("split")?.click(),
  f: () => byId("fold")?.click(),
  d: () => byId("dark").click(),
  "?": () => byId("show-keys").click(),
};

byId("dark").checked = recall("dark") ?? matchMedia("(prefers-color-scheme: dark)").matches;
byId("dark").addEventListener("change", ({ target }) => {
  remember("dark", target.checked);
  showTheme();
});
byId("finding-filter")?.addEventListener("input", ({ target }) => filterFindings(target.value));
addEventListener("hashchange", followLink);
addEventListener("keydown", (event) => {
  if (event.target.type === "search") {
    if (event.key === "Escape" && !event.target.value) event.target.blur();
  } else if (!event.ctrlKey && !event.metaKey && !event.altKey && Object.hasOwn(KEYS, event.key)) {
    event.preventDefault();
    KEYS[event.key]();
  }
});
showTheme();
followLink();
