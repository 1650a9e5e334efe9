// The text of cells. Most workbooks keep it in one table, the shared strings, to which cells refer by number.
import { LRUCache } from "lru-cache";
import { MAX_SHARED_TEXT_BYTES } from "@/lib/core/limits";
import { Output } from "@/lib/core/values/output";
import { workbookTooLarge } from "../errors";
import type { InputFile } from "../types";
import type { Zip } from "../zip";
import { feedPart } from "./xml";
import { MORE, OPEN, shortName, XmlScanner } from "./xml-scanner";

export const TEXT_TAG = shortName("t");
/** It holds the pronunciation of Japanese text, which is no part of the value. */
export const PHONETICS_TAG = shortName("rPh");
const ITEM_TAG = shortName("si");
const UNDERSCORE = 95;
const LETTER_X = 120;

/** Text number `n` lies in `bytes` from `ends[n]` to `ends[n + 1]`. A million strings would take several times the memory. */
export interface SharedTexts {
  bytes: Buffer;
  ends: number[];
}

/** Replaces the likes of `_x000D_`, which stand for characters that XML cannot hold, in the text from `start` on. */
export function unescapeText(text: Output, start: number): void {
  const { bytes, length } = text;
  let at = start;
  while (at < length - 1 && (bytes[at] !== UNDERSCORE || bytes[at + 1] !== LETTER_X)) at++;
  if (at >= length - 1) return;
  const rest = bytes.toString("utf8", at, length);
  text.length = at;
  text.text(rest.replace(/_x([\dA-Fa-f]{4})_/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))));
}

class TextTable {
  readonly texts = new Output(65_536);
  readonly ends = [0];
  /** Text in several styles comes in several runs. */
  private runStart = 0;
  private inPhonetics = false;

  take(xml: XmlScanner): void {
    const { texts } = this;
    for (let found; (found = xml.next()) !== MORE;) {
      const { name } = xml;
      if (xml.text !== null) unescapeText(texts, this.runStart);
      if (name === PHONETICS_TAG) this.inPhonetics = found === OPEN;
      else if (name === ITEM_TAG && found !== OPEN) this.ends.push(texts.length);
      xml.text = found === OPEN && name === TEXT_TAG && !this.inPhonetics ? texts : null;
      this.runStart = texts.length;
    }
  }
}

/** One import opens its workbook several times within moments. */
const recent = new LRUCache<string, SharedTexts>({ max: 1, ttl: 15_000, ttlAutopurge: true });

export async function readSharedTexts(file: InputFile, zip: Zip, part: string | undefined): Promise<SharedTexts> {
  const entry = part === undefined ? undefined : zip.find(part);
  if (!entry) return { bytes: Buffer.alloc(0), ends: [0] };
  const key = `${file.path}:${zip.size}:${entry.crc32}`;
  const known = recent.get(key);
  if (known) return known;
  const [xml, table] = [new XmlScanner(file.name), new TextTable()];
  for await (const _ of feedPart(file, zip, part!, xml)) {
    table.take(xml);
    if (table.texts.length + table.ends.length * 8 > MAX_SHARED_TEXT_BYTES) throw workbookTooLarge(file.name);
  }
  const texts = { bytes: table.texts.bytes, ends: table.ends };
  recent.set(key, texts);
  return texts;
}
