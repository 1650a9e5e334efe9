import { LRUCache } from "lru-cache";
import { MAX_FIELDS } from "@/lib/core/limits";
import type { InputFile, SheetPacking } from "../types";
import type { Zip } from "../zip";
import type { Merge } from "./merges";
import { entryOf } from "./xml";

/** A sheet's merged ranges and its formulas without a result, which have to be known before its first row is read. */
export interface Outline extends Pick<SheetPacking, "uncalculated"> {
  merges: Merge[];
}

/** A warning names this many of the cells. */
const NAMED_CELLS = 5;
/** Each piece is searched with this much of the one before it, which is more than a cell with the longest formula takes. */
const OVERLAP_BYTES = 65_536;
const MERGE = /mergeCell\s[^<>]*?ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)["']/g;
/** A formula that ends its cell, or that an empty value follows. */
const BARE_FORMULA =
  /<(?:\w+:)?f(?:\s[^<>]*)?(?:\/>|>[^<]*<\/(?:\w+:)?f>)\s*(<(?:\w+:)?v\s*(?:\/>|><\/(?:\w+:)?v>)\s*)?<\/(?:\w+:)?c>/g;

/** A piece without any of these has no match, and looking for them is far quicker than running the patterns. */
const CLUES = ["mergeCell", "<f", ":f"].map((clue) => Buffer.from(clue));

/** One import opens its sheet several times. */
const recent = new LRUCache<string, Outline>({ max: 1, ttl: 60_000, ttlAutopurge: true });

/** The column, from 0, of a cell's reference such as `AB12`. */
export function columnAt(bytes: Buffer, start: number, end: number): number {
  let column = 0;
  for (let at = start; at < end && bytes[at]! > 64; at++) column = column * 26 + (bytes[at]! & 31);
  return column - 1;
}

/**
 * Merged ranges are listed after the rows, so they need a pass of their own. It searches the text, which is many times
 * faster than parsing it.
 */
export async function readOutline(file: InputFile, zip: Zip, part: string): Promise<Outline> {
  const entry = entryOf(file, zip, part);
  const key = `${file.path}:${part}:${entry.crc32}`;
  const known = recent.get(key);
  if (known) return known;
  const outline: Outline = { merges: [] };
  let overlap: Buffer = Buffer.alloc(0);
  for await (const bytes of zip.read(entry)) {
    const before = overlap;
    overlap = Buffer.concat([before, bytes.subarray(-OVERLAP_BYTES)]).subarray(-OVERLAP_BYTES);
    const seam = Buffer.concat([before, bytes.subarray(0, CLUES[0]!.length)]);
    if (!CLUES.some((clue) => bytes.includes(clue) || seam.includes(clue))) continue;
    const text = before.toString("latin1") + bytes.toString("latin1");
    const newMatches = (pattern: RegExp): RegExpExecArray[] =>
      [...text.matchAll(pattern)].filter((match) => match.index + match[0].length > before.length);
    for (const [, letters, top, bottom] of newMatches(MERGE)) {
      const merge = {
        column: columnAt(Buffer.from(letters!), 0, letters!.length),
        top: Number(top),
        bottom: Number(bottom),
      };
      if (merge.bottom > merge.top && merge.column < MAX_FIELDS) outline.merges.push(merge);
    }
    for (const { index, 1: emptyValue } of newMatches(BARE_FORMULA)) {
      const cellTag = text.slice(text.lastIndexOf("<", index - 1), index);
      // A formula of the type `str` may have empty text as its result.
      if (emptyValue && /\st=["']str["']/.test(cellTag)) continue;
      const found = (outline.uncalculated ??= { count: 0, cells: [] });
      if (found.count++ < NAMED_CELLS) found.cells.push(/\sr=["'](\w+)/.exec(cellTag)?.[1] ?? "?");
    }
  }
  recent.set(key, outline);
  return outline;
}
