// Finds the changed line behind a finding.
//
// A finding's places are where the thing is declared. That line has often changed, but a default, a secret or an
// alias is set further down, so the nearest changed line that names the thing or its value comes next.

import { changesOf, fileAt } from "./files.js";
import { isChange, lineNear, nameOfLine, parseLines } from "./lines.js";
import { hunksOf } from "./packs.js";
import { plainName } from "./query.js";

const DOCUMENTED_PARAMETER = /^\s*:param /;

const namesIn = (text) => text.match(/\w+/g)?.map(plainName) ?? [];

// { file, line, isFolded }, where `line` is a name or null. Null if none of the finding's files is in the report.
export async function causeOf(finding, isFolded) {
  const places = JSON.parse(finding.dataset.places)
    .map(([path, line, side]) => ({ file: fileAt(path), name: `${side}:${line}`, side, line }))
    .filter((place) => place.file);
  if (!places.length) return null;
  const clues = JSON.parse(finding.dataset.clues).map(namesIn).filter((names) => names.length);
  const mentionsClue = (line) => {
    const names = DOCUMENTED_PARAMETER.test(line.text) ? [] : namesIn(line.text);
    return clues.some((clue) => clue.every((name) => names.includes(name)));
  };
  const declaring = (changed, place) => changed.find((line) => line[place.side] === place.line);
  const mentioning = (changed, place) => lineNear(changed.filter(mentionsClue), place.name);
  const nearest = (changed, place) => lineNear(changed, place.name);

  const views = await Promise.all([...new Set([isFolded, false])].map((each) => changesAt(places, each)));
  // What the fold leaves is the likelier cause, so it is unfolded only if that has no sign of the finding.
  const attempts = [...views.map((view) => [view, [declaring, mentioning]]), ...views.map((view) => [view, [nearest]])];
  for (const [view, finders] of attempts) {
    const found = finders
      .map((finder) => view.map((each) => ({ ...each, line: finder(each.changed, each.place) })).filter((each) => each.line))
      .find((candidates) => candidates.length);
    if (found) {
      const best = found.reduce((one, other) => (distanceOf(other) <= distanceOf(one) ? other : one));
      return { file: best.place.file, line: nameOfLine(best.line), isFolded: best.isFolded };
    }
  }
  return { file: places.at(-1).file, line: null, isFolded };
}

const distanceOf = ({ line, place }) => Math.abs(line[place.side] - place.line);

async function changesAt(places, isFolded) {
  const found = [];
  for (const place of places) {
    const changes = changesOf(place.file, isFolded);
    if (changes) found.push({ place, isFolded, changed: parseLines(await hunksOf(changes)).filter(isChange) });
  }
  return found;
}
