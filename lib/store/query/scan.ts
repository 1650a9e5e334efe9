import { sql } from "kysely";
import type { BucketCounts, Layout } from "@/lib/core/dataset/layout";
import type { Field } from "@/lib/core/query/fields";
import type { Key } from "@/lib/core/query/key-range";
import { microsOf } from "@/lib/core/query/period";
import type { Value } from "@/lib/core/values/print";
import { sumBuckets } from "../buckets";
import type { Sql } from "../dialects/dialect";
import type { Selected } from "../dialects/query-dialect";
import type { Session, Store } from "../store";
import { aliased, unionAll } from "./fragments";
import type { RowSource, Scan } from "./row-source";

export interface Window {
  descending: boolean;
  /** Without one, all the rows. */
  limit?: { skip: number; take: number };
  /** How many rows the scan holds, if that is known. */
  among?: number;
}

/** FROM and WHERE for each of the tables that a scan reads. */
export const tablesOf = (scan: Scan): Sql[] => scan.snapshot.tables(scan);

/** Runs a read of a source in a store, within the memory that the store may use. */
export function withinMemory<T>({ dialect }: Store, source: RowSource, read: () => Promise<T>): Promise<T> {
  return dialect.query.withinMemory?.(source, read) ?? read();
}

const TABLE_NUMBER = sql.id("_millrace_table");

/** The rows of several tables as one, each with its table's number. `ending` follows each table's WHERE. */
function merged(tables: Sql[], ending: Sql = sql``): { rows: Sql; tableNumber: Sql } {
  const each = tables.map((table, index) => sql`(SELECT *, ${sql.lit(index)} AS ${TABLE_NUMBER} ${table} ${ending})`);
  return { rows: sql`FROM (${unionAll(each)}) merged`, tableNumber: TABLE_NUMBER };
}

export function select(
  session: Pick<Session, "dialect">,
  scan: Scan,
  values: Sql[],
  { descending, limit, among }: Window,
): Selected {
  const orderBy = (columns: Sql[]): Sql =>
    sql`ORDER BY ${sql.join(columns.map((column) => sql`${column} ${sql.raw(descending ? "DESC" : "ASC")}`))}`;
  const tables = tablesOf(scan);
  let [rows, order] = [tables[0]!, scan.snapshot.order];
  if (tables.length > 1) {
    // Each table gives its first rows through its own index, and only those are sorted together.
    const all = merged(tables, limit && sql`${orderBy(order)} LIMIT ${sql.lit(limit.skip + limit.take)}`);
    [rows, order] = [all.rows, [...order, all.tableNumber]];
  }
  const cut = limit && sql`LIMIT ${sql.lit(limit.take)} OFFSET ${sql.lit(limit.skip)}`;
  const from = session.dialect.query.orderedRows({ rows, orderBy: orderBy(order), limit: cut, among });
  return { values, from, order, descending, limit: limit?.take };
}

/** Values as the database spells them. */
export function readRows(session: Session, scan: Scan, fields: readonly Field[], window: Window): Promise<Value[][]> {
  const values = fields.map((field) => scan.snapshot.value(field));
  return session.dialect.query.readValues(session, select(session, scan, values, window));
}

export async function countRows(session: Session, scan: Scan): Promise<number> {
  const counts = tablesOf(scan).map((table) => sql`SELECT COUNT(*) AS size ${table}`);
  const rows = await session.rows(sql<{ size: string }>`${unionAll(counts)}`);
  return rows.reduce((sum, { size }) => sum + Number(size), 0);
}

/** From the values of the columns that order own shards. */
export function keyOfRow(layout: Layout, row: Value[]): Key {
  return row.map((value, index) => (index === 0 && layout.time !== null ? microsOf(String(value)) : BigInt(value!)));
}

export async function readKeys(session: Session, scan: Scan, window: Window): Promise<Key[]> {
  const { layout, order } = scan.snapshot;
  const rows = await session.dialect.query.readValues(session, select(session, scan, order, window));
  return rows.map((row) => keyOfRow(layout, row));
}

/** Some tables, whose rows are counted together by `slot`. */
interface Counted {
  slot: Sql;
  tables: Sql[];
}

/** The counts of each, in order of their slots, from one statement. */
export async function countEach(session: Session, all: Counted[]): Promise<BucketCounts[]> {
  const queries = all.flatMap(({ slot, tables }, part) =>
    tables.map(
      (table) => sql`SELECT ${slot} AS _slot, COUNT(*) AS _size, ${sql.lit(part)} AS _part ${table} GROUP BY 1`,
    ),
  );
  const found = all.map((): BucketCounts => []);
  for (const [part, slot, size] of await session.dialect.query.readCounts(session, unionAll(queries)))
    found[part]!.push([slot, size]);
  // One table gives each slot once, and adding up thousands of slots takes a tenth of a filter's time.
  return found.map((counts, part) =>
    all[part]!.tables.length > 1 ? sumBuckets([counts]) : counts.sort((a, b) => a[0] - b[0]),
  );
}

/** Counts each scan by bucket or, in a dataset with time, by intervals of `seconds` that divide an hour. */
export function countBySlot(session: Session, scans: Scan[], seconds: number): Promise<BucketCounts[]> {
  return countEach(
    session,
    scans.map((scan) => ({ slot: scan.snapshot.slot(seconds, scan.month), tables: tablesOf(scan) })),
  );
}

/** The keys of the rows at offsets `step`, twice `step`, and so on, in a scan of one range. */
export async function everyNthKey(session: Session, scan: Scan, step: number): Promise<Key[]> {
  const { layout, order } = scan.snapshot;
  const everyNth = session.dialect.query.everyNthRow?.(order, step);
  if (everyNth) {
    const from = sql`${tablesOf(scan)[0]} ${everyNth}`;
    const rows = await session.dialect.query.readValues(session, {
      values: order,
      from,
      order,
      descending: false,
    });
    return rows.slice(1).map((row) => keyOfRow(layout, row));
  }
  const keys: Key[] = [];
  for (;;) {
    const rest = { ...scan, ranges: [{ from: keys.at(-1) ?? scan.ranges[0]?.from, to: scan.ranges[0]?.to }] };
    const [key] = await readKeys(session, rest, { descending: false, limit: { skip: step, take: 1 } });
    if (!key) return keys;
    keys.push(key);
  }
}

/** How many of a scan's rows come before the one with this id. Zero if there is none. */
export async function countBeforeId(session: Session, scan: Scan, id: string): Promise<number> {
  const { snapshot } = scan;
  const tables = tablesOf(scan);
  const all = merged(tables);
  const [rows, order] =
    tables.length > 1 ? [all.rows, [...snapshot.order, all.tableNumber]] : [tables[0]!, snapshot.order];
  const keys = sql`SELECT ${sql.join(aliased(order, "k"))}, ${snapshot.value(snapshot.live!.id)} AS id ${rows}`;
  // NULL sorts first.
  const isBefore = order.reduceRight(
    (further: Sql, _, index) => {
      const [each, sought] = [sql.raw(`a.k${index}`), sql.raw(`b.k${index}`)];
      return sql`(${each} < ${sought} OR (${each} IS NULL AND ${sought} IS NOT NULL) OR (${each} <=> ${sought} AND ${further}))`;
    },
    sql`FALSE`,
  );
  const [row] = await session.rows(
    sql<{ size: string }>`SELECT COUNT(*) AS size
      FROM (${keys}) a, (SELECT * FROM (${keys}) candidates WHERE id = ${id} LIMIT 1) b WHERE ${isBefore}`,
  );
  return Number(row!.size);
}
