// An attached table takes rows as fast as one thread of its server can read them, so cells are written in few bytes.
// They are copied four bytes at a time, so both buffers need three bytes of room after the cell.
import {
  BACKSLASH,
  CAPITAL_N,
  CAPITAL_X,
  COMMA,
  firstFlag,
  flagEqual,
  fourOf,
  isDigit,
  LF,
  QUOTE,
} from "@/lib/core/values/ascii";
import type { Output } from "@/lib/core/values/output";

/** The length of `2026-03-01 09:05:00`. */
export const TIME_LENGTH = 19;

const [COMMAS, QUOTES, FEEDS, BACKSLASHES] = [fourOf(COMMA), fourOf(QUOTE), fourOf(LF), fourOf(BACKSLASH)];

export function copyCell(source: DataView, start: number, end: number, out: Output): void {
  const { view, length } = out;
  const shift = (length - start) | 0;
  for (let at = start; at < end; at = (at + 4) | 0) view.setInt32((at + shift) | 0, source.getInt32(at, true), true);
  out.length = end + shift;
}

/** The server takes 2% less time for a row whose time is written as `20260301090500`. */
export function copyDigits(source: DataView, start: number, out: Output): void {
  const { view, length } = out;
  const twoPairs = (at: number): number => source.getUint16(at, true) | (source.getUint16(at + 3, true) << 16);
  view.setInt32(length, source.getInt32(start, true), true);
  view.setInt32(length + 4, twoPairs(start + 5), true);
  view.setInt32(length + 8, twoPairs(start + 11), true);
  view.setInt16(length + 12, source.getUint16(start + 17, true), true);
  out.length = length + 14;
}

/** A time that `copyDigits` wrote, as the server prints it. */
export const withSeparators = (cell: string): string =>
  cell.replace(/^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)/, "$1-$2-$3 $4:$5:$6");

/**
 * Copies a quoted text without its quotes, which saves another 2%. False, with nothing written, if it needs them:
 * it has a sign that means something in a line or in SQL, or begins as a number, `NULL` or `X'4F'` does.
 */
export function copyBare(source: DataView, start: number, end: number, out: Output): boolean {
  const first = source.getUint8(start + 1);
  if (first === QUOTE || isDigit(first) || first === CAPITAL_N || first === CAPITAL_X) return false;
  const { view, length } = out;
  const shift = (length - start - 1) | 0;
  // The closing quote ends the loop, if no other sign does.
  for (let at = start + 1; ; at = (at + 4) | 0) {
    const word = source.getInt32(at, true);
    view.setInt32((at + shift) | 0, word, true);
    const signs =
      flagEqual(word, COMMAS) | flagEqual(word, QUOTES) | flagEqual(word, FEEDS) | flagEqual(word, BACKSLASHES);
    if (signs === 0) continue;
    if (at + firstFlag(signs) !== end - 1) return false;
    out.length = end - 1 + shift;
    return true;
  }
}
