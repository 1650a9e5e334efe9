// What workbooks of all kinds share. A sheet is turned into CSV, so that it is imported as any other file is.
import { textCell } from "@/lib/core/values/output";
import { emptyFile, whichSheet } from "./errors";
import type { InputFile, SheetPacking } from "./types";

const NOTE_LINES = 40;

/** `notes` is a few lines in one column, such as a "Read me". */
export type SheetContent = "nothing" | "notes" | "table";

/** `widest` is the most values in one row. */
export function sheetContent(values: number, widest: number): SheetContent {
  return widest > 1 || values > NOTE_LINES ? "table" : values === 0 ? "nothing" : "notes";
}

/** The sheet that was asked for, by name or number, or else the only visible one that holds a table. */
export async function chooseSheet<Sheet extends { name: string; hidden: boolean }>(
  file: InputFile,
  sheets: Sheet[],
  asked: string | undefined,
  contentOf: (sheet: Sheet) => SheetContent | Promise<SheetContent>,
): Promise<Pick<SheetPacking, "sheet" | "sheets" | "passedOver">> {
  const all = sheets.map(({ name }) => name);
  if (asked !== undefined) {
    const sheet =
      all.find((name) => name.trim().toLowerCase() === asked.trim().toLowerCase()) ?? all[Number(asked) - 1];
    if (sheet === undefined) throw whichSheet(file.name, all, asked);
    return { sheet, sheets: all, passedOver: [] };
  }
  const found: Record<SheetContent, string[]> = { nothing: [], notes: [], table: [] };
  for (const sheet of sheets) if (!sheet.hidden) found[await contentOf(sheet)].push(sheet.name);
  const [sheet, ...others] = found.table.length > 0 ? found.table : found.notes;
  if (sheet === undefined) throw emptyFile(file.name);
  if (others.length > 0) throw whichSheet(file.name, [sheet, ...others]);
  return { sheet, sheets: all, passedOver: found.notes.filter((name) => name !== sheet) };
}

export function quoted(text: string): string {
  return textCell(text.trim());
}

/** Only numbers go without quotes, so that their point is never taken for a thousands separator. */
export function numberCell(text: string): string {
  return /^-?(0|[1-9]\d*)(\.\d+)?(e[-+]\d+)?$/.test(text) ? text : quoted(text);
}
