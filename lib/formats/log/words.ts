import { hashStep, isDigit, isLetter, SPACE, TAB } from "@/lib/core/values/ascii";

const LONGEST_WORD_BYTES = 12;

/** A test for the words of a list, in any letter case, that makes no string. */
export function vocabulary(words: string): (bytes: Buffer, start: number, end: number) => boolean {
  const hashes = new Set(words.split(" ").map((word) => Buffer.from(word).reduce(hashStep, 0)));
  return (bytes, start, end) => {
    if (end - start > LONGEST_WORD_BYTES) return false;
    let hash = 0;
    for (let at = start; at < end; at++) hash = hashStep(hash, bytes[at]!);
    return hashes.has(hash);
  };
}

export const isLevel = vocabulary(
  "trace debug info information notice note warn warning error err severe critical crit alert emerg fatal panic " +
    "fine finer finest config verbose success failure trc dbg inf wrn ftl erro debu fata " +
    "严重 警告 信息 配置 详细 较详细 非常详细",
);

export function isBlank(byte: number): boolean {
  return byte === SPACE || byte === TAB;
}

/** A letter, a digit, or a part of a character beyond ASCII. */
export function isWordByte(byte: number): boolean {
  return isLetter(byte) || isDigit(byte) || byte > 127;
}

export function wordEnd(bytes: Buffer, from: number, end: number): number {
  let at = from;
  while (at < end && isWordByte(bytes[at]!)) at++;
  return at;
}

export function skipBlanks(bytes: Buffer, from: number, end: number): number {
  let at = from;
  while (at < end && isBlank(bytes[at]!)) at++;
  return at;
}

export function nextBlank(bytes: Buffer, from: number, end: number): number {
  let at = from;
  while (at < end && bytes[at] !== SPACE && bytes[at] !== TAB) at++;
  return at;
}
