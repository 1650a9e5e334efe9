import { UNTIMED_MONTH } from "@/lib/core/dataset/layout";
import { rowsChanged } from "@/lib/core/query/errors";
import type { Field } from "@/lib/core/query/fields";
import type { Sort } from "@/lib/core/query/sort";
import { type SortedFile, sortIntoFile, withinMemory } from "@/lib/store";
import { scansOf } from "../read/counting";
import type { RowCounts, Slice } from "../read/plan";
import { viaCache } from "../read/via-cache";
import type { Selection } from "../selection";
import { BATCH_BYTES, type ReadBatch } from "./batches";
import { readAhead } from "./read-ahead";

const MEASURED_ROWS = 16_384;
/** About what a value that is no text takes in a batch. */
const CELL_BYTES = 24;

async function sortedFileOf(selection: Selection, fields: readonly Field[], sort: Sort): Promise<SortedFile> {
  const place = await selection.cache!.workplace(selection.signal);
  const write = (chosen: Selection): Promise<SortedFile> =>
    withinMemory(place.duckdb, chosen.snapshot, () => sortIntoFile(place, scansOf(chosen), fields, sort));
  // The cache has attached rows in order of time alone, which would not settle ties.
  return selection.snapshot.live ? write(selection) : viaCache(selection, { scans: scansOf(selection) }, write);
}

/** The offset and length of each batch. */
async function* batchesIn(file: SortedFile, fixedBytes: number): AsyncGenerator<[number, number]> {
  for (let offset = 0; offset < file.rows; offset += MEASURED_ROWS) {
    const sizes = await file.textBytes(offset, MEASURED_ROWS);
    let [start, bytes] = [0, 0];
    for (const [index, size] of sizes.entries()) {
      bytes += size + fixedBytes;
      if (bytes < BATCH_BYTES && index < sizes.length - 1) continue;
      yield [offset + start, index + 1 - start];
      [start, bytes] = [index + 1, 0];
    }
  }
}

/** Walks a whole selection in the order of a column. Once the first batch has come, nothing can change the rest. */
export async function* readSortedBatches<T>(
  selection: Selection,
  counts: RowCounts,
  { fields, sort }: { fields: readonly Field[]; sort: Sort },
  read: ReadBatch<T>,
): AsyncGenerator<T> {
  if (counts.total === 0) return;
  const file = await sortedFileOf(selection, fields, sort);
  // A caller who goes away may never resume this generator.
  const remove = (): void => void file.remove().catch(() => {});
  selection.signal.addEventListener("abort", remove);
  const stop = new AbortController();
  try {
    if (!selection.snapshot.live && file.rows !== counts.total) throw rowsChanged(selection.snapshot.name);
    // Any batch may hold rows of any of the selection's times.
    const first = counts.parts.find(({ month }) => month !== UNTIMED_MONTH) ?? counts.parts[0]!;
    const ranges = [{ from: first.from, to: counts.parts.at(-1)!.to }];
    const signal = AbortSignal.any([selection.signal, stop.signal]);
    yield* readAhead(batchesIn(file, CELL_BYTES * fields.length), async ([offset, rows]) => {
      const snapshot = file.source(offset, rows);
      const slice: Slice = { month: first.month, ranges, rows, skip: 0, take: rows };
      return (await read({ ...selection, signal, snapshot, store: snapshot.store }, slice, "asc")).content;
    });
  } finally {
    stop.abort();
    selection.signal.removeEventListener("abort", remove);
    await file.remove();
  }
}
