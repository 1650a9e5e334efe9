import { isAscii, isUtf8 } from "node:buffer";
import { open } from "node:fs/promises";
import type { ReadSettings } from "@/lib/core/dataset/read-settings";
import { MAX_FILE_BYTES, MAX_PACKING_RATIO } from "@/lib/core/limits";
import { plainBlocks, rawBlocks, readHead } from "./bytes";
import { checkedEncoding, detectEncoding, hasByteOrderMark, unicodeOf } from "./encoding";
import { binaryFile, fileTooLarge, markupFile, nestedArchive, undecodable } from "./errors";
import { escapeInvalidUtf8, escapingDecoder } from "./invalid-bytes";
import { formatOf } from "./settings";
import type { Block, InputFile, Packing, SheetPacking, TextPacking } from "./types";

const HEAD_BYTES = 65_536;
const OPENING_BYTES = 4096;
const MARKUP = /^\s*<(\?xml|!--|(!doctype|html|table|meta|head|body|div|style|script|link|title|workbook)[\s/>])/i;
const WEB_ARCHIVE = /^\s*MIME-Version: [^]*multipart\/related/i;
const EXCEL_2003 = /<(\w+:)?Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet/;

export async function containerOf(file: InputFile): Promise<"plain" | "gzip" | "zip" | "xls"> {
  const handle = await open(file.path);
  try {
    if ((await handle.stat()).size > MAX_FILE_BYTES) throw fileTooLarge(file.name);
    const magic = (await handle.read(Buffer.alloc(4), 0, 4, 0)).buffer.toString("hex");
    if (magic === "d0cf11e0") return "xls";
    return magic.startsWith("1f8b") ? "gzip" : /^504b0[35]0[46]/.test(magic) ? "zip" : "plain";
  } finally {
    await handle.close();
  }
}

/** `escapesInvalid` is asked with the file's beginning, taken for UTF-8, because its encoding is not known yet. */
export async function findPacking(
  file: InputFile,
  settings: ReadSettings,
  earlierEncoding?: string,
  escapesInvalid: (opening: string) => boolean = () => formatOf(settings) === "log",
): Promise<Packing> {
  const container = await containerOf(file);
  if (container === "zip") return (await import("./xlsx/sheet")).findSheet(file, settings.sheet);
  if (container === "xls") return (await import("./xls/sheet")).findSheet(file, settings.sheet, plainBlocks(file));
  const text = await findTextPacking(file, container, settings, earlierEncoding, escapesInvalid);
  if (settings.format && !/\.xls$/i.test(file.name)) return text;
  // Many systems export a web page or XML under the name .xls, because Excel opens those too.
  const opening = (await readHead(textBlocks(file, text), OPENING_BYTES)).bytes.toString();
  if (WEB_ARCHIVE.test(opening)) throw markupFile(file.name);
  if (!MARKUP.test(opening)) return text;
  if (EXCEL_2003.test(opening))
    return (await import("./xls/sheet")).findSheet(file, settings.sheet, textBlocks(file, text), text);
  return (await import("./xls/html")).findTables(file, textBlocks(file, text), text);
}

async function findTextPacking(
  file: InputFile,
  container: "plain" | "gzip",
  settings: ReadSettings,
  earlierEncoding: string | undefined,
  escapesInvalid: (opening: string) => boolean,
): Promise<TextPacking> {
  const { bytes: head } = await readHead(rawBlocks(file, container), HEAD_BYTES);
  if (head.toString("latin1", 257, 263).match(/^ustar[ \0]/) && head.includes(0)) throw nestedArchive(file.name);
  if (head.toString("latin1", 0, 5) === "%PDF-") throw binaryFile(file.name, "application/pdf");
  const given = settings.encoding === undefined ? undefined : checkedEncoding(settings.encoding);
  const opening = head.toString();
  const escapes = !MARKUP.test(opening) && escapesInvalid(opening);
  const packing: TextPacking = escapes ? { container, escapesInvalid: true } : { container };
  // UTF-16 and binary files show a zero byte at once. A log may quote zero bytes further down.
  const hasZero = head.subarray(0, escapes ? 32 : 1024).includes(0);
  // A byte-order mark overrides the setting, which may have been stored for other files.
  const mayBeUnicode = hasByteOrderMark(head) || (given === undefined && hasZero);
  const encoding = (mayBeUnicode ? await unicodeOf(file, head) : undefined) ?? given;
  if (encoding !== undefined) return { ...packing, encoding };
  // Fixed widths count bytes, so their encoding cannot wait for the first character that shows it.
  const countsBytes = formatOf(settings) === "fixed";
  if (isAscii(head) && (!countsBytes || (await isAllAscii(file, container)))) return { ...packing, earlierEncoding };
  return { ...packing, encoding: await detectEncoding(file, { ...packing, earlierEncoding }) };
}

async function isAllAscii(file: InputFile, container: "plain" | "gzip"): Promise<boolean> {
  for await (const { bytes } of rawBlocks(file, container)) if (!isAscii(bytes)) return false;
  return true;
}

/** The file as UTF-8. A byte-order mark is still there. */
export async function* textBlocks(file: InputFile, packing: Packing): AsyncGenerator<Block> {
  let left = packing.textBytes ?? Infinity;
  // What follows the wanted text is still read, because a checksum comes at the end.
  for await (const { bytes, bytesRead } of decodedBlocks(file, packing)) {
    yield { bytes: bytes.subarray(0, left), bytesRead };
    left = Math.max(left - bytes.length, 0);
  }
}

/**
 * Unpacking is a hundred times faster than reading records. So if a block expands suspiciously much, the whole file is
 * first unpacked without being read, which quickly refuses one that is over the size limit.
 */
async function* limitedBlocks(file: InputFile, container: "plain" | "gzip"): AsyncGenerator<Block> {
  let [packedBytes, checked] = [0, file.partial === true];
  for await (const block of rawBlocks(file, container)) {
    const isDense = block.bytes.length > MAX_PACKING_RATIO * (block.bytesRead - packedBytes);
    if (container === "gzip" && isDense && !checked) {
      for await (const _ of rawBlocks(file, container));
      checked = true;
    }
    packedBytes = block.bytesRead;
    yield block;
  }
}

async function sheetBlocks(file: InputFile, packing: SheetPacking): Promise<AsyncGenerator<Block>> {
  if (packing.container === "xlsx") return (await import("./xlsx/sheet")).sheetBlocks(file, packing);
  const source = packing.markup ? textBlocks(file, packing.markup) : plainBlocks(file);
  if (packing.container === "xls") return (await import("./xls/sheet")).sheetBlocks(file, packing, source);
  return (await import("./xls/html")).tableBlocks(file, source);
}

async function* decodedBlocks(file: InputFile, packing: Packing): AsyncGenerator<Block> {
  if ("sheet" in packing) return yield* await sheetBlocks(file, packing);
  const { container } = packing;
  let { encoding } = packing;
  let decode: Decode | undefined;
  let bytesRead = 0;
  const mismatch = async (): Promise<never> => {
    throw undecodable(file.name, encoding!, await firstBadLine(file, container, encoding!));
  };
  for await (const block of limitedBlocks(file, container)) {
    ({ bytesRead } = block);
    if (encoding === undefined && isAscii(block.bytes)) yield block;
    else {
      encoding ??= await detectEncoding(file, packing);
      decode ??= decoderFor(encoding, packing.escapesInvalid);
      yield { bytes: decode(block.bytes) ?? (await mismatch()), bytesRead };
    }
  }
  if (decode && !file.partial) yield { bytes: decode() ?? (await mismatch()), bytesRead };
}

/** Gives null for invalid bytes. A call without bytes ends the text. */
type Decode = (bytes?: Buffer) => Buffer | null;

function decoderFor(encoding: string, escapesInvalid = false): Decode {
  if (encoding === "utf-8") return checkUtf8(escapesInvalid ? escapeInvalidUtf8 : () => null);
  if (escapesInvalid) return escapingDecoder(encoding);
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  return (bytes) => {
    try {
      return Buffer.from(decoder.decode(bytes, { stream: bytes !== undefined }));
    } catch {
      return null;
    }
  };
}

/** UTF-8 needs checking only, which is many times faster than decoding it. */
function checkUtf8(ifInvalid: (bytes: Buffer) => Buffer | null): Decode {
  const check = (bytes: Buffer): Buffer | null => (isUtf8(bytes) ? bytes : ifInvalid(bytes));
  let held: Buffer = Buffer.alloc(0);
  return (block) => {
    if (block === undefined) return check(held);
    const bytes = held.length > 0 ? Buffer.concat([held, block]) : block;
    let end = bytes.length;
    while (end > 0 && end > bytes.length - 3 && bytes[end - 1]! >> 6 === 2) end--;
    end = end > 0 && bytes[end - 1]! >= 0xc0 ? end - 1 : bytes.length;
    held = Buffer.from(bytes.subarray(end));
    return check(bytes.subarray(0, end));
  };
}

async function firstBadLine(file: InputFile, container: "plain" | "gzip", encoding: string): Promise<number> {
  const decoder = new TextDecoder(encoding);
  let line = 1;
  for await (const { bytes } of rawBlocks(file, container)) {
    const [sound = "", ...after] = decoder.decode(bytes, { stream: true }).split("\ufffd", 2);
    line += sound.split("\n").length - 1;
    if (after.length > 0) break;
  }
  return line;
}
