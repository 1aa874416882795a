// Shows what a link leads to, even if a filter or the fold hides it, or says that it is not there.

import { linkTo } from "./address.js";
import { causeOf } from "./cause.js";
import { byId, element } from "./dom.js";
import { changesOf, fileAt } from "./files.js";
import { lineNear, nameOfLine } from "./lines.js";
import { hideMessage, showMessage } from "./message.js";
import { hold } from "./scrolling.js";

const FINDING_HEIGHT = 0.25; // how far down the window a finding is shown

const sayMissing = (what, name) => showMessage(`This report has no ${what} `, element("code", "", name), ".");

// `parts` is { viewer, findings }, each of which a page may lack.
export async function showTarget(target, parts) {
  hideMessage();
  document.querySelector("li.target")?.classList.remove("target");
  if (target.file) await showFile(target.file, target.line, parts);
  else if (target.cause) await showCause(target.cause, parts);
  else if (target.finding) showFinding(target.finding, parts);
  else if (target.section) showSection(target.section, parts);
}

function showSection(id, { findings }) {
  const section = byId(id);
  if (!section) return sayMissing("section", id);
  if (section.hidden) findings?.clearFilters();
  if (section instanceof HTMLDetailsElement) section.open = true;
  hold(section);
}

function showFinding(key, { findings }) {
  const finding = findings?.elementOf(key);
  if (!finding) return sayMissing("finding", key);
  if (finding.hidden) findings.clearFilters();
  finding.closest("details").open = true;
  finding.classList.add("target");
  hold(finding, innerHeight * FINDING_HEIGHT);
  finding.querySelector("a").focus({ preventScroll: true });
}

async function showCause(key, parts) {
  const finding = parts.findings?.elementOf(key);
  if (!finding) return sayMissing("finding", key);
  const cause = parts.viewer && (await causeOf(finding, parts.viewer.isFolded));
  if (!cause) {
    showFinding(key, parts);
    return showMessage("The file that declares this has no changed lines in this report.");
  }
  if (!cause.isFolded && byId("fold")) byId("fold").checked = false;
  await showFile(cause.file.path, cause.line, parts);
  const sentence = finding.querySelector(".sentence").cloneNode(true).childNodes;
  showMessage(...sentence, " ", linkTo({ finding: key }, "", "Back to the finding"));
}

async function showFile(path, lineName, { viewer }) {
  const file = fileAt(path);
  if (!file) return sayMissing("changed file", path);
  if (!changesOf(file, viewer.isFolded)) byId("fold").checked = false;
  await viewer.update();
  if (!viewer.find(file.path)) {
    byId("filter").value = "";
    await viewer.update();
  }
  const listed = viewer.find(file.path);
  if (listed && lineName) await listed.load();
  if (!viewer.shown.includes(listed)) return; // the reader changed the view meanwhile
  const line = lineName ? lineNear(listed.lines, lineName) : null;
  viewer.setOpen(listed, true);
  viewer.goTo(listed, line);
  if (lineName && (!line || nameOfLine(line) !== lineName)) sayMissing("change at the line", lineName);
}
