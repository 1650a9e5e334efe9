import { availableParallelism } from "node:os";
import pLimit, { type LimitFunction } from "p-limit";
import { type Session, type Store, withinMemory } from "@/lib/store";
import type { Selection } from "../selection";
import { QueryCache } from "./query-cache";

/** In units of about 200 bytes, the size of one counted range of rows. */
const CACHE_CAPACITY = 400_000;
/** The shards that one request reads at a time: one more than the cores, which would idle between two answers. */
const SHARDS_AT_ONCE = Math.min(availableParallelism() + 1, 4);

/**
 * Each kind of long read has a concurrency limit of its own. That leaves connections for pages, which never wait, and
 * keeps facets and exports from holding up the counts that pages need.
 */
function createReader({ capabilities: { maxLongReads } }: Store) {
  const together = maxLongReads === undefined ? undefined : pLimit(maxLongReads);
  const limit = (reads: number): LimitFunction => together ?? pLimit(reads);
  return {
    cache: new QueryCache(CACHE_CAPACITY),
    limits: { count: limit(SHARDS_AT_ONCE + 2), first: limit(4), group: limit(3), export: limit(3) },
  };
}
type Reader = ReturnType<typeof createReader>;

const readers = new WeakMap<Store, Reader>();
const readerOf = (store: Store): Reader => readers.get(store) ?? readers.set(store, createReader(store)).get(store)!;

/** A short read, to which no concurrency limit applies. */
export function readNow<T>({ store, signal, snapshot }: Selection, work: (session: Session) => Promise<T>): Promise<T> {
  return withinMemory(store, snapshot, () => store.read(signal, work));
}

export function readLimited<T>(
  selection: Selection,
  kind: keyof Reader["limits"],
  work: (session: Session) => Promise<T>,
): Promise<T> {
  return readerOf(selection.store).limits[kind](() => readNow(selection, work));
}

/** A few at a time, so that another request's shards get their turns in between. */
export async function fromEachShard<Shard, T>(shards: Shard[], read: (shard: Shard) => Promise<T[]>): Promise<T[]> {
  const limit = pLimit(SHARDS_AT_ONCE);
  return (await Promise.all(shards.map((shard) => limit(read, shard)))).flat();
}

/** `key` must hold all that the result depends on, besides the source's scope. */
function keyOf({ snapshot }: Selection, key: unknown[]): string {
  return JSON.stringify([snapshot.scope, key], (_, value: unknown) =>
    typeof value === "bigint" ? String(value) : value,
  );
}

export function peekCached<T extends object>(selection: Selection, key: unknown[]): T | undefined {
  return readerOf(selection.store).cache.peek(keyOf(selection, key));
}

/** Keeps a result that was found along with others. */
export function keepCached(selection: Selection, key: unknown[], answer: object, size: number): void {
  readerOf(selection.store).cache.set(keyOf(selection, key), answer, size);
}

export function cached<T extends object>(
  selection: Selection,
  key: unknown[],
  work: (selection: Selection) => Promise<T>,
  sizeOf: (answer: T) => number = () => 1,
): Promise<T> {
  return readerOf(selection.store).cache.get(
    keyOf(selection, key),
    selection.signal,
    (signal) => work({ ...selection, signal }),
    sizeOf,
  );
}

/** The size in the cache of a result whose texts may be long. */
export const sizeAsJson = (answer: object): number => JSON.stringify(answer).length / 100;

/** What tells one selection from another within a scope. */
export function identityOf({ snapshot, bounds, filter }: Selection): unknown[] {
  return [snapshot.version, bounds.from, bounds.to, filter];
}
