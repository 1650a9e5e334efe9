import { LastView } from "@/lib/core/values/last-view";

const MAX_WORDS = 8;

/** Remembers a text of 4 to 32 bytes, and recognises it again four bytes at a time. */
export class LastText {
  /** 0 while it holds none. */
  length = 0;
  /** The last word overlaps the one before it, so that it ends with the text. */
  private readonly words = new Int32Array(MAX_WORDS);
  private readonly lastView = new LastView();

  keep(bytes: Buffer, start: number, end: number): void {
    const view = this.lastView.of(bytes);
    this.length = end - start >= 4 && end - start <= 4 * MAX_WORDS ? end - start : 0;
    for (let at = 0; at < this.length; at += 4)
      this.words[at >> 2] = view.getInt32(Math.min(start + at, end - 4), true);
  }

  forget(): void {
    this.length = 0;
  }

  isAt(bytes: Buffer, start: number, end: number): boolean {
    const { length, words } = this;
    if (length === 0 || start + length > end) return false;
    const view = this.lastView.of(bytes);
    let at = 0;
    for (; at + 4 < length; at += 4) if (view.getInt32(start + at, true) !== words[at >> 2]) return false;
    return view.getInt32(start + length - 4, true) === words[at >> 2];
  }
}
