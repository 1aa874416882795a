// What the reader typed into a filter: words that are wanted, and after a minus words that are not.

// `s3.Bucket`, `s3/bucket`, `HarRegistry` and `har_registry` each name a thing in another spelling.
export const plainName = (name) => name.toLowerCase().replaceAll("_", "").replaceAll("/", ".");

export class Query {
  constructor(text) {
    const words = text.toLowerCase().match(/-?[^\s-]\S*/g) ?? [];
    this.wanted = words.filter((word) => !word.startsWith("-"));
    this.plainWanted = this.wanted.map(plainName);
    this.plainUnwanted = words.filter((word) => word.startsWith("-")).map((word) => plainName(word.slice(1)));
    this.isEmpty = !words.length;
  }

  // These three take text that went through `plainName`.
  rejects(plain) {
    return this.plainUnwanted.some((word) => plain.includes(word));
  }

  wordsNotIn(plain) {
    return this.wanted.filter((_, at) => !plain.includes(this.plainWanted[at]));
  }

  matches(plain) {
    return !this.rejects(plain) && !this.wordsNotIn(plain).length;
  }
}
