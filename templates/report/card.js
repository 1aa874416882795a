// One file: its entry in the list and its card, whose lines are drawn in blocks as they near the window.

const BLOCK_ROWS = 80;
const ROW_PIXELS = 20;
const LETTERS = { added: "A", removed: "D", renamed: "R", changed: "M", modified: "M", handwritten: "H", unexplained: "!" };

const drawers = new WeakMap();
const nearWindow = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && drawNow(entry.target)),
  { rootMargin: "1200px 0px" },
);

function drawWhenNear(target, rows, draw) {
  target.style.height = `${rows * ROW_PIXELS}px`;
  drawers.set(target, draw);
  nearWindow.observe(target);
}

function drawNow(target) {
  const draw = drawers.get(target);
  drawers.delete(target);
  nearWindow.unobserve(target);
  return draw?.();
}

const grouped = new Intl.NumberFormat("en");
const counted = (number, noun) => `${grouped.format(number)} ${noun}${number === 1 ? "" : "s"}`;

function lineCounts({ added, removed }) {
  const counts = element("span", "counts");
  if (added) counts.append(element("span", "plus", `+${grouped.format(added)}`));
  if (removed) counts.append(element("span", "minus", `−${grouped.format(removed)}`));
  return counts;
}

function statusBadge(status) {
  const badge = element("span", `status ${status}`, LETTERS[status]);
  badge.title = status;
  return badge;
}

const cardTemplate = element(
  "article",
  "panel card",
  element(
    "header",
    "",
    Object.assign(element("button", "toggle"), { type: "button", ariaLabel: "Show lines" }),
    element("a", "path"),
    element("label", "", Object.assign(element("input"), { type: "checkbox" }), "Viewed"),
  ),
);
cardTemplate.tabIndex = -1;

class Card {
  // `view` says how lines are drawn: { split, eager }.
  constructor(row, view) {
    this.row = row;
    this.view = view;
    this.body = null;
    this.hash = `#${row.status === "unexplained" ? "unexplained" : "file"}=${encodeURIComponent(row.path).replaceAll("%2F", "/")}`;
    this.folder = row.path.slice(0, row.path.lastIndexOf("/") + 1);

    const name = element("span", "name", row.path.slice(this.folder.length));
    this.entry = element("a", "entry", statusBadge(row.status), name, lineCounts(row));
    this.entry.classList.toggle("minor", row.remarks.includes("docstrings only"));
    Object.assign(this.entry, { href: this.hash, title: row.title, tabIndex: -1 });

    this.element = cardTemplate.cloneNode(true);
    const [toggle, link, label] = this.element.firstChild.children;
    [this.toggle, this.checkbox] = [toggle, label.firstChild];
    link.append(row.title);
    link.href = this.hash;
    link.before(statusBadge(row.status));
    link.after(...row.remarks.map((remark) => element("span", "remark", remark)), lineCounts(row));
    toggle.disabled = !row.lines;
    toggle.ariaExpanded = false;
  }

  set viewed(viewed) {
    this.checkbox.checked = viewed;
    this.entry.classList.toggle("viewed", viewed);
  }

  get viewed() {
    return this.checkbox.checked;
  }

  get open() {
    return this.body !== null;
  }

  set open(open) {
    if (open === this.open || !this.row.lines) return;
    this.toggle.ariaExpanded = open;
    if (this.body) for (const part of [this.body, ...this.body.children]) nearWindow.unobserve(part);
    this.body?.remove();
    this.body = open ? this.element.appendChild(element("div", "lines")) : null;
    if (!open) return;
    const body = this.body;
    drawWhenNear(body, this.row.lines, () => this.fill(body));
    if (this.view.eager) drawNow(body);
  }

  redraw() {
    if (!this.open) return;
    this.open = false;
    this.open = true;
  }

  async fill(body) {
    // Beside a file that is all new or all gone there is nothing to show.
    const split = this.view.split && !["added", "removed", "handwritten"].includes(this.row.status);
    const rows = rowsOf(await hunksOf(this.row), split);
    if (body !== this.body) return;
    for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
      const part = rows.slice(start, start + BLOCK_ROWS);
      const block = body.appendChild(element("div"));
      drawWhenNear(block, part.length, () => {
        block.append(...part.map(drawRow));
        block.style.height = "";
      });
      if (start === 0 || this.view.eager) drawNow(block);
    }
    body.style.height = "";
  }
}
