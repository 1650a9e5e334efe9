import { cellTooLong, sheetTooLarge, sheetTooLong } from "@/lib/core/query/errors";
import type { Field } from "@/lib/core/query/fields";
import { MAX_SHEET_ROWS } from "@/lib/core/query/types";
import { MAX_ENTRY_BYTES } from "@/lib/formats/write-zip";
import { MAX_CELL_LENGTH, MAX_CHARACTER_BYTES } from "@/lib/formats/xlsx/write-rows";
import { writeWorkbook } from "@/lib/formats/xlsx/write-workbook";
import { longestTexts, xmlBytes } from "@/lib/store";
import { scansOf } from "../read/counting";
import { fromEachShard, readLimited } from "../read/reads";
import type { Selection } from "../selection";

/** About the markup around a row, and around a value. */
const MARKUP_BYTES = { row: 24, text: 54, number: 34 };
/** No cell takes more than this besides its text, if it has any. */
const MAX_CELL_BYTES = 128;
const WIDTHS: Partial<Record<Field["type"], number>> = { timestamp: 21, date: 12, text: 20 };

function numberFormat(field: Field): string | undefined {
  if (field.type === "decimal") return `0.${"0".repeat(Math.min(field.scale, 30))}`.replace(/\.$/, "");
  const formats = { integer: "0", date: "yyyy-mm-dd", timestamp: "yyyy-mm-dd hh:mm:ss" };
  return formats[field.type as keyof typeof formats];
}

/** About the size of the sheet's XML. It takes a slow scan. */
async function sheetBytes(selection: Selection, fields: readonly Field[], total: number): Promise<number> {
  const markup = (field: Field): number => MARKUP_BYTES[field.type === "text" ? "text" : "number"];
  const values = await fromEachShard(scansOf(selection), (scan) =>
    readLimited(selection, "export", (session) => xmlBytes(session, scan, fields, markup)),
  );
  return values.reduce((sum, bytes) => sum + bytes, total * MARKUP_BYTES.row);
}

/** The characters in the longest value of each. */
async function longestOf(selection: Selection, texts: Field[]): Promise<number[]> {
  if (texts.length === 0) return [];
  const byShard = await fromEachShard(scansOf(selection), async (scan) => [
    await readLimited(selection, "export", (session) => longestTexts(session, scan, texts)),
  ]);
  return texts.map((_, index) => Math.max(0, ...byShard.map((lengths) => lengths[index]!)));
}

/** Once the download has begun, it can only be broken off, with no word of why. */
export async function assertFitsSheet(
  selection: Selection,
  fields: readonly Field[],
  total: number,
  maxBytes: number = MAX_ENTRY_BYTES,
): Promise<void> {
  if (total > MAX_SHEET_ROWS) throw sheetTooLong(total);
  const texts = fields.filter(({ type }) => type === "text");
  const longest = await longestOf(selection, texts);
  const tooLong = texts.find((_, index) => longest[index]! > MAX_CELL_LENGTH);
  if (tooLong) throw cellTooLong(tooLong.name, MAX_CELL_LENGTH);
  const textBytes = MAX_CHARACTER_BYTES * longest.reduce((sum, length) => sum + length, 0);
  const atWorst = total * (MARKUP_BYTES.row + MAX_CELL_BYTES * fields.length + textBytes);
  if (atWorst >= maxBytes && (await sheetBytes(selection, fields, total)) >= maxBytes) throw sheetTooLarge();
}

/** `lines` are the rows in the raw format of `csvFormat`. */
export function workbookOf(
  fields: readonly Field[],
  lines: AsyncIterable<Uint8Array> | Uint8Array[],
): ReadableStream<Uint8Array> {
  const columns = fields.map((field) => ({
    name: field.name,
    type: field.type,
    format: numberFormat(field),
    width: WIDTHS[field.type] ?? 14,
  }));
  return writeWorkbook("Sheet1", columns, lines);
}
