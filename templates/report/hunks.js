// From unified hunks to rows on screen. A package's text enters the page only as text nodes.

const MOST_PAIRINGS = 4000; // beyond these two, comparing would be felt
const MOST_WORD_CELLS = 250000;
const LEAST_LIKENESS = 0.4;
const MOST_HANGING = 8; // columns of its own indent that a wrapped line keeps
const KINDS = { "-": "del", "+": "ins", " ": "same", "@": "hunk", "\\": "hunk" };

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function wordsOf(text) {
  return text.match(/[\p{L}\p{N}_]+|\s+|[^]/gu) ?? [];
}

// The pairs [i, j], in order, whose scores have the greatest sum.
function bestPairs(rows, columns, score) {
  const width = columns + 1;
  const best = new Float32Array((rows + 1) * width);
  for (let i = rows - 1; i >= 0; i--) {
    for (let j = columns - 1; j >= 0; j--) {
      const at = i * width + j;
      best[at] = Math.max(best[at + width + 1] + score(i, j), best[at + width], best[at + 1]);
    }
  }
  const pairs = [];
  for (let i = 0, j = 0; i < rows && j < columns; ) {
    const at = i * width + j;
    if (best[at] === best[at + width]) i++;
    else if (best[at] === best[at + 1]) j++;
    else pairs.push([i++, j++]);
  }
  return pairs;
}

function likeness(one, other) {
  let shared = 0;
  for (const word of one) if (other.has(word)) shared++;
  const share = (2 * shared) / (one.size + other.size);
  return share >= LEAST_LIKENESS ? share : 0;
}

// Gives each removed line the added line that it became, if there is one.
function pairUp(removed, added) {
  if (!removed.length || !added.length) return;
  let pairs;
  if (removed.length === added.length || removed.length * added.length > MOST_PAIRINGS) {
    pairs = removed.slice(0, added.length).map((_, index) => [index, index]);
  } else {
    const namesIn = (line) => new Set(line.text.slice(0, 300).match(/\w+/g));
    const [before, after] = [removed.map(namesIn), added.map(namesIn)];
    pairs = bestPairs(removed.length, added.length, (i, j) => likeness(before[i], after[j]));
  }
  for (const [i, j] of pairs) [removed[i].twin, added[j].twin] = [added[j], removed[i]];
}

// One row a line, or side by side one row for a left and a right line.
function rowsOf(hunks, split) {
  const rows = [];
  let [before, after, removed, added] = [0, 0, [], []];
  const endRun = () => {
    pairUp(removed, added);
    if (!split) {
      for (const line of removed.concat(added)) rows.push([line]);
    } else {
      for (let i = 0, j = 0; i < removed.length || j < added.length; ) {
        const [left, right] = [removed[i], added[j]];
        const together = left?.twin === right;
        rows.push([left && (together || !left.twin) ? removed[i++] : null, right && (together || !right.twin) ? added[j++] : null]);
      }
    }
    [removed, added] = [[], []];
  };
  for (const raw of hunks.split("\n").slice(0, -1)) {
    const line = { kind: KINDS[raw[0]], text: raw.slice(1), before: "", after: "", twin: null };
    if (line.kind === "del") {
      line.before = before++;
      removed.push(line);
    } else if (line.kind === "ins") {
      line.after = after++;
      added.push(line);
    } else {
      endRun();
      const header = /^@@ -(\d+)\S* \+(\d+)/.exec(raw);
      if (header) [before, after] = [Number(header[1]), Number(header[2])];
      if (line.kind === "same") [line.before, line.after] = [before++, after++];
      else line.text = raw;
      rows.push(split && line.kind === "same" ? [line, line] : [line]);
    }
  }
  endRun();
  return rows;
}

// For both lines of a pair: runs of text that are in turn unchanged and changed.
function changedRuns(oldText, newText) {
  const [before, after] = [wordsOf(oldText), wordsOf(newText)];
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [rows, columns] = [before.length - head - tail, after.length - head - tail];
  const score = (i, j) => (before[head + i] === after[head + j] ? before[head + i].trim().length : 0);
  const pairs = rows * columns <= MOST_WORD_CELLS ? bestPairs(rows, columns, score) : [];
  const both = [before, after].map((words, side) => {
    const kept = new Set(pairs.map((pair) => head + pair[side]));
    const isKept = (at) => at < head || at >= words.length - tail || kept.has(at);
    const runs = [""];
    words.forEach((word, at) => {
      const same = isKept(at) || (!word.trim() && isKept(at - 1) && isKept(at + 1) && pairs.length > 0);
      if (same !== (runs.length % 2 === 1)) runs.push("");
      runs[runs.length - 1] += word;
    });
    return runs;
  });
  // Marks say nothing about a line that was rewritten.
  const unchanged = both[0].filter((_, at) => at % 2 === 0).join("").trim().length;
  const alike = unchanged >= LEAST_LIKENESS * Math.min(oldText.trim().length, newText.trim().length);
  return alike ? both : [[oldText], [newText]];
}

function codeCell(line) {
  if (line.twin && !line.runs) {
    const [removed, added] = line.kind === "del" ? [line, line.twin] : [line.twin, line];
    [removed.runs, added.runs] = changedRuns(removed.text, added.text);
  }
  const cell = element(line.kind === "same" ? "span" : line.kind, `code ${line.kind}`);
  cell.style.setProperty("--hang", `${Math.min(line.text.search(/[^ ]|$/), MOST_HANGING) + 2}ch`);
  (line.runs ?? [line.text]).forEach((run, at) => cell.append(at % 2 ? element("mark", "", run) : run));
  return cell;
}

function drawRow(row) {
  const number = (line, value) => element("span", `number ${line.kind}`, value);
  const [first] = row;
  if (first?.kind === "hunk") return element("div", "hunk", first.text);
  if (row.length === 1) return element("div", "row", number(first, first.before), number(first, first.after), codeCell(first));
  const half = (line, side) => (line ? [number(line, line[side]), codeCell(line)] : [element("span", "absent")]);
  return element("div", "row split", ...half(first, "before"), ...half(row[1], "after"));
}
