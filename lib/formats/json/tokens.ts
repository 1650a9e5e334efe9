import { BACKSLASH, COMMA, firstFlag, flagEqual, QUOTE, SPACE } from "@/lib/core/values/ascii";
import { NEED_MORE } from "../boundaries";

export const OPEN_ARRAY = 91;
export const CLOSE_ARRAY = 93;
export const OPEN_OBJECT = 123;
export const CLOSE_OBJECT = 125;

export function skipSpace(bytes: Buffer, from: number): number {
  let at = from;
  while (at < bytes.length && bytes[at]! <= SPACE) at++;
  return at;
}

/** Skips ahead to a quote or a backslash. Near `end` it stops short of them. */
export function nextInString(view: DataView, from: number, end: number): number {
  let at = from;
  for (; at + 4 <= end; at += 4) {
    const word = view.getInt32(at, true);
    const found = flagEqual(word, 0x22222222) | flagEqual(word, 0x5c5c5c5c);
    if (found !== 0) return at + firstFlag(found);
  }
  return at;
}

/** Skips the commas and spaces between two records. Arrays that follow one another read as one. */
export function skipGap(bytes: Buffer, from: number): number {
  for (let at = skipSpace(bytes, from); ; at = skipSpace(bytes, at + 1)) {
    if (at >= bytes.length) return at;
    if (bytes[at] === CLOSE_ARRAY) {
      const next = skipSpace(bytes, at + 1);
      if (bytes[next] !== OPEN_ARRAY) return at;
      at = next;
    } else if (bytes[at] !== COMMA) return at;
  }
}

/** The place after the value at `start`, going by quotes and brackets alone, or NEED_MORE. */
export function valueEnd(bytes: Buffer, start: number): number {
  const { length } = bytes;
  let depth = 0;
  for (let at = start; at < length; at++) {
    let byte = bytes[at]!;
    if (byte === QUOTE) {
      for (at++; at < length && (byte = bytes[at]!) !== QUOTE; at++) if (byte === BACKSLASH) at++;
      if (depth === 0 && at < length) return at + 1;
    } else if ((byte | 32) === OPEN_OBJECT) depth++;
    else if ((byte | 32) === CLOSE_OBJECT) {
      if (--depth <= 0) return depth === 0 || at === start ? at + 1 : at;
    } else if (depth === 0 && (byte === COMMA || byte <= SPACE)) return at;
  }
  return NEED_MORE;
}
