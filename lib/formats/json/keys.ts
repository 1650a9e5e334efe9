/** A key at one place in the records. Records mostly repeat their keys in order, so each knows which came next. */
export class KeyNode {
  /** The key that followed last time. */
  next: KeyNode | null = null;
  /** The key that its object began with last time. */
  first: KeyNode | null = null;
  /** The index of its field, or -1 until it has held a value other than an object. */
  field = -1;
  readonly children = new Map<string, KeyNode>();
  /** The key as it is written, quotes included, in words of four bytes; the last may overlap. */
  private readonly words: Int32Array;
  readonly length: number;

  constructor(
    readonly path: string,
    written: Buffer,
    readonly unsplit: boolean,
  ) {
    this.length = written.length;
    const padded = Buffer.concat([written], Math.max(written.length, 4));
    this.words = Int32Array.from({ length: Math.ceil(padded.length / 4) }, (_, i) =>
      padded.readInt32LE(Math.min(i * 4, padded.length - 4)),
    );
  }

  /** Whether the bytes from `at` are this key. It reads nothing from `end` on. */
  standsAt(view: DataView, at: number, end: number): boolean {
    const { words, length } = this;
    if (at + length + 2 > end) return false;
    if (length < 4) return (view.getInt32(at, true) & ((1 << (length * 8)) - 1)) === words[0];
    const last = words.length - 1;
    for (let i = 0; i < last; i++) if (view.getInt32(at + i * 4, true) !== words[i]) return false;
    return view.getInt32(at + length - 4, true) === words[last];
  }
}
