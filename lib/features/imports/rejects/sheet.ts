import { REST } from "@/lib/convert/reject-cells";
import { MAX_SHEET_ROWS } from "@/lib/core/query/types";
import { quoteCell } from "@/lib/core/values/output";
import type { Format } from "@/lib/formats/types";
import { MAX_CELL_LENGTH } from "@/lib/formats/xlsx/write-rows";
import { type SheetColumn, writeWorkbook } from "@/lib/formats/xlsx/write-workbook";
import type { Services } from "@/lib/runtime/services";
import { countOf, type ImportRejects, walkOpenRejects } from "@/lib/store";
import { tooManyForSheet } from "./errors";
import { LEADING, sheetHeaders, splitRecord } from "./record-cells";
import { layoutOf, type Selection, selectRejects } from "./selection";

/** The format that keeps a spreadsheet from turning what is typed into a number, a date or a formula. */
const TEXT = "@";

/** A workbook of text cells, to be corrected and sent back. Imports with different columns share one header. */
export async function rejectsSheet(
  services: Services<"catalog" | "store">,
  selection: Selection,
  signal: AbortSignal,
): Promise<ReadableStream<Uint8Array>> {
  const { dataset, rejectSets: all } = await selectRejects(services, selection, signal);
  const rejectSets = all.filter((rejectSet) => countOf(rejectSet, selection) > 0);
  if (rejectSets.reduce((sum, rejectSet) => sum + countOf(rejectSet, selection), 0) > MAX_SHEET_ROWS)
    throw tooManyForSheet(MAX_SHEET_ROWS);
  const formats: Array<{ rejectSet: ImportRejects; format: Format }> = [];
  for (const rejectSet of rejectSets)
    formats.push({ rejectSet, format: (await layoutOf(services.store, dataset, rejectSet, signal)).format });
  const headers = [...new Set(formats.flatMap(({ format }) => sheetHeaders(format).slice(0, -1))), REST];

  const lines = async function* (parts: typeof formats): AsyncGenerator<Buffer> {
    for (const { rejectSet, format } of parts) {
      const places = headers.map((header) => sheetHeaders(format).indexOf(header));
      for await (const batch of walkOpenRejects(services.store, rejectSet, selection, signal)) {
        const rows = batch.map(({ row, reason, column, text }) => {
          const { cells } = splitRecord(format, text);
          // A line without cells comes back as the original, where a shortened cell would come back shortened.
          const fits = cells.every((cell) => cell.length <= MAX_CELL_LENGTH);
          const why = fits ? reason : `${reason} (too long for a sheet)`;
          return [
            String(rejectSet.id),
            String(row),
            why,
            column ?? "",
            ...places.map((place) => (fits && cells[place]) || ""),
          ];
        });
        yield Buffer.from(rows.map((row) => `${row.map((cell) => quoteCell(cell)).join(",")}\n`).join(""));
      }
    }
  };
  const columns = [...LEADING, ...headers].map((name, index): SheetColumn => ({
    name,
    type: "text",
    format: TEXT,
    width: index < 2 ? 9 : 22,
  }));
  return writeWorkbook("Rejects", columns, lines(formats));
}
