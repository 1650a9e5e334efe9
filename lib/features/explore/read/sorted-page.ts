import { answerTooLarge, rowsChanged } from "@/lib/core/query/errors";
import { bucketRange, compareKeys, type Key } from "@/lib/core/query/key-range";
import type { Sort } from "@/lib/core/query/sort";
import { MAX_ANSWER_BYTES } from "@/lib/core/query/types";
import type { Value } from "@/lib/core/values/print";
import { readByKeys, readSortedKeys, readSortedRows, sortedTextBytes, type SortedWindow } from "@/lib/store";
import type { Selection } from "../selection";
import { scansOf } from "./counting";
import { rowsWithin } from "./long-rows";
import { pageFields, pageReadBytes, pageRows, type PageRows, textLength } from "./read-range";
import { cached, fromEachShard, identityOf, readLimited, readNow } from "./reads";
import { viaCache } from "./via-cache";

/** One sort finds the keys of this many rows, so that the pages nearby need no other. */
const BLOCK_ROWS = 1000;
/** Most people look at the first pages alone, which a shorter block brings sooner. */
const FIRST_BLOCK_ROWS = 200;

interface Span {
  offset: number;
  limit: number;
  /** Unknown while a first page is read ahead of its count. */
  total: number | undefined;
}

/** A span is counted from its nearer end, since the database must hold all the rows that it skips. */
function windowOf(selection: Selection, sort: Sort, { offset, limit, total = Infinity }: Span): SortedWindow {
  const take = Math.min(limit, total - offset);
  const after = total - offset - take;
  return {
    scans: scansOf(selection),
    sort,
    skip: Math.min(offset, after),
    take,
    among: total,
    fromEnd: after < offset,
  };
}

async function keysOf(selection: Selection, sort: Sort, { offset, limit, total }: Span): Promise<Key[]> {
  const blockRows = offset + limit <= FIRST_BLOCK_ROWS ? FIRST_BLOCK_ROWS : BLOCK_ROWS;
  const start = offset - (offset % blockRows);
  const end = Math.ceil((offset + limit) / blockRows) * blockRows;
  const window = windowOf(selection, sort, { offset: start, limit: end - start, total });
  const keys = await cached(
    selection,
    ["sorted", identityOf(selection), sort, start, end],
    (shared) =>
      viaCache(shared, { scans: window.scans }, (chosen, scans) =>
        readLimited(chosen, "first", (session) => readSortedKeys(session, { ...window, scans })),
      ),
    (found) => found.length,
  );
  return keys.slice(offset - start, offset - start + limit);
}

async function rowsOfKeys(selection: Selection, keys: Key[]): Promise<Value[][]> {
  const { snapshot } = selection;
  const fields = pageFields(selection);
  const rows = new Map<string, Value[]>();
  const ordered = keys.toSorted(compareKeys);
  let length = 0;
  const shards = snapshot.shards.map(({ month, buckets }) => {
    const { to } = bucketRange(snapshot.layout, buckets.at(-1)![0]);
    return { month, held: ordered.splice(0, ordered.findLastIndex((key) => compareKeys(key, to) < 0) + 1) };
  });
  await fromEachShard(shards, async ({ month, held }) => {
    while (held.length > 0) {
      const batch = held.splice(0, Math.max(await rowsWithin(selection, month, pageReadBytes(selection)), 1));
      const read = await readNow(selection, (session) => readByKeys(session, { snapshot, month }, fields, batch));
      length += textLength(read);
      if (length > MAX_ANSWER_BYTES) throw answerTooLarge();
      for (const row of read) rows.set(row.slice(-2).join(), row);
    }
    return [];
  });
  if (rows.size < keys.length) throw rowsChanged(snapshot.name);
  return keys.map((key) => rows.get(key.slice(-2).join())!);
}

/** Rows of attached tables have no keys, so they are sorted whole. */
async function liveRows(selection: Selection, window: SortedWindow): Promise<Value[][]> {
  const safeRows = await Promise.all(window.scans.map(({ month }) => rowsWithin(selection, month, MAX_ANSWER_BYTES)));
  return readLimited(selection, "first", async (session) => {
    if (window.take > Math.min(...safeRows) && (await sortedTextBytes(session, window)) > MAX_ANSWER_BYTES)
      throw answerTooLarge();
    return readSortedRows(session, window, pageFields(selection));
  });
}

/** Some consecutive rows of a selection that is sorted by a column. */
export async function readSortedSpan(selection: Selection, sort: Sort, span: Span): Promise<PageRows> {
  const window = windowOf(selection, sort, span);
  if (window.take <= 0 || window.scans.length === 0) return pageRows(selection, []);
  if (selection.snapshot.live) return pageRows(selection, await liveRows(selection, window));
  return pageRows(selection, await rowsOfKeys(selection, await keysOf(selection, sort, span)));
}
