// "Viewed" marks. Each has a key of its own, so that no tab writes over another's.

import { report } from "./files.js";
import { lasting } from "./storage.js";

const MARK_PREFIX = `${report.identity}:viewed:`;
let viewedPaths = new Set(lasting.keysAfter(MARK_PREFIX));

export const isViewed = (file) => viewedPaths.has(file.path);

export function setViewed(file, viewed) {
  if (viewed) viewedPaths.add(file.path);
  else viewedPaths.delete(file.path);
  lasting.set(MARK_PREFIX + file.path, viewed || null);
}

export function onMarksFromOtherTabs(listener) {
  addEventListener("storage", () => {
    viewedPaths = new Set(lasting.keysAfter(MARK_PREFIX));
    listener();
  });
}
