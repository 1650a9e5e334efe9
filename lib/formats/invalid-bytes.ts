import { isUtf8 } from "node:buffer";
import { MAX_RECORD_BYTES } from "@/lib/core/limits";
import { LF } from "@/lib/core/values/ascii";

const MAX_CHARACTER_BYTES = 4;
const ESCAPES = Array.from({ length: 256 }, (_, byte) => Buffer.from(`\\x${byte.toString(16).toUpperCase()}`));

/** Gives null for invalid bytes. */
type ToUtf8 = (bytes: Buffer) => Buffer | null;

function escapeLine(line: Buffer, toUtf8: ToUtf8, parts: Buffer[]): void {
  for (let at = 0, size; at < line.length; at += size) {
    let text: Buffer | null = null;
    for (size = 0; at + size < line.length && line[at + size]! < 0x80;) size++;
    if (size > 0) text = line.subarray(at, at + size);
    while (text === null && size < MAX_CHARACTER_BYTES) text = toUtf8(line.subarray(at, at + ++size));
    if (text === null) size = 1;
    parts.push(text ?? ESCAPES[line[at]!]!);
  }
}

/** The bytes as UTF-8, with `\xE5` for each that is part of no character. */
function escapeInvalid(bytes: Buffer, toUtf8: ToUtf8): Buffer {
  const parts: Buffer[] = [];
  for (let start = 0; start < bytes.length;) {
    const line = bytes.subarray(start, (start = bytes.indexOf(LF, start) + 1 || bytes.length));
    const text = toUtf8(line);
    if (text) parts.push(text);
    else escapeLine(line, toUtf8, parts);
  }
  return Buffer.concat(parts);
}

export function escapeInvalidUtf8(bytes: Buffer): Buffer {
  return escapeInvalid(bytes, (part) => (isUtf8(part) ? part : null));
}

/** For any encoding but UTF-8. A call without bytes ends the text. */
export function escapingDecoder(encoding: string): (block?: Buffer) => Buffer {
  const decoder = new TextDecoder(encoding, { ignoreBOM: true });
  // These cannot be decoded a piece at a time, so what is invalid in them becomes U+FFFD.
  if (/^(utf-16|iso-2022)/.test(encoding))
    return (block) => Buffer.from(decoder.decode(block, { stream: block !== undefined }));
  const toUtf8: ToUtf8 = (bytes) => {
    const text = decoder.decode(bytes);
    return text.includes("\ufffd") ? null : Buffer.from(text);
  };
  let held = Buffer.alloc(0);
  return (block) => {
    const bytes = block ? Buffer.concat([held, block]) : held;
    // A byte below "0" is never part of a multi-byte character, so a cut after one is safe. Text that is too long for a
    // record is passed on uncut, and the reader of records refuses it.
    const cut = bytes.findLastIndex((byte) => byte < 0x30) + 1;
    const whole = block && bytes.length - cut <= MAX_RECORD_BYTES ? bytes.subarray(0, cut) : bytes;
    held = bytes.subarray(whole.length);
    return toUtf8(whole) ?? escapeInvalid(whole, toUtf8);
  };
}
