// Which files a filter keeps: at once those that it names, and then those whose lines hold its words.

import { changesOf, report, titleOf } from "./files.js";
import { isCode, parseLines } from "./lines.js";
import { hunksOf } from "./packs.js";
import { plainName } from "./query.js";

const CODE_LINE_START = /[-+ ]/;

// A file as the page now shows it.
class ListedFile {
  constructor(file, changes) {
    this.file = file;
    this.changes = changes;
    this.hunks = null;
    this.isOpen = false;
    this.sought = []; // the words that a matching line holds
    this.hits = 0; // how many lines match
    this.target = null; // the line that the reader went to
  }

  get label() {
    const { file, changes } = this;
    const words = [file.path, titleOf(file), file.status, file.unexplained && "unexplained", ...(changes.remarks ?? [])];
    return plainName(words.filter(Boolean).join(" "));
  }

  async load() {
    this.hunks ??= await hunksOf(this.changes);
  }

  // Only after `load`.
  get lines() {
    return (this.parsed ??= parseLines(this.hunks));
  }

  isHit(line) {
    return this.sought.length > 0 && isCode(line) && holdsAll(line.text.toLowerCase(), this.sought);
  }
}

const holdsAll = (text, words) => words.every((word) => text.includes(word));

export class Listing {
  constructor(query, isFolded, searchesLines) {
    this.all = report.files.filter((file) => changesOf(file, isFolded)).map((file) => new ListedFile(file, changesOf(file, isFolded)));
    this.named = query.isEmpty ? this.all : [];
    this.searched = [];
    for (const listed of query.isEmpty ? [] : this.all) {
      const { label } = listed;
      if (query.rejects(label)) continue;
      const missing = query.wordsNotIn(label);
      if (!missing.length) this.named.push(listed);
      if (!searchesLines || !query.wanted.length) continue;
      // `tank size` asks for the lines with "size" in the files of tanks.
      listed.sought = missing.length ? missing : query.wanted;
      this.searched.push(listed);
    }
  }

  // Counts each file's matching lines, and gives the files that only those bring in.
  // `goOn` is told the share that is done, and ends the search by returning false.
  async searchLines(goOn) {
    const inPackOrder = this.searched.toSorted((one, other) => one.changes.place[0] - other.changes.place[0]);
    for (const [done, listed] of inPackOrder.entries()) {
      if (!goOn(done / inPackOrder.length)) return [];
      listed.hits = countHits((await hunksOf(listed.changes)).toLowerCase(), listed.sought);
    }
    const named = new Set(this.named);
    return this.searched.filter((listed) => listed.hits && !named.has(listed));
  }
}

// As `isHit` for each line, without the cost of splitting the hunks into lines.
function countHits(hunks, words) {
  let hits = 0;
  for (let found = hunks.indexOf(words[0]); found >= 0; ) {
    const [start, end] = [hunks.lastIndexOf("\n", found) + 1, hunks.indexOf("\n", found)];
    if (CODE_LINE_START.test(hunks[start]) && holdsAll(hunks.slice(start + 1, end), words)) hits++;
    found = hunks.indexOf(words[0], end);
  }
  return hits;
}
