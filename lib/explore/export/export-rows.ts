import { z } from "zod";
import { defineUseCase } from "@/lib/api/use-case";
import { type Clock, sqlTime, wallOf } from "@/lib/columns/clock";
import { printValue } from "@/lib/columns/print";
import { canWriteLines, readLines, type SteadyZone } from "@/lib/store/query/lines";
import { readRows } from "@/lib/store/query/scan";
import { tallyOf } from "../counting";
import { nothingToExport } from "../errors";
import { orderedSchema } from "../pages";
import { wholeSeconds } from "../period";
import type { Slice } from "../plan";
import { defaultOrder, printRows, scanOf, windowOf } from "../read-range";
import { readInLane } from "../reading-room";
import { select, type Selection } from "../selection";
import { type Cell, exportFormats, type Order } from "../types";
import { type Batch, readBatches } from "./batches";
import { csvFormat, jsonLinesFormat, type LineFormat, writeLines } from "./lines";

const DAY = 86_400;
/** What a value takes in memory besides its characters, with the copies made while it is written. */
const CELL_BYTES = 160;

const mediaTypes = {
  csv: "text/csv; charset=utf-8",
  jsonl: "application/x-ndjson",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
};

async function readCells(selection: Selection, slice: Slice, order: Order): Promise<Batch<Cell[][]>> {
  const { columns } = selection.snapshot.layout;
  const values = await readInLane(selection, "export", (session) =>
    readRows(session, scanOf(selection, slice), columns, windowOf(slice, order)),
  );
  let bytes = 0;
  for (const row of values)
    for (const value of row) bytes += CELL_BYTES + (typeof value === "string" ? value.length : 0);
  return { content: printRows(selection, columns, values), rows: values.length, bytes };
}

/** The zone's offset, if it is the same on every day from one stored second to another. */
function steadyZone(clock: Clock, first: number, last: number): SteadyZone | undefined {
  const shift = wallOf(clock, last) - last;
  for (let time = first; time < last; time += DAY) if (wallOf(clock, time) - time !== shift) return undefined;
  return { shift, suffix: String(printValue({ type: "timestamp" }, clock, sqlTime(last))).slice(19) };
}

/** Only the time column is known to lie within a slice's bounds. */
function zoneOf({ snapshot: { layout } }: Selection, { ranges }: Slice): SteadyZone | undefined {
  const times = layout.columns.filter(({ type }) => type === "timestamp");
  if (times.length === 0 || layout.clock.zone === "UTC") return { shift: 0, suffix: "Z" };
  if (times.some(({ name }) => name !== layout.time)) return undefined;
  return steadyZone(layout.clock, wholeSeconds(ranges[0]!.from[0]!), wholeSeconds(ranges.at(-1)!.to[0]!));
}

async function readText(
  selection: Selection,
  slice: Slice,
  order: Order,
  format: LineFormat,
): Promise<Batch<Uint8Array>> {
  const fields = selection.snapshot.layout.columns;
  const zone = canWriteLines(fields) && zoneOf(selection, slice);
  const lines =
    zone &&
    (await readInLane(selection, "export", (session) =>
      readLines(session, scanOf(selection, slice), { fields, format, zone }, windowOf(slice, order)),
    ));
  if (lines) return { content: lines.bytes, rows: lines.rows, bytes: lines.bytes.length };
  const cells = await readCells(selection, slice, order);
  return { ...cells, content: writeLines(format, cells.content) };
}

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
    const name = encodeURIComponent(`${selection.snapshot.state.name}.${asked.format}`);
    return new Response(await contentOf(selection, asked), {
      headers: {
        "content-type": mediaTypes[asked.format],
        "content-disposition": `attachment; filename*=UTF-8''${name}`,
      },
    });
  },
});
