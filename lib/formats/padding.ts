import { SPACE } from "@/lib/core/values/ascii";

/** Fixed-length records are filled up with zero bytes, and DOS ends a file with 0x1A. */
export function isFiller(byte: number): boolean {
  return byte === 0 || byte === 0x1a;
}

/** The length in bytes of the space at `at`, or 0. Fillers, no-break spaces and ideographic spaces count too. */
export function spaceAt(bytes: Buffer, at: number): number {
  const byte = bytes[at]!;
  if (byte <= SPACE) return byte === SPACE || (byte >= 9 && byte <= 12) || isFiller(byte) ? 1 : 0;
  if (byte === 0xc2) return bytes[at + 1] === 0xa0 ? 2 : 0;
  return byte === 0xe3 && bytes[at + 1] === 0x80 && bytes[at + 2] === 0x80 ? 3 : 0;
}

export function spaceBefore(bytes: Buffer, end: number): number {
  const byte = bytes[end - 1]!;
  const width = byte === 0xa0 ? 2 : byte === 0x80 ? 3 : 1;
  return end >= width && spaceAt(bytes, end - width) === width ? width : 0;
}
