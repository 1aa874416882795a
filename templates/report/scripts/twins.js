// Which removed line became which added line, and which of their words changed.

const MOST_PAIRINGS = 4000; // beyond these two, comparing would be felt
const MOST_WORD_CELLS = 250000;
const LEAST_LIKENESS = 0.4;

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
export function pairUp(removed, added) {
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

// For both lines of a pair: runs of text that are in turn unchanged and changed.
export function changedRuns(oldText, newText) {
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
