import { sql } from "kysely";
import type { Field } from "@/lib/core/query/fields";
import type { Key } from "@/lib/core/query/key-range";
import type { Sort } from "@/lib/core/query/sort";
import type { Value } from "@/lib/core/values/print";
import type { Sql } from "../dialects/dialect";
import type { SortTerm } from "../dialects/query-dialect";
import type { Session } from "../store";
import { aliased, unionAll } from "./fragments";
import { withEnd } from "./groups";
import type { Scan } from "./row-source";
import { keyOfRow, tablesOf } from "./scan";
import { rowBytes } from "./sizes";

/** MySQL sorts by the first 1,024 bytes of a text. Cutting it sooner gives the same order in every database. */
const SORTED_CHARACTERS = 250;

/** Some consecutive rows of several scans, which are in order of time, when they are sorted. */
export interface SortedWindow {
  scans: Scan[];
  sort: Sort;
  skip: number;
  take: number;
  /** How many rows the scans hold. Only a window at the start may leave that unknown, as Infinity. */
  among: number;
  /** `skip` counts from the last row. The rows still come in the sort's order. */
  fromEnd: boolean;
}

/** What a row is sorted by. It is NULL for an empty cell. */
export function sortValue(session: Pick<Session, "dialect">, field: Field, value: Sql): Sql {
  if (field.type !== "text") return value;
  const head = withEnd(session, field, session.dialect.query.head(value, SORTED_CHARACTERS));
  return sql`CASE WHEN ${session.dialect.query.byteLength(value)} > 0 THEN ${head} END`;
}

function termsOf(sort: Sort, ties: Sql[], reversed: boolean): SortTerm[] {
  const term = (value: Sql, descends: boolean): SortTerm => ({ value, descends: descends !== reversed });
  // Both databases take NULL for the least value, so in a descending sort it comes last by itself.
  const empties = sort.descending ? [] : [term(sql`_sorted IS NULL`, false)];
  return [...empties, term(sql`_sorted`, sort.descending), ...ties.map((tie) => term(tie, sort.ties === "desc"))];
}

const orderBy = (terms: SortTerm[]): Sql =>
  sql`ORDER BY ${sql.join(terms.map(({ value, descends }) => sql`${value} ${sql.raw(descends ? "DESC" : "ASC")}`))}`;

/** ORDER BY for a value named `_sorted`, and then for `ties`. */
export const sortedBy = (sort: Sort, ties: Sql[], reversed = false): Sql => orderBy(termsOf(sort, ties, reversed));

const named = (prefix: string, values: unknown[]): Sql[] => values.map((_, index) => sql.raw(prefix + index));

async function readSorted(session: Session, window: SortedWindow, values: Sql[]): Promise<Value[][]> {
  const { scans, sort, skip, take, among, fromEnd } = window;
  const { snapshot } = scans[0]!;
  const { sortHint } = session.dialect.query;
  const keys = named("_k", snapshot.order);
  const sorted = sortValue(session, sort.field, snapshot.value(sort.field));
  const list = sql.join([...aliased(values, "_v"), ...aliased(snapshot.order, "_k"), sql`${sorted} AS _sorted`]);
  // MySQL copies a union's rows before it sorts them, so each table gives only those that may be needed.
  const firstOnly = session.dialect.hasClusteredIndex
    ? sql`${sortedBy(sort, keys, fromEnd)} LIMIT ${sql.lit(skip + take)}`
    : sql``;
  const tables = scans
    .flatMap(tablesOf)
    .map((table, index) => sql`(SELECT ${list}, ${sql.lit(index)} AS _table ${table} ${firstOnly})`);
  const merged = sql`FROM (${unionAll(tables)}) merged`;
  const terms = termsOf(sort, [...keys, sql`_table`], fromEnd);
  const band = await session.dialect.query.narrowSort?.(session, { rows: merged, terms, skip, take, among });
  const rows = await session.rows(
    sql<Record<string, Value>>`SELECT ${sortHint} ${sql.join(named("_v", values))}
      ${merged} ${band ? sql`WHERE ${band.isInBand}` : sql``} ${orderBy(terms)}
      LIMIT ${sql.lit(take)} OFFSET ${sql.lit(band?.skip ?? skip)}`,
  );
  return (fromEnd ? rows.reverse() : rows).map(Object.values);
}

/** Sorting keys alone takes little memory, however long the rows are. */
export async function readSortedKeys(session: Session, window: SortedWindow): Promise<Key[]> {
  const { layout, order } = window.scans[0]!.snapshot;
  return (await readSorted(session, window, order)).map((row) => keyOfRow(layout, row));
}

/** For rows that have no keys. */
export function readSortedRows(session: Session, window: SortedWindow, fields: readonly Field[]): Promise<Value[][]> {
  const { snapshot } = window.scans[0]!;
  return readSorted(
    session,
    window,
    fields.map((field) => snapshot.value(field)),
  );
}

export async function sortedTextBytes(session: Session, window: SortedWindow): Promise<number> {
  const rows = await readSorted(session, window, [rowBytes(session, window.scans[0]!)]);
  return rows.reduce((sum, [bytes]) => sum + Number(bytes), 0);
}

/** The rows of one own shard that have some keys, which are in order. */
export function readByKeys(
  session: Session,
  { snapshot, month }: Pick<Scan, "snapshot" | "month">,
  fields: readonly Field[],
  keys: Key[],
): Promise<Value[][]> {
  const ranges = keys.map((key) => ({ from: key, to: key.with(-1, key.at(-1)! + 1n) }));
  const [table] = tablesOf({ snapshot, month, ranges, filter: null });
  const values = fields.map((field) => snapshot.value(field));
  const imports = [...new Set(keys.map((key) => key.at(-2)!))];
  // A table without a clustered index gives all the rows from the first range to the last.
  const isWanted = imports.map((id) => {
    const rows = keys.flatMap((key) => (key.at(-2) === id ? key.at(-1)! : []));
    return `(_import = ${id} AND _row IN (${rows.join()}))`;
  });
  const from = sql`FROM (SELECT * ${table}) candidates WHERE ${sql.raw(isWanted.join(" OR "))}`;
  return session.dialect.query.readValues(session, { values, from, order: snapshot.order, descending: false });
}
