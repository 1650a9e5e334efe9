import { rowsChanged } from "@/lib/core/query/errors";
import type { Order } from "@/lib/core/query/types";
import { isUnchanged } from "../read/current";
import { MAX_READ_BYTES, maxBatchRows } from "../read/long-rows";
import type { RowCounts, Slice } from "../read/plan";
import { slicesOf } from "../read/read-range";
import { readNow } from "../read/reads";
import { isAsCounted } from "../read/slice-scan";
import type { Selection } from "../selection";
import { readAhead } from "./read-ahead";

const FIRST_ROWS = 100;
const GROWTH = 8;
export const BATCH_BYTES = 4 << 20;
/** A part of live tables up to this size is read in one statement, so that changes to it cannot fail the walk. */
const MAX_LIVE_PART_ROWS = 50_000;

export interface Batch<T> {
  content: T;
  rows: number;
  /** About how much memory it takes. */
  bytes: number;
}

export type ReadBatch<T> = (selection: Selection, slice: Slice, order: Order) => Promise<Batch<T>>;

/**
 * Walks a whole selection in order, in short reads of a steady size in bytes, a few of them ahead of the consumer.
 * It throws rather than end with a row missing or changed.
 */
export async function* readBatches<T>(
  outer: Selection,
  counts: RowCounts,
  order: Order,
  read: ReadBatch<T>,
): AsyncGenerator<T> {
  const stop = new AbortController();
  const selection = { ...outer, signal: AbortSignal.any([outer.signal, stop.signal]) };
  const changed = rowsChanged(outer.snapshot.name);
  const { live } = outer.snapshot;
  let wanted = FIRST_ROWS;

  async function* slices(): AsyncGenerator<Slice> {
    const maxRows = await maxBatchRows(selection);
    for (let offset = 0; offset < counts.total;) {
      const limit = wholeParts(counts, order, offset, Math.min(wanted, maxRows), live ? MAX_LIVE_PART_ROWS : 0);
      const next = await slicesOf(selection, counts, { order, offset, limit }, MAX_READ_BYTES);
      if (next.reduce((rows, { take }) => rows + take, 0) !== limit) throw changed;
      yield* next;
      offset += limit;
    }
  }

  async function isComplete(slice: Slice, rows: number): Promise<boolean> {
    if (!live) return rows === slice.take && isUnchanged(selection);
    // Whole parts are read without an offset, so they give all that they hold, however many were counted.
    return slice.take === slice.rows || readNow(selection, (session) => isAsCounted(session, selection, slice, rows));
  }

  async function checked(slice: Slice): Promise<T> {
    const { content, rows, bytes } = await read(selection, slice, order);
    if (!(await isComplete(slice, rows))) throw changed;
    if (rows > 0) wanted = Math.ceil(Math.min(wanted * GROWTH, (BATCH_BYTES * rows) / bytes));
    return content;
  }

  try {
    outer.signal.throwIfAborted();
    yield* readAhead(slices(), checked);
  } catch (error) {
    // A query fails if its table or column was changed under it.
    throw error === changed || (await isUnchanged(outer, error)) ? error : changed;
  } finally {
    stop.abort();
  }
}

/**
 * Up to `wanted` rows, ending with a part if that is near: whole parts need no offset, and so less sorting. The rest
 * of a part is not cut if it has at most `uncutRows`.
 */
function wholeParts(counts: RowCounts, order: Order, offset: number, wanted: number, uncutRows: number): number {
  const { total } = counts;
  if (offset + wanted >= total) return total - offset;
  const [start, end] =
    order === "asc"
      ? counts.edgesAround(offset + wanted)
      : counts
          .edgesAround(total - 1 - offset - wanted)
          .map((edge) => total - edge)
          .reverse();
  if (start! > offset) return start! - offset;
  return end! - offset <= uncutRows ? end! - offset : wanted;
}
