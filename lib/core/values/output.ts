import { flagEqual, fourOf, QUOTE, viewOf, ZERO } from "./ascii";

/** The digits of 0000 to 9999, as little-endian words. */
export const FOUR_DIGITS = new Int32Array(10_000).map(
  (_, n) => fourOf(ZERO) | (n / 1000) | (((n / 100) % 10) << 8) | (((n / 10) % 10) << 16) | ((n % 10) << 24),
);
const NOTHING = Buffer.alloc(0);

/** A growing buffer over an ArrayBuffer of its own. Callers `reserve` before they write. */
export class Output {
  bytes: Buffer;
  view: DataView;
  length = 0;
  private readonly mainView: DataView;

  /** `mainSource` is the buffer that most text is copied from. A view of it lets `quoted` move four bytes at a time. */
  constructor(
    capacity: number,
    private readonly mainSource: Uint8Array = NOTHING,
  ) {
    this.bytes = Buffer.allocUnsafeSlow(capacity);
    this.view = viewOf(this.bytes);
    this.mainView = viewOf(mainSource);
  }

  reserve(more: number): void {
    if (this.length + more > this.bytes.length) this.grow(more);
  }

  byte(value: number): void {
    this.bytes[this.length++] = value;
  }

  /** Four bytes, the lowest first. */
  word(value: number): void {
    this.view.setInt32(this.length, value, true);
    this.length += 4;
  }

  copy(source: Uint8Array, start: number, end: number): void {
    const { bytes } = this;
    let at = this.length;
    if (end - start > 128) bytes.set(source.subarray(start, end), at);
    else for (let i = start; i < end; i++) bytes[at++] = source[i]!;
    this.length += end - start;
  }

  /** In double quotes, with inner ones doubled. Needs twice the text's length, plus six. */
  quoted(source: Uint8Array, start: number, end: number): void {
    const { bytes } = this;
    let at = this.length;
    bytes[at++] = QUOTE;
    let i = start;
    if (source === this.mainSource && end + 4 <= source.length) {
      const { view, mainView } = this;
      for (; i < end; i += 4, at += 4) {
        const word = mainView.getInt32(i, true);
        const quotes = flagEqual(word, 0x22222222);
        if (quotes !== 0 && (end - i > 3 || quotes << (32 - 8 * (end - i)) !== 0)) break;
        view.setInt32(at, word, true);
      }
      if (i > end) at -= i - end;
    }
    for (; i < end; i++) {
      const byte = source[i]!;
      bytes[at++] = byte;
      if (byte === QUOTE) bytes[at++] = QUOTE;
    }
    bytes[at++] = QUOTE;
    this.length = at;
  }

  /** Puts quotes around UTF-8 that has none. Needs the text's length, plus ten. */
  enclosed(source: Uint8Array, start: number, end: number): void {
    if (source !== this.mainSource || end + 8 > source.length) return this.quoted(source, start, end);
    const { bytes, view, mainView, length } = this;
    const shift = (length + 1 - start) | 0;
    // Floats move eight bytes at a time. Only a NaN could change on the way, and no valid UTF-8 has the bytes of one.
    for (let i = start; i < end; i = (i + 8) | 0) view.setFloat64((i + shift) | 0, mainView.getFloat64(i, true), true);
    bytes[length] = bytes[end + shift] = QUOTE;
    this.length = end + shift + 1;
  }

  /** Stores whole words, so reserve three bytes more than the digits take. */
  integer(value: number): void {
    if (value < 0 || value > 2e9) return this.text(String(value));
    const high = (value / 10_000) | 0;
    if (high > 0) this.integer(high);
    const low = (value - high * 10_000) | 0;
    const width = high > 0 || low > 999 ? 4 : low > 99 ? 3 : low > 9 ? 2 : 1;
    this.view.setInt32(this.length, FOUR_DIGITS[low]! >> (32 - 8 * width), true);
    this.length += width;
  }

  /** Unlike the other writers, this reserves the room that it needs. */
  text(value: string): void {
    this.reserve(value.length * 3);
    this.length += this.bytes.write(value, this.length);
  }

  written(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  private grow(more: number): void {
    const larger = Buffer.allocUnsafeSlow(Math.max(this.bytes.length * 2, this.length + more));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
    this.view = viewOf(larger);
  }
}

/** A CSV cell in quotes, with those inside it doubled. */
export function quoteCell(text: string, quote: string = '"'): string {
  return quote + (text.includes(quote) ? text.replaceAll(quote, quote + quote) : text) + quote;
}

/** Text as a cell of a bulk-load line. */
export function textCell(text: string | null): string {
  return text === null ? "NULL" : quoteCell(text);
}
