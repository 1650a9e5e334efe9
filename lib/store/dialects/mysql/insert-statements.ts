const [QUOTE, COMMA, LF, BACKSLASH, LETTER_N, LETTER_X] = [0x22, 0x2c, 0x0a, 0x5c, 0x4e, 0x58];
const [OPEN, CLOSE] = [0x28, 0x29];
/** MySQL 8 takes a fifth longer for each row of a list of 1 MB, whose parse tree outgrows the processor's cache. */
const LIST_BYTES = 96 << 10;

/**
 * Bulk-load lines as the value lists of multi-row INSERTs, for servers that forbid `LOAD DATA LOCAL`.
 * A quoted cell is a string literal already, once its backslashes are doubled; bare cells gain quotes, other than
 * NULL and bytes such as X'4F'. Only a list of one row can be longer than `maxBytes`.
 */
export function* valueLists(lines: Uint8Array, maxBytes: number = LIST_BYTES): Generator<string> {
  // At worst, a line of one digit grows from two bytes to six.
  const out = Buffer.allocUnsafe(lines.length * 3);
  let length = 0;
  let at = 0;
  const limit = Math.min(maxBytes, LIST_BYTES);
  while (at < lines.length) {
    if (length > 0) out[length++] = COMMA;
    const rowStart = length;
    out[length++] = OPEN;
    for (let separator = COMMA; separator === COMMA;) {
      if (lines[at] === QUOTE) {
        for (let quotes = 0; quotes % 2 === 1 || lines[at] === QUOTE;) {
          const byte = (out[length++] = lines[at++]!);
          if (byte === QUOTE) quotes++;
          else if (byte === BACKSLASH) out[length++] = BACKSLASH;
        }
      } else {
        const quoted = lines[at] !== LETTER_N && lines[at] !== LETTER_X;
        if (quoted) out[length++] = QUOTE;
        while (lines[at] !== COMMA && lines[at] !== LF) out[length++] = lines[at++]!;
        if (quoted) out[length++] = QUOTE;
      }
      separator = lines[at++]!;
      out[length++] = separator === COMMA ? COMMA : CLOSE;
    }
    if (length > limit && rowStart > 0) {
      yield out.toString("utf8", 0, rowStart - 1);
      length = out.copy(out, 0, rowStart, length);
    }
  }
  if (length > 0) yield out.toString("utf8", 0, length);
}
