export const TAB = 9;
export const LF = 10;
export const CR = 13;
export const SPACE = 32;
export const QUOTE = 34;
export const APOSTROPHE = 39;
export const PLUS = 43;
export const COMMA = 44;
export const MINUS = 45;
export const POINT = 46;
export const SLASH = 47;
export const ZERO = 48;
export const COLON = 58;
export const CAPITAL_N = 78;
export const CAPITAL_X = 88;
export const BACKSLASH = 92;

export function isDigit(byte: number): boolean {
  return (byte - ZERO) >>> 0 < 10;
}

export function isLetter(byte: number): boolean {
  return ((byte | 32) - 97) >>> 0 < 26;
}

/** Whether `word` stands at `at`. For a few bytes this beats a call into Node. */
export function hasAt(bytes: Uint8Array, at: number, word: Uint8Array): boolean {
  if (at + word.length > bytes.length) return false;
  for (let i = 0; i < word.length; i++) if (bytes[at + i] !== word[i]) return false;
  return true;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

// The hot loops read four bytes at a time, little-endian. A mask flags the matching bytes by their high bit.
// Only its first flag can be trusted, because the subtraction borrows from the bytes after a match.

/** `byte` four times over, for `flagEqual`. */
export function fourOf(byte: number): number {
  return Math.imul(byte, 0x01010101);
}

export function flagEqual(word: number, four: number): number {
  const difference = word ^ four;
  return ((difference - 0x01010101) | 0) & ~difference & 0x80808080;
}

/** Flags line ends, along with the other bytes up to CR. */
export function flagControls(word: number): number {
  return ((word - 0x0e0e0e0e) | 0) & ~word & 0x80808080;
}

/** The index of the first flagged byte, from 0 to 3. */
export function firstFlag(mask: number): number {
  return (31 - Math.clz32(mask & (0 - mask))) >> 3;
}

/** One step of a word's hash that ignores the case of ASCII letters. With it, looking a word up costs no string. */
export function hashStep(hash: number, byte: number): number {
  return (Math.imul(hash, 131) + (isLetter(byte) ? byte | 32 : byte)) & 0x3fffffff;
}
