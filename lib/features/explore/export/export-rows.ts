import { ReadableStream as NodeStream } from "node:stream/web";
import { z } from "zod";
import { nothingToExport } from "@/lib/core/query/errors";
import { readSort } from "@/lib/core/query/sort";
import { requireField } from "@/lib/core/query/summary-request";
import { download } from "@/lib/runtime/download";
import { defineUseCase } from "@/lib/runtime/use-case";
import { sortedSchema } from "../pages";
import { countsOf } from "../read/counting";
import { defaultOrder } from "../read/read-range";
import { type Selection, withSelection } from "../selection";
import { type ReadBatch, readBatches } from "./batches";
import { fileOptions, fileOutput, lineFormat } from "./file";
import { readText } from "./read-slice";
import { readSortedBatches } from "./sorted-batches";

async function* prepended<T>(first: T[], rest: AsyncGenerator<T>): AsyncGenerator<T> {
  try {
    yield* first;
    yield* rest;
  } finally {
    await rest.return(undefined);
  }
}

/** Reads the first batch before the reply begins, so that a failure there can still be answered with its reason. */
async function prefetched<T>(batches: AsyncGenerator<T>): Promise<AsyncGenerator<T>> {
  const first = await batches.next();
  return prepended(first.done ? [] : [first.value], batches);
}

/** A generator that is cancelled before its first read never runs its `finally`, so `stop` tells its sources. */
function stopping(stream: ReadableStream<Uint8Array>, stop: AbortController): ReadableStream<Uint8Array> {
  const reader = stream.getReader();
  async function pull(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    const { done, value } = await reader.read();
    if (done) controller.close();
    else controller.enqueue(value);
  }
  const cancel = (reason: unknown): Promise<void> => reader.cancel(reason).finally(() => stop.abort());
  return new ReadableStream({ pull, cancel }, { highWaterMark: 0 });
}

const input = sortedSchema.omit({ fresh: true }).extend({
  column: z.array(z.string()).default([]).describe("The columns to write, in this order; by default all"),
  ...fileOptions,
});

async function contentOf(
  selection: Selection,
  { format, raw, ...asked }: z.output<typeof input>,
): Promise<ReadableStream<Uint8Array>> {
  const { columns } = selection.snapshot.layout;
  const fields =
    asked.column.length > 0 ? [...new Set(asked.column.map((name) => requireField(columns, name)))] : columns;
  const order = asked.order ?? defaultOrder(selection);
  const sort = asked.sort ? readSort(columns, asked.sort, order) : undefined;
  const counts = await countsOf(selection);
  const workbook = format === "xlsx" ? await import("./workbook") : undefined;
  await workbook?.assertFitsSheet(selection, fields, counts.total);
  const lines = lineFormat(fields, format, raw);
  const read: ReadBatch<Uint8Array> = (...batch) => readText(...batch, { fields, format: lines });
  const body = await prefetched(
    sort ? readSortedBatches(selection, counts, { fields, sort }, read) : readBatches(selection, counts, order, read),
  );
  if (workbook) return workbook.workbookOf(fields, body);
  // TypeScript's declarations for browsers lack `ReadableStream.from`, so Node's own are used.
  return NodeStream.from(prepended(lines.head ? [Buffer.from(lines.head)] : [], body)) as ReadableStream<Uint8Array>;
}

export const exportRows = defineUseCase({
  summary: "Every matching row, as CSV, JSON Lines or an Excel workbook",
  role: "viewer",
  input,
  output: fileOutput,
  audit: ({ dataset, ...details }) => ({ action: "dataset.export", subject: dataset, details }),
  async run(asked, context) {
    let attempt = new AbortController();
    async function begin(selection: Selection): Promise<Response> {
      // A try that is given up lets go of its reads and its sorted file.
      attempt.abort();
      attempt = new AbortController();
      const signal = AbortSignal.any([selection.signal, attempt.signal]);
      return download(
        stopping(await contentOf({ ...selection, signal }, asked), attempt),
        selection.snapshot.name,
        asked.format,
      );
    }
    try {
      const reply = await withSelection<Response | undefined>({ ...asked, fresh: true }, context, begin, undefined);
      if (!reply) throw nothingToExport(asked.dataset);
      return reply;
    } catch (error) {
      attempt.abort();
      throw error;
    }
  },
});
