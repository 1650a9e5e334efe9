import { BACKSLASH, CAPITAL_N, CAPITAL_X, COMMA, isDigit, LF, QUOTE } from "@/lib/core/values/ascii";

const [OPEN, CLOSE] = [0x28, 0x29];
/** MySQL 8 takes a fifth longer for each row of a list of 1 MB, whose parse tree outgrows the processor's cache. */
const LIST_BYTES = 96 << 10;
/** A longer run of digits may be a time, which would lose its leading zeros as a number. */
const MAX_NUMBER_DIGITS = 13;

/** Each list is made into a string at once, so one buffer serves for all that fit it. */
const shared = Buffer.allocUnsafeSlow(2 * LIST_BYTES);

/** Writes lines as rows. What does not fit `out` is dropped, but still counted in `length`. */
class ListWriter {
  at = 0;
  length = 0;

  constructor(private readonly lines: Uint8Array) {}

  /** Writes the line at `at`, with a comma after it. */
  writeRow(out: Buffer): void {
    const { lines } = this;
    let { at, length } = this;
    out[length++] = OPEN;
    for (let separator = COMMA; separator === COMMA;) {
      let byte = lines[at]!;
      if (byte === QUOTE) {
        // A doubled quote is read as the end of one text and the start of another.
        while (byte === QUOTE) {
          out[length++] = QUOTE;
          while ((byte = lines[++at]!) !== QUOTE) {
            out[length++] = byte;
            if (byte === BACKSLASH) out[length++] = BACKSLASH;
          }
          out[length++] = QUOTE;
          byte = lines[++at]!;
        }
      } else {
        let end = at;
        while (isDigit(lines[end]!)) end++;
        const isWhole = end > at && end - at <= MAX_NUMBER_DIGITS && (lines[end] === COMMA || lines[end] === LF);
        const quoted = !isWhole && byte !== CAPITAL_N && byte !== CAPITAL_X;
        if (quoted) out[length++] = QUOTE;
        for (; byte !== COMMA && byte !== LF; byte = lines[++at]!) out[length++] = byte;
        if (quoted) out[length++] = QUOTE;
      }
      separator = lines[at++]!;
      out[length++] = separator === COMMA ? COMMA : CLOSE;
    }
    out[length++] = COMMA;
    this.at = at;
    this.length = length;
  }

  /** As many rows as fit `limit` bytes, or else one. */
  nextList(limit: number): string {
    let [at, length] = [this.at, (this.length = 0)];
    while (this.at < this.lines.length) {
      this.writeRow(shared);
      if (this.length > limit) break;
      ({ at, length } = this);
    }
    const rowBytes = this.length;
    this.at = at;
    if (length > 0) return shared.toString("utf8", 0, length - 1);
    const out = Buffer.allocUnsafe(rowBytes);
    this.length = 0;
    this.writeRow(out);
    return out.toString("utf8", 0, rowBytes - 1);
  }
}

/**
 * Bulk-load lines as the value lists of multi-row INSERTs, for servers that forbid `LOAD DATA LOCAL`.
 * A quoted cell is a string literal already, once its backslashes are doubled; bare cells gain quotes, other than
 * short whole numbers, NULL and bytes such as X'4F'. Only a list of one row can be longer than `maxBytes`.
 */
export function* valueLists(lines: Uint8Array, maxBytes: number = LIST_BYTES): Generator<string> {
  const writer = new ListWriter(lines);
  while (writer.at < lines.length) yield writer.nextList(Math.min(maxBytes, LIST_BYTES));
}
