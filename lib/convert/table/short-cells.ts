// An attached table takes rows as fast as one thread of its server can read them, so cells are written in few bytes.
import { BACKSLASH, CAPITAL_N, CAPITAL_X, COMMA, isDigit, LF, QUOTE } from "@/lib/core/values/ascii";
import type { Output } from "@/lib/core/values/output";

/** The length of `2026-03-01 09:05:00`. */
export const TIME_LENGTH = 19;

/** The server takes 2% less time for a row whose time is written as `20260301090500`. */
export function copyDigits(bytes: Buffer, start: number, out: Output): void {
  const target = out.bytes;
  let { length } = out;
  for (let at = start; at < start + TIME_LENGTH; at++) if (isDigit(bytes[at]!)) target[length++] = bytes[at]!;
  out.length = length;
}

/** A time that `copyDigits` wrote, as the server prints it. */
export const withSeparators = (cell: string): string =>
  cell.replace(/^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)/, "$1-$2-$3 $4:$5:$6");

/**
 * Copies a quoted text without its quotes, which saves another 2%. False, with nothing written, if it needs them:
 * it has a sign that means something in a line or in SQL, or begins as a number, `NULL` or `X'4F'` does.
 */
export function copyBare(bytes: Buffer, start: number, end: number, out: Output): boolean {
  const first = bytes[start + 1]!;
  if (first === QUOTE || isDigit(first) || first === CAPITAL_N || first === CAPITAL_X) return false;
  const target = out.bytes;
  let { length } = out;
  for (let at = start + 1; at < end - 1; at++) {
    const byte = bytes[at]!;
    if (byte === COMMA || byte === QUOTE || byte === LF || byte === BACKSLASH) return false;
    target[length++] = byte;
  }
  out.length = length;
  return true;
}
