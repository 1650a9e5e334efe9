import { z } from "zod";
import { defineUseCase } from "@/lib/api/use-case";
import { tallyOf } from "../counting";
import { nothingToExport } from "../errors";
import { orderedSchema } from "../pages";
import { defaultOrder } from "../read-range";
import { select, type Selection } from "../selection";
import { exportFormats } from "../types";
import { readBatches } from "./batches";
import { download } from "./download";
import { csvFormat, jsonLinesFormat } from "./lines";
import { readCells, readText } from "./read-slice";

function streamOf(head: string, chunks: AsyncGenerator<Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    start: (controller) => void (head && controller.enqueue(Buffer.from(head))),
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: async () => void (await chunks.return(undefined)),
  });
}

const input = orderedSchema.extend({
  format: z.enum(exportFormats).default("csv"),
  raw: z.boolean().default(false).describe("CSV for programs: no ' before a formula, and no byte-order mark"),
});

async function contentOf(
  selection: Selection,
  { format, raw, ...asked }: z.output<typeof input>,
): Promise<ReadableStream<Uint8Array>> {
  const { columns } = selection.snapshot.layout;
  const order = asked.order ?? defaultOrder(selection);
  const tally = await tallyOf(selection);
  if (format === "xlsx") {
    const { assertFitsSheet, writeWorkbook } = await import("./workbook");
    await assertFitsSheet(selection, tally.total);
    return writeWorkbook(
      columns,
      readBatches(selection, tally, order, (each, slice) => readCells(each, slice, order)),
    );
  }
  const lines = format === "csv" ? csvFormat(columns, raw) : jsonLinesFormat(columns);
  return streamOf(
    lines.head,
    readBatches(selection, tally, order, (each, slice) => readText(each, slice, order, lines)),
  );
}

export const exportRows = defineUseCase({
  summary: "Every matching row, as CSV, JSON Lines or an Excel workbook",
  role: "viewer",
  input,
  audit: ({ dataset, ...details }) => ({ action: "dataset.export", subject: dataset, details }),
  async run(asked, context): Promise<Response> {
    const selection = await select(asked, context);
    if (!selection) throw nothingToExport(asked.dataset);
    return download(await contentOf(selection, asked), selection.snapshot.state.name, asked.format);
  },
});
