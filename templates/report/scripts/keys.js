// The keyboard.

import { byId } from "./dom.js";
import { isViewed } from "./marks.js";

export function listenForKeys(viewer, navigation) {
  const click = (id) => () => byId(id)?.click();
  const actions = { d: click("dark"), "?": click("show-keys") };
  if (viewer) {
    const onActive = (act) => () => viewer.active && act(viewer.active);
    Object.assign(actions, {
      j: () => stepFile(viewer, navigation, 1),
      k: () => stepFile(viewer, navigation, -1),
      n: () => stepHit(viewer, navigation, 1),
      p: () => stepHit(viewer, navigation, -1),
      o: onActive((listed) => viewer.setOpen(listed, !listed.isOpen)),
      v: onActive((listed) => viewer.setViewed(listed, !isViewed(listed.file))),
      "/": focusFilter,
      s: click("split"),
      f: click("fold"),
    });
    byId("sidebar").addEventListener("keydown", (event) => onSidebarKey(event, viewer, navigation));
  }

  addEventListener("keydown", (event) => {
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (viewer && !viewer.layout.isEager && isBrowserFind(event) && event.target !== byId("filter")) {
      // The browser's search would miss what is not drawn. Pressed again, the keys open it after all.
      event.preventDefault();
      focusFilter();
    } else if (event.target.type === "search") {
      if (event.key === "Escape" && !event.target.value) event.target.blur();
    } else if (!hasModifier && Object.hasOwn(actions, event.key)) {
      event.preventDefault();
      actions[event.key]();
    }
  });
}

const isBrowserFind = (event) => event.key === "f" && (event.ctrlKey || event.metaKey) && !event.altKey;

function focusFilter() {
  byId("filter").focus();
  byId("filter").select();
}

function stepFile(viewer, navigation, by) {
  const listed = viewer.shown[viewer.active ? viewer.shown.indexOf(viewer.active) + by : 0];
  if (!listed) return;
  if (!isViewed(listed.file)) viewer.setOpen(listed, true);
  navigation.goTo(listed);
}

// To the next or the previous matching line, and from the last one round to the first.
async function stepHit(viewer, navigation, by) {
  await viewer.listed;
  const inOrder = (items) => (by > 0 ? items : items.toReversed());
  const files = inOrder(viewer.shown);
  const start = Math.max(files.indexOf(viewer.current), 0);
  for (const [turn, listed] of [...files.slice(start), ...files.slice(0, start + 1)].entries()) {
    if (!listed.hits) continue;
    await listed.load();
    const lines = inOrder(listed.lines);
    const passed = turn === 0 ? lines.indexOf(listed.target) : -1;
    const hit = lines.find((line, at) => at > passed && listed.isHit(line));
    if (hit) return viewer.shown.includes(listed) && navigation.goTo(listed, hit);
  }
}

function onSidebarKey(event, viewer, navigation) {
  const at = viewer.shown.indexOf(viewer.fileList.focused);
  const entryAt = (index) => viewer.shown[index] && viewer.fileList.entryOf(viewer.shown[index]);
  if (event.key === "Enter" && event.target === byId("filter")) goToFirstMatch(viewer, navigation);
  else if (event.key === "ArrowDown") entryAt(at + 1)?.focus();
  else if (event.key === "ArrowUp") (entryAt(at - 1) ?? byId("filter")).focus();
  else return;
  event.preventDefault();
}

async function goToFirstMatch(viewer, navigation) {
  const [named] = viewer.listing.named;
  viewer.select(null);
  if (named) await navigation.follow({ file: named.file.path });
  else await stepHit(viewer, navigation, 1);
}
