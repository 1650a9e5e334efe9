import { z } from "zod";
import type { Field } from "@/lib/core/query/fields";
import { type Cell, type ExportFormat, exportFormats } from "@/lib/core/query/types";
import { csvFormat, jsonLinesFormat, type LineFormat, writeLines } from "@/lib/formats/write-lines";
import { responseOf } from "@/lib/runtime/use-case";

export const fileOptions = {
  format: z.enum(exportFormats).default("csv"),
  raw: z.boolean().default(false).describe("CSV for programs: no ' before a formula, and no byte-order mark"),
};

export const fileOutput = responseOf(
  "text/csv",
  "application/x-ndjson",
  "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
);

/** A workbook is made from raw CSV. */
export function lineFormat(fields: readonly Field[], format: ExportFormat, raw: boolean): LineFormat {
  return format === "jsonl" ? jsonLinesFormat(fields) : csvFormat(fields, raw || format === "xlsx");
}

/** A file of rows that are all in memory. It is whole before the reply begins, so a failure can still give its reason. */
export async function fileOfCells(
  fields: readonly Field[],
  rows: Cell[][],
  { format, raw }: { format: ExportFormat; raw: boolean },
): Promise<ReadableStream<Uint8Array>> {
  const lines = lineFormat(fields, format, raw);
  const body = Buffer.from(writeLines(lines, rows));
  if (format !== "xlsx") return new Blob([lines.head, body]).stream();
  const { workbookOf } = await import("./workbook");
  return (await new Response(workbookOf(fields, [body])).blob()).stream();
}
