// Unified hunks as lines. Each has a kind, its text, and its number in the `old` and `new` version, or null.

const LINE_KINDS = { "-": "del", "+": "ins", " ": "same", "@": "hunk", "\\": "hunk", "#": "heading" };
const HUNK_HEADER = /^@@ -(?<old>\d+)\S* \+(?<new>\d+)/;

export const isChange = (line) => line.kind === "del" || line.kind === "ins";
export const isCode = (line) => isChange(line) || line.kind === "same";

export function parseLines(hunks) {
  const next = { old: 0, new: 0 };
  return hunks.split("\n").slice(0, -1).map((raw) => {
    const kind = LINE_KINDS[raw[0]];
    const start = kind === "hunk" && HUNK_HEADER.exec(raw)?.groups;
    if (start) Object.assign(next, { old: Number(start.old), new: Number(start.new) });
    return {
      kind,
      text: kind === "hunk" ? raw : raw.slice(1),
      old: kind === "del" || kind === "same" ? next.old++ : null,
      new: kind === "ins" || kind === "same" ? next.new++ : null,
    };
  });
}

// A line's name in a link: "new:12" or "old:7".
export const nameOfLine = (line) => (line.new === null ? `old:${line.old}` : `new:${line.new}`);

// The line of that name, or else the nearest on its side. Null if the side has none.
export function lineNear(lines, name) {
  const [side, number] = name.split(":");
  const distance = (line) => (Number.isInteger(line?.[side]) ? Math.abs(line[side] - number) : Infinity);
  return lines.reduce((best, line) => (distance(line) < distance(best) ? line : best), null);
}
