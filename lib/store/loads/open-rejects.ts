import { sql } from "kysely";
import { LRUCache } from "lru-cache";
import type { Reject } from "@/lib/convert/types";
import type { Sql } from "../dialects/dialect";
import type { Session, Store } from "../store";
import type { Writer } from "../writer";
import { inBatches } from "./purge";

export interface RejectFilter {
  reason?: string;
  column?: string;
}

/** The open rejects of one kind that one import holds. */
interface RejectGroup extends Omit<Reject, "row" | "text"> {
  holder: number;
  count: number;
}

/**
 * An import with its replays. A replay takes rejects up and holds those that fail again, so each record that is
 * still rejected is an open reject of exactly one member, under its original row.
 */
export interface ImportRejects {
  id: number;
  file: string;
  /** When the import itself was published, in seconds from 1970. */
  publishedAtSeconds: number;
  loadIds: number[];
  dismissed: number;
  groups: RejectGroup[];
}

type OpenReject = Reject & { holder: number };

export const idList = (ids: number[]): Sql => sql.join(ids.map((id) => sql.lit(id)));

/** A replay closes a reject only while that replay is published. */
export const isOpen = (published: number[]): Sql =>
  sql`(replayed_by IS NULL OR replayed_by NOT IN (${idList(published)}))`;

/** The groups of an import and its replays change only when a replay comes or goes, or a reject is dismissed. */
const groupCaches = new WeakMap<Store, LRUCache<string, RejectGroup[]>>();

async function countGroups(session: Session, members: number[]): Promise<RejectGroup[]> {
  const rows = await session.rows(sql<RejectGroup>`
    SELECT import_id AS holder, cause, reason, column_name AS ${sql.id("column")}, COUNT(*) AS count FROM millrace_rejects
    WHERE import_id IN (${idList(members)}) AND ${isOpen(members)} GROUP BY import_id, cause, reason, column_name`);
  return rows.map((row) => ({ ...row, count: Number(row.count) }));
}

/** A dataset's published imports that `wanted` picks and that ever had rejects, newest first. */
export function readImportRejects(
  store: Store,
  datasetId: number,
  signal: AbortSignal,
  wanted: (family: ImportRejects) => boolean,
): Promise<ImportRejects[]> {
  const cache = groupCaches.get(store) ?? new LRUCache<string, RejectGroup[]>({ max: 50_000 });
  groupCaches.set(store, cache);
  return store.read(signal, async (session) => {
    const loads = await session.db
      .selectFrom("millrace_loads")
      .select(["id", "rank_no as rank", "publish_no", "file_name as file", "changed_at as publishedAt", "rejected"])
      .select("dismissed")
      .where("dataset_id", "=", datasetId)
      .where("state", "=", "published")
      .where("expired", "=", 0)
      .where((eb) => eb.or([eb("rejected", ">", 0), eb("rank_no", "!=", eb.ref("publish_no"))]))
      .orderBy("publish_no")
      .execute();
    // A replay has its parent's rank.
    const byRank = new Map<number | null, ImportRejects>();
    for (const { id, rank, publish_no: publishNo, file, publishedAt, rejected, dismissed } of loads) {
      if (rank !== publishNo) byRank.get(rank)?.loadIds.push(id);
      else if (rejected)
        byRank.set(rank, {
          id,
          file,
          publishedAtSeconds: publishedAt,
          loadIds: [id],
          dismissed: dismissed ?? 0,
          groups: [],
        });
    }
    const families = [...byRank.values()].filter(wanted).reverse();
    const keyOf = ({ loadIds: members, dismissed }: ImportRejects): string => `${members.join()} ${dismissed}`;
    const uncounted = families.filter((family) => !cache.has(keyOf(family)));
    const ids = uncounted.flatMap(({ loadIds: members }) => members);
    const counted = ids.length ? await countGroups(session, ids) : [];
    for (const family of families) {
      family.groups = cache.get(keyOf(family)) ?? counted.filter(({ holder }) => family.loadIds.includes(holder));
    }
    for (const family of uncounted) cache.set(keyOf(family), family.groups);
    return families;
  });
}

export function matchingGroups({ groups }: ImportRejects, { reason, column }: RejectFilter): RejectGroup[] {
  return groups.filter(
    (group) => (reason ?? group.reason) === group.reason && (column ?? group.column) === group.column,
  );
}

export function countOf(family: ImportRejects, filter: RejectFilter): number {
  return matchingGroups(family, filter).reduce((sum, group) => sum + group.count, 0);
}

/** A page of the open rejects, in row order. */
export async function readOpenRejects(
  session: Session,
  family: ImportRejects,
  filter: RejectFilter,
  { afterRow = 0, offset = 0, limit }: { afterRow?: number; offset?: number; limit: number },
): Promise<OpenReject[]> {
  const holders = [...new Set(matchingGroups(family, filter).map(({ holder }) => holder))];
  if (holders.length === 0) return [];
  return session.rows(sql<OpenReject>`
    SELECT row_no AS ${sql.id("row")}, reason, column_name AS ${sql.id("column")}, text, cause, import_id AS holder
    FROM millrace_rejects WHERE import_id IN (${idList(holders)}) AND row_no > ${afterRow} AND ${isOpen(family.loadIds)}
      ${filter.reason === undefined ? sql`` : sql`AND reason = ${filter.reason}`}
      ${filter.column === undefined ? sql`` : sql`AND column_name = ${filter.column}`}
    ORDER BY row_no LIMIT ${sql.lit(limit)} OFFSET ${sql.lit(offset)}`);
}

/** All open rejects, in batches whose size follows the length of their records. */
export async function* walkOpenRejects(
  store: Store,
  family: ImportRejects,
  filter: RejectFilter,
  signal: AbortSignal,
): AsyncGenerator<OpenReject[]> {
  for (let afterRow = 0, limit = 100; ;) {
    const batch = await store.read(signal, (session) => readOpenRejects(session, family, filter, { afterRow, limit }));
    yield batch;
    if (batch.length < limit) return;
    afterRow = batch.at(-1)!.row;
    const length = batch.reduce((sum, { text }) => sum + text.length, 1) / batch.length;
    limit = Math.min(Math.ceil(8_000_000 / length), 20_000);
  }
}

/** Assigns rejects, given in row order, to a replay. They close at the moment when it is published. */
export function assignRejects(writer: Writer, replayId: number, rejects: OpenReject[]): Promise<void> {
  return writer.transaction(async (session) => {
    for (const holder of new Set(rejects.map((reject) => reject.holder))) {
      const rows = rejects.filter((reject) => reject.holder === holder).map(({ row }) => row);
      await session.run(sql`UPDATE millrace_rejects SET replayed_by = ${replayId}
        WHERE import_id = ${holder} AND row_no BETWEEN ${rows[0]} AND ${rows.at(-1)} AND row_no IN (${sql.raw(rows.join())})`);
    }
  });
}

/** Releases the rejects that an earlier run of a replay took up, before it picks them anew. */
export function releaseRejects(writer: Writer, replayId: number, { loadIds: members }: ImportRejects): Promise<void> {
  return inBatches(
    writer,
    sql`UPDATE millrace_rejects SET replayed_by = NULL WHERE import_id IN (${idList(members)}) AND replayed_by = ${replayId}`,
  );
}
