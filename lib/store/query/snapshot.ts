import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { LRUCache } from "lru-cache";
import type { Layout } from "@/lib/core/dataset/layout";
import { byMonth, sumBuckets, totalOf } from "../buckets";
import { type DatasetState, shardTable, stateOfRow } from "../dataset-state";
import type { Sql } from "../dialects/dialect";
import { columnsChanging } from "../errors";
import { readCounts } from "../loads/counts";
import { findLoads } from "../loads/loads";
import { countChange } from "../loads/publish";
import { hiddenStates } from "../loads/states";
import type { Session, Store } from "../store";
import { ownShards, type Snapshot } from "./own-shards";

export type { Snapshot };

export async function readState(session: Session, name: string): Promise<DatasetState | undefined> {
  const row = await session.db.selectFrom("millrace_datasets").selectAll().where("name", "=", name).executeTakeFirst();
  return row && stateOfRow(row);
}

/** Whether nothing about a dataset has changed since a snapshot of it was read. */
export async function isNewest({ store, state }: Snapshot, signal: AbortSignal): Promise<boolean> {
  const query = sql<{ version: number }>`SELECT version FROM millrace_datasets WHERE id = ${sql.lit(state.id)}`;
  const [row] = await store.read(signal, (session) => session.rows(query));
  return row?.version === state.version;
}

function visibleRows(layout: Layout, newest: number, hidden: number[]): Sql<boolean> {
  const below = hidden.filter((id) => id <= newest).map((id) => sql.lit(id));
  const isHidden = (column: Sql): Sql =>
    below.length
      ? sql`${column} > ${sql.lit(newest)} OR ${column} IN (${sql.join(below)})`
      : sql`${column} > ${sql.lit(newest)}`;
  const published = sql<boolean>`NOT (${isHidden(sql`_import`)})`;
  return layout.key.length
    ? sql`(${published} AND (_replaced_by = 0 OR ${isHidden(sql`_replaced_by`)}))`
    : sql`(${published})`;
}

async function build(
  store: Store,
  session: Session,
  state: DatasetState,
  layout: Layout,
  publishNo: number,
): Promise<Snapshot> {
  const loads = session.db.selectFrom("millrace_loads").where("dataset_id", "=", state.id);
  const hidden = await loads.select("id").where("state", "in", hiddenStates).execute();
  const { newest } = await loads
    .select(({ fn }) => fn.max<number | null>("id").as("newest"))
    .where("state", "=", "published")
    .executeTakeFirstOrThrow();
  const later = await findLoads(session, state.id, { publishedAfter: publishNo, states: ["published"] });
  const counts = await readCounts(session, state.id);
  for (const [month, change] of byMonth(
    layout,
    countChange(
      [],
      later.map((load) => load.outcome!),
    ),
  )) {
    counts.set(month, sumBuckets([counts.get(month) ?? [], change]));
  }
  const shards = [...counts]
    .map(([month, buckets]) => ({ month, table: shardTable(state.name, month), rows: totalOf(buckets), buckets }))
    .filter((shard) => shard.rows > 0)
    .sort((a, b) => (a.month < b.month ? -1 : 1));
  const hiddenIds = [...hidden, ...later].map((load) => load.id);
  const visible = visibleRows(layout, Number(newest ?? 0), hiddenIds);
  return ownShards(store, { ...state, layout }, { publishNo, shards, visible });
}

/** Renaming and dropping columns takes a moment for each shard, during which they disagree. */
const SWAP_WAIT_MS = 10_000;

interface SnapshotOptions {
  at?: number;
  signal?: AbortSignal;
  /** The caller reads no shard, so it need not wait for a swap of columns. */
  countsOnly?: boolean;
}

const caches = new WeakMap<Store, LRUCache<string, Snapshot>>();

/**
 * The dataset as of publish number `at`, or the nearest that can be read; by default, the newest.
 * Undefined until something is published. It costs one small query unless the dataset has changed.
 */
export function readSnapshot(
  store: Store,
  name: string,
  { at, signal, countsOnly }: SnapshotOptions = {},
): Promise<Snapshot | undefined> {
  const cache = caches.get(store) ?? new LRUCache<string, Snapshot>({ max: 64 });
  caches.set(store, cache);
  return store.read(signal, async (session) => {
    const deadline = Date.now() + SWAP_WAIT_MS;
    for (let state = await readState(session, name); state?.layout;) {
      if (state.shards.change && !countsOnly) {
        if (Date.now() > deadline) throw columnsChanging(name, true);
        await sleep(50, undefined, { signal });
        state = await readState(session, name);
        continue;
      }
      const publishNo = Math.max(Math.min(at ?? Infinity, state.publishNo), state.oldestPublishNo);
      const key = `${state.id}:${state.version}:${publishNo}`;
      const cached = cache.get(key);
      if (cached) return cached;
      const snapshot = await build(store, session, state, state.layout, publishNo);
      // Its parts were read one after another, so they agree only if nothing was committed in between.
      state = await readState(session, name);
      if (state?.id !== snapshot.state.id || state.version !== snapshot.state.version) continue;
      cache.set(key, snapshot);
      return snapshot;
    }
    return undefined;
  });
}
