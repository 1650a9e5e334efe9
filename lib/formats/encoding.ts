import { isAscii, isUtf8 } from "node:buffer";
import { LF } from "@/lib/core/values/ascii";
import { rawBlocks } from "./bytes";
import { binaryFile, encodingUnclear, unknownEncoding } from "./errors";
import type { InputFile, Packing, TextPacking } from "./types";

/** jschardet's names for the encodings that are recognised. */
const UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"];
const CANDIDATES = [...UNICODE, "gb18030", "big5", "cp932", "cp949", "windows-1250", "windows-1251", "windows-1252"];
/** Other spellings of the names that `TextDecoder` knows. */
const ALIASES: Record<string, string> = {
  "utf-8-sig": "utf-8",
  "utf8-sig": "utf-8",
  "utf-8-bom": "utf-8",
  "utf8-bom": "utf-8",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  cp932: "shift_jis",
  cp936: "gbk",
  cp949: "euc-kr",
  cp950: "big5",
};
/** A few words can fit two encodings, so that of the dataset's earlier files wins unless another leads by this much. */
const LEAD_OVER_EARLIER = 2;
/** Short Western text can score up to 1.2 times higher as Windows-1250 than as Windows-1252, while Polish scores 2.7 times higher. */
const LEAD_OF_CENTRAL_EUROPEAN = 1.5;
/** A word or two of GBK can score a little higher in another East Asian encoding, and those are far rarer among our users. */
const LEAD_OVER_GBK = 1.5;
/** Almost any bytes are valid Windows-1251, so it is the detector's guess for damaged GBK and unknown scripts. Those score below this. */
const MIN_CYRILLIC_CONFIDENCE = 0.01;
const WORD_BYTES = 8192;
/** Letters, digits and high bytes, with the signs that can be the second byte of a GBK character. */
const WORD = /(?:[\x80-\xff][\x40-\x7e]?|[a-z\d])+/gi;
/** The first bytes of a UTF-8 character at the end of a word: one after a whole character, or two after no other. */
const CUT_UTF8 = /(?:(?<=[\xe0-\xef][\x80-\xbf]{2})[\xc2-\xf4][\x80-\xbf]?|(?<![\x80-\xff])[\xe0-\xf4][\x80-\xbf]),$/;
/** Control characters that no logger writes itself, so the line quotes binary data, such as a TLS handshake. */
const BINARY = /[\cB-\cF\cN-\cY]/;

export function checkedEncoding(name: string): string {
  try {
    // Node's own gbk cannot read four-byte characters.
    return new TextDecoder(ALIASES[name.toLowerCase()] ?? name).encoding.replace("gbk", "gb18030");
  } catch {
    throw unknownEncoding(name);
  }
}

export function hasByteOrderMark(head: Buffer): boolean {
  return /^(efbbbf|fffe|feff)/.test(head.toString("hex", 0, 3));
}

/** The Unicode encoding shown by a byte-order mark or by the pattern of zero bytes. Undefined if the zero bytes are only padding. */
export async function unicodeOf(file: InputFile, head: Buffer): Promise<string | undefined> {
  const { detect } = await import("jschardet");
  const { encoding, mimeType } = detect(head, { detectEncodings: CANDIDATES });
  if (encoding === "UTF-16" && head[0] === 0xfe) return "utf-16be";
  if (encoding !== null && /^utf-(16|8-sig)/i.test(encoding)) return checkedEncoding(encoding);
  // Zero bytes, DOS's end mark and the two control characters that are delimiters all occur in text.
  const rest = head.filter((byte) => ![0, 0x1a, 0x01, 0x1f].includes(byte));
  if (!rest.includes(LF) || detect(rest, { detectEncodings: CANDIDATES }).encoding === null)
    throw binaryFile(file.name, mimeType);
  return undefined;
}

export async function detectEncoding(file: InputFile, packing: TextPacking): Promise<string> {
  const { earlierEncoding: earlier, escapesInvalid } = packing;
  const found = await foreignWords(file, packing);
  const words = escapesInvalid ? undamagedWords(found) : mostly(found, isUtf8);
  if (escapesInvalid && words.length === 0) return earlier ?? "utf-8";
  // The detector says the same, after taking 80 ms to unpack its models.
  if (words.length > 0 && words.every((word) => isUtf8(word))) return "utf-8";
  const { detectAll } = await import("jschardet");
  const weightOf = (encoding: string): number => {
    if (encoding === earlier) return LEAD_OVER_EARLIER;
    if (["big5", "euc-kr", "shift_jis"].includes(encoding) && earlier !== "gb18030") return 1 / LEAD_OVER_GBK;
    return encoding === "windows-1250" && earlier !== "windows-1252" ? 1 / LEAD_OF_CENTRAL_EUROPEAN : 1;
  };
  // One Chinese word on many lines, as in a log or a column of states, would pass for Western or Cyrillic text.
  const distinct = new Map(words.map((word) => [word.toString("latin1"), word]));
  const [best] = detectAll(Buffer.concat([...distinct.values()]), { detectEncodings: CANDIDATES, minimumThreshold: 0 })
    .flatMap(({ encoding, confidence }) => (encoding ? { encoding: checkedEncoding(encoding), confidence } : []))
    .sort((a, b) => b.confidence * weightOf(b.encoding) - a.confidence * weightOf(a.encoding));
  const isUnclear =
    best?.encoding === "windows-1251" && best.confidence < MIN_CYRILLIC_CONFIDENCE && earlier !== best.encoding;
  if (best && !isUnclear) return best.encoding;
  if (escapesInvalid) return earlier ?? "utf-8";
  throw best ? encodingUnclear(file.name) : binaryFile(file.name, null);
}

/** The words that are valid, if most are. Otherwise one damaged word would make a UTF-8 file look like Windows-1252. */
function mostly(words: Buffer[], isSound: (word: Buffer) => boolean): Buffer[] {
  const sound = words.filter((word) => isSound(word));
  return sound.length * 2 > words.length ? sound : words;
}

/** For a log, in which stray bytes and cut characters are expected, and say nothing about the encoding. */
function undamagedWords(found: Buffer[]): Buffer[] {
  const gb18030 = new TextDecoder("gb18030");
  const isGb18030 = (word: Buffer): boolean => !gb18030.decode(word).includes("\ufffd");
  const words = found
    .map((word) => Buffer.from(word.toString("latin1").replace(CUT_UTF8, ","), "latin1"))
    .filter((word) => !isAscii(word) && (word.length > 3 || isUtf8(word) || isGb18030(word)));
  const unicode = words.filter((word) => isUtf8(word));
  return unicode.length * 2 >= words.length ? unicode : mostly(words, isGb18030);
}

/**
 * A sample for the detector: the file's first non-ASCII words, without the ASCII that would outweigh them. Commas join
 * them, because spaces make Chinese look Korean.
 */
async function foreignWords(file: InputFile, { container, escapesInvalid }: TextPacking): Promise<Buffer[]> {
  const words: Buffer[] = [];
  let length = 0;
  let rest: Buffer = Buffer.alloc(0);
  const collect = (bytes: Buffer): void => {
    for (let start = 0; start < bytes.length && length < WORD_BYTES;) {
      const end = bytes.indexOf("\n", start + 16_384) + 1 || bytes.length;
      const lines = bytes.subarray(start, (start = end));
      const text = isAscii(lines) ? "" : lines.toString("latin1");
      const telling = escapesInvalid
        ? text
            .split("\n")
            .filter((line) => !BINARY.test(line))
            .join("\n")
        : text;
      for (const [word] of telling.matchAll(WORD)) {
        if (length < WORD_BYTES && /[\x80-\xff]/.test(word))
          length += words[words.push(Buffer.from(`${word},`, "latin1")) - 1]!.length;
      }
    }
  };
  for await (const { bytes } of rawBlocks(file, container)) {
    // No encoding here uses a byte below "0" inside a character.
    const cut = bytes.findLastIndex((byte) => byte < 0x30) + 1;
    if (rest.length > 0 || !isAscii(bytes)) collect(Buffer.concat([rest, bytes.subarray(0, cut || bytes.length)]));
    rest = cut === 0 || isAscii(bytes.subarray(cut)) ? Buffer.alloc(0) : Buffer.from(bytes.subarray(cut));
    if (length >= WORD_BYTES) break;
  }
  if (!file.partial) collect(rest);
  return words;
}

/** The encoding that a dataset remembers for its next file. Unicode is always recognised, so it is not remembered. */
export function legacyEncodingOf(packing: Packing): string | undefined {
  return "sheet" in packing || packing.encoding?.startsWith("utf-") ? undefined : packing.encoding;
}
