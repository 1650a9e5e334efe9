import { sql } from "kysely";
import { z } from "zod";
import { type BucketCounts, orderClock, UNTIMED_BUCKET } from "@/lib/core/dataset/layout";
import { bucketCountsSchema } from "@/lib/core/dataset/layout-schema";
import { bucketRange, type KeyRange } from "@/lib/core/query/key-range";
import { FIRST_TIME, wholeSeconds } from "@/lib/core/query/period";
import { hourOf, wallOf } from "@/lib/core/values/clock";
import { sumBuckets } from "../buckets";
import type { Sql } from "../dialects/dialect";
import { allOf } from "../query/conditions";
import { unionAll } from "../query/fragments";
import { countEach } from "../query/scan";
import type { Session } from "../store";
import { idsIn } from "./id-buckets";
import type { TableSql } from "./table-sql";

const TABLES_PER_STATEMENT = 200;

/** The largest id or time in a table, as the server spells it. Null if it has no rows, or no watermark column. */
export type Watermark = string | null;

/**
 * A table's rows up to its watermark, by bucket. The tail is where inserts are expected, and is counted again and again:
 * the ids after `settledId`, or else the hours from `tailHour`. With neither, it is the whole table.
 */
export const tableCountsSchema = z.object({
  watermark: z.string().nullable(),
  settledId: z.string().nullable(),
  tailHour: z.number().nullable(),
  settled: bucketCountsSchema,
  tail: bucketCountsSchema,
  /** When the count of the whole table began, and how long it took. */
  confirmedAtMs: z.number(),
  durationMs: z.number(),
});
export type TableCounts = z.output<typeof tableCountsSchema>;

export const bucketsOf = ({ settled, tail }: TableCounts): BucketCounts => sumBuckets([settled, tail]);

/** Bound as text, MySQL would compare a large number as a float. */
const literal = (watermark: string): Sql => (/^-?\d+$/.test(watermark) ? sql.raw(watermark) : sql.val(watermark));

/** The rows that a watermark covers. */
export function upTo(table: TableSql, watermark: Watermark): Sql {
  if (!table.watermark) return sql`TRUE`;
  const column = sql.id(table.watermark.column.name);
  if (!table.watermark.isId)
    return watermark === null ? sql`${column} IS NULL` : sql`((${column} > ${literal(watermark)}) IS NOT TRUE)`;
  // The `+ 0` keeps the server from reading by this key, in place of the time's index.
  return watermark === null ? sql`FALSE` : sql`${column} + 0 <= ${literal(watermark)}`;
}

/** The rows that a watermark does not cover. */
export function beyond(table: TableSql, watermark: Watermark): Sql {
  const column = sql.id(table.watermark!.column.name);
  return watermark === null ? sql`${column} IS NOT NULL` : sql`${column} > ${literal(watermark)}`;
}

export function inTail(table: TableSql, { settledId, tailHour }: TableCounts): Sql {
  if (table.watermark?.isId) return beyond(table, settledId);
  if (tailHour === null) return sql`TRUE`;
  return table.time.between(bucketRange(table.shape.layout, tailHour).from[0], undefined);
}

export const isSettled = (table: TableSql, counts: TableCounts): Sql => sql`((${inTail(table, counts)}) IS NOT TRUE)`;

/** The rows whose time lies in a range, or those without a time if it begins before every time. */
export function inRange(table: TableSql, { from, to }: KeyRange): Sql {
  if (table.shape.layout.time === null) return idsIn(table.shape, { from, to });
  return to[0]! <= FIRST_TIME ? sql`NOT ${table.time.isKnown}` : table.time.between(from[0], to[0]);
}

export async function countWhere(session: Session, table: TableSql, conditions: Sql[]): Promise<BucketCounts> {
  const tables = [sql`FROM ${table.name} WHERE ${allOf(conditions)}`];
  const [counts = []] = await countEach(session, [{ slot: table.bucket, tables }]);
  // A date in the year 0 has an hour, and is no time.
  const firstHour = hourOf(orderClock(table.shape.layout), wholeSeconds(FIRST_TIME));
  return sumBuckets([counts.map(([hour, rows]) => [hour < firstHour ? UNTIMED_BUCKET : hour, rows])]);
}

/** For each table, one value that an index gives at once. */
async function readEach(
  session: Session,
  tables: TableSql[],
  query: (table: TableSql) => Sql,
): Promise<Array<string | null>> {
  const values: Array<string | null> = tables.map(() => null);
  for (let start = 0; start < tables.length; start += TABLES_PER_STATEMENT) {
    const queries = tables
      .slice(start, start + TABLES_PER_STATEMENT)
      .map((table, index) => sql`SELECT ${sql.lit(start + index)} AS place, CAST((${query(table)}) AS CHAR) AS found`);
    const rows = await session.rows(sql<{ place: string; found: string | null }>`${unionAll(queries)}`);
    for (const { place, found } of rows) values[Number(place)] = found;
  }
  return values;
}

export function readWatermarks(session: Session, tables: TableSql[]): Promise<Watermark[]> {
  return readEach(session, tables, ({ watermark, name }) =>
    watermark ? sql`SELECT MAX(${sql.id(watermark.column.name)}) FROM ${name}` : sql`SELECT NULL`,
  );
}

/** Whether a table can be asked about a period without a scan. */
export const hasTimeIndex = (table: TableSql): boolean =>
  table.timeColumn !== undefined && table.schema.engine !== null && !table.lacksIndex;

/** Those of some tables with an index on the time that have rows within bounds. */
export async function holdingRows(
  session: Session,
  tables: TableSql[],
  { from, to }: Partial<KeyRange>,
): Promise<TableSql[]> {
  const found = await readEach(session, tables, ({ name, time, timeColumn }) => {
    return sql`SELECT 1 FROM ${name} WHERE ${time.between(from?.[0], to?.[0])} ORDER BY ${sql.id(timeColumn!.name)} LIMIT 1`;
  });
  return tables.filter((_, index) => found[index] !== null);
}

function presentHour({ shape: { layout } }: TableSql): number {
  const [now, clock] = [Date.now() / 1000, orderClock(layout)];
  return hourOf(clock, clock === layout.clock ? now : wallOf(layout.clock, now));
}

/** The newest of some hours, leaving aside those in the future unless there are no others. */
export function newestHour(table: TableSql, hours: number[]): number | null {
  const [present, timed] = [presentHour(table), hours.filter((hour) => hour !== UNTIMED_BUCKET)];
  return timed.findLast((hour) => hour <= present) ?? timed[0] ?? null;
}

/** The hour of the newest row in some tables with an index on the time, leaving aside the future. */
export async function findNewestHour(session: Session, tables: TableSql[]): Promise<number | undefined> {
  const hours = await readEach(session, tables, (table) => {
    const past = table.time.between(undefined, bucketRange(table.shape.layout, presentHour(table)).to[0]);
    return sql`SELECT ${table.bucket} FROM ${table.name} WHERE ${past} ORDER BY ${sql.id(table.timeColumn!.name)} DESC LIMIT 1`;
  });
  const timed = hours.flatMap((hour) => (hour === null ? [] : Number(hour)));
  return timed.length > 0 ? Math.max(...timed) : undefined;
}

/** Makes all that is counted settled, but for the newest hours of a table that has no ids. */
export function settle(table: TableSql, counts: TableCounts): TableCounts {
  const all = bucketsOf(counts);
  if (table.watermark?.isId) return { ...counts, settledId: counts.watermark, settled: all, tail: [] };
  const tailHour = table.watermark
    ? newestHour(
        table,
        all.map(([hour]) => hour),
      )
    : null;
  const isTail = ([hour]: [number, number]): boolean => tailHour === null || hour >= tailHour;
  return { ...counts, tailHour, settled: all.filter((bucket) => !isTail(bucket)), tail: all.filter(isTail) };
}

/** Counts a whole table. `keptId` may name, for its watermark, an id after which the rows stay in the tail. */
export async function countTable(
  session: Session,
  table: TableSql,
  keptId: (watermark: Watermark) => string | undefined,
): Promise<TableCounts> {
  const confirmedAtMs = Date.now();
  const [watermark = null] = await readWatermarks(session, [table]);
  const settledId = keptId(watermark) ?? null;
  const settled = await countWhere(session, table, [upTo(table, settledId ?? watermark)]);
  const durationMs = Date.now() - confirmedAtMs;
  const counts = { watermark, settledId, tailHour: null, settled, tail: [], confirmedAtMs, durationMs };
  return settledId === null ? settle(table, counts) : countTail(session, table, counts, watermark);
}

export async function countTail(
  session: Session,
  table: TableSql,
  counts: TableCounts,
  seen: Watermark,
): Promise<TableCounts> {
  // An id's watermark does not fall when the newest rows are deleted, or it would hide settled rows' successors.
  const { settledId } = counts;
  const hasFallen = table.watermark?.isId && settledId !== null && (seen === null || BigInt(seen) < BigInt(settledId));
  const watermark = hasFallen ? settledId : seen;
  return {
    ...counts,
    watermark,
    tail: await countWhere(session, table, [inTail(table, counts), upTo(table, watermark)]),
  };
}

/** Counts the settled rows of some hours again, and the tail. */
export async function countHours(
  session: Session,
  table: TableSql,
  counts: TableCounts,
  [first, last]: [number, number],
): Promise<TableCounts> {
  const range = bucketRange(table.shape.layout, first, last);
  const conditions = [inRange(table, range), isSettled(table, counts), upTo(table, counts.watermark)];
  const found = await countWhere(session, table, conditions);
  const isAmong = ([hour]: [number, number]): boolean => hour >= first && hour <= last;
  const settled = sumBuckets([counts.settled.filter((bucket) => !isAmong(bucket)), found.filter(isAmong)]);
  return countTail(session, table, { ...counts, settled }, counts.watermark);
}
