// Finds the changed line behind a finding.
//
// A finding's places are where the thing is declared. That line has often changed, but a default, a secret or an
// alias is set further down. Its clues, from `report/findings_html.py`, are the words of such a line.

import { changesOf, fileAt } from "./files.js";
import { isChange, lineNear, nameOfLine, parseLines } from "./lines.js";
import { hunksOf } from "./packs.js";
import { plainName } from "./query.js";

const DOCUMENTED_PARAMETER = /^\s*:param /;

const namesIn = (text) => text.match(/\w+/g)?.map(plainName) ?? [];
const isDeclaration = (line, place) => line[place.side] === place.line;
const isAnyLine = () => true;

function fitsOneOf(clues) {
  const wanted = clues.map(namesIn).filter((names) => names.length);
  return (line) => {
    const names = wanted.length && !DOCUMENTED_PARAMETER.test(line.text) ? namesIn(line.text) : [];
    return wanted.some((clue) => clue.every((name) => names.includes(name)));
  };
}

// The places, each with the changed lines of its file.
async function withChangedLines(places, isFolded) {
  const found = [];
  for (const place of places) {
    const changes = changesOf(place.file, isFolded);
    if (changes) found.push({ ...place, isFolded, changed: parseLines(await hunksOf(changes)).filter(isChange) });
  }
  return found;
}

// Of the changed lines that pass the test, the nearest to its place. In a tie the new version's wins.
function nearestPassing(places, test) {
  let best = null;
  for (const place of places) {
    const line = lineNear(place.changed.filter((each) => test(each, place)), `${place.side}:${place.line}`);
    const distance = line && Math.abs(line[place.side] - place.line);
    if (line && (!best || distance <= best.distance)) best = { file: place.file, line: nameOfLine(line), isFolded: place.isFolded, distance };
  }
  return best;
}

// { file, line, isFolded }, where `line` is a name or null. Null if none of the finding's files is in the report.
export async function causeOf(finding, isFolded) {
  const places = JSON.parse(finding.dataset.places)
    .map(([path, line, side]) => ({ file: fileAt(path), line, side }))
    .filter((place) => place.file);
  if (!places.length) return null;
  const { strong, weak } = JSON.parse(finding.dataset.clues);
  const signs = [fitsOneOf(strong), isDeclaration, fitsOneOf(weak)];
  const views = await Promise.all([...new Set([isFolded, false])].map((each) => withChangedLines(places, each)));
  // What the fold leaves is the likelier cause, so it is unfolded only if that has no sign of the finding.
  for (const tests of [signs, [isAnyLine]]) {
    for (const view of views) {
      for (const test of tests) {
        const cause = nearestPassing(view, test);
        if (cause) return cause;
      }
    }
  }
  return { file: places.at(-1).file, line: null, isFolded };
}
