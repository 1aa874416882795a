// The report's files, as `report/page.py` describes them.

import { byId, element, grouped } from "./dom.js";

const STATUS_LETTERS = { added: "A", removed: "D", renamed: "R", changed: "M", modified: "M", handwritten: "H", unverified: "U" };

export const report = JSON.parse(byId("data").textContent);

export const folderOf = (file) => file.path.slice(0, file.path.lastIndexOf("/") + 1);
export const titleOf = (file) => file.title ?? file.path;

// { added, removed, lines, place, remarks }, or null if the fold hides the whole file.
export function changesOf(file, isFolded) {
  return isFolded && "folded" in file ? file.folded : file.plain;
}

export function fileAt(path) {
  return report.files.find((file) => file.path === path) ?? report.files.find((file) => file.oldPath === path);
}

export function statusBadge(file) {
  const status = file.unexplained ? "unexplained" : file.status;
  const badge = element("span", `status ${status}`, file.unexplained ? "!" : STATUS_LETTERS[status]);
  badge.title = status;
  return badge;
}

export function lineCounts({ added, removed }) {
  const counts = element("span", "counts");
  if (added) counts.append(element("span", "plus", `+${grouped(added)}`));
  if (removed) counts.append(element("span", "minus", `−${grouped(removed)}`));
  return counts;
}
