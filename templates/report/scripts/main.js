// Starts the page: wires its controls to its parts.

import { copyOneColumn } from "./copying.js";
import { byId } from "./dom.js";
import { Findings } from "./findings.js";
import { listenForKeys } from "./keys.js";
import { Navigation } from "./navigation.js";
import { printEveryLine } from "./printing.js";
import { lasting } from "./storage.js";
import { Viewer, roomForTwoColumns } from "./viewer.js";

// A switch that the browser remembers for every report.
function rememberSwitch(id, atFirst) {
  byId(id).checked = lasting.get(id) ?? atFirst;
  byId(id).addEventListener("change", () => lasting.set(id, byId(id).checked));
}

function startTheme() {
  const show = () => (document.documentElement.style.colorScheme = byId("dark").checked ? "dark" : "light");
  rememberSwitch("dark", matchMedia("(prefers-color-scheme: dark)").matches);
  byId("dark").addEventListener("change", show);
  show();
}

function startPage() {
  const viewer = byId("files") && new Viewer();
  const findings = byId("api") && new Findings();
  const navigation = new Navigation({ viewer, findings });
  if (viewer) {
    rememberSwitch("split", false);
    for (const id of ["filter", "search-lines"]) byId(id).addEventListener("input", () => navigation.onFileFilter());
    for (const source of [byId("fold"), byId("split"), roomForTwoColumns]) source?.addEventListener("change", () => navigation.onRedraw());
    copyOneColumn();
    printEveryLine(viewer);
  }
  byId("finding-filters")?.addEventListener("input", () => navigation.onFindingFilter());
  listenForKeys(viewer, navigation);
  navigation.arrive();
}

startTheme();
startPage();
