// Lines as rows on screen.

import { element } from "./dom.js";
import { isChange, isCode } from "./lines.js";
import { changedRuns, pairUp } from "./twins.js";

const MOST_HANGING = 8; // columns of its own indent that a wrapped line keeps

// One row a line, or side by side one row for an old and a new line, of which one may be null.
export function rowsOf(lines, isSplit) {
  const rows = [];
  let run = [];
  const endRun = () => {
    const [removed, added] = ["del", "ins"].map((kind) => run.filter((line) => line.kind === kind));
    pairUp(removed, added);
    for (const row of isSplit ? besideTwins(removed, added) : run.map((line) => [line])) rows.push(row);
    run = [];
  };
  for (const line of lines) {
    if (isChange(line)) {
      run.push(line);
    } else {
      if (run.length) endRun();
      rows.push(isSplit && line.kind === "same" ? [line, line] : [line]);
    }
  }
  endRun();
  return rows;
}

function* besideTwins(removed, added) {
  for (let i = 0, j = 0; i < removed.length || j < added.length; ) {
    const [left, right] = [removed[i], added[j]];
    const isDue = (line) => line && (left?.twin === right || !line.twin);
    yield [isDue(left) ? removed[i++] : null, isDue(right) ? added[j++] : null];
  }
}

function codeCell(line, side = "") {
  if (line.twin && !line.runs) {
    const [removed, added] = line.kind === "del" ? [line, line.twin] : [line.twin, line];
    [removed.runs, added.runs] = changedRuns(removed.text, added.text);
  }
  const cell = element(line.kind === "same" ? "span" : line.kind, `code ${line.kind} ${side}`);
  cell.style.setProperty("--hang", `${Math.min(line.text.search(/[^ ]|$/), MOST_HANGING) + 2}ch`);
  (line.runs ?? [line.text]).forEach((run, at) => cell.append(at % 2 ? element("mark", "", run) : run));
  return cell;
}

export function drawRow(row) {
  const number = (line, side) => element("span", `number ${line.kind}`, line[side] ?? "");
  const half = (line, side) => (line ? [number(line, side), codeCell(line, side)] : [element("span", "absent")]);
  const [first, second] = row;
  if (row.length === 2) return element("div", "row split", ...half(first, "old"), ...half(second, "new"));
  if (!isCode(first)) return element("div", first.kind, first.text);
  return element("div", "row", number(first, "old"), number(first, "new"), codeCell(first));
}
