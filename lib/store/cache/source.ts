import { sql } from "kysely";
import { UNTIMED_MONTH } from "@/lib/core/dataset/layout";
import { type Field, IMPORT_FIELD, ROW_FIELD } from "@/lib/core/query/fields";
import { HOUR_SECONDS } from "@/lib/core/values/clock";
import type { Sql } from "../dialects/dialect";
import { allOf, anyOf, filterSql, rangeSql, slotSql } from "../query/conditions";
import type { RowSource, Scan } from "../query/row-source";
import type { Store } from "../store";
import type { CopiedColumn } from "./csv-lines";

const BUCKET_FIELD: Field = { name: "_millrace_bucket", label: "", type: "integer" };
const BUCKET = sql.id(BUCKET_FIELD.name);

/** A Parquet file of some of a month's rows. */
export interface Part {
  file: string;
  /** Buckets whose rows a later part holds in place of this one. */
  outdated?: number[];
}

/** The columns of a copy: `fields`, and those that place a row in time and order. */
export function copiedColumns(origin: RowSource, month: string, fields?: readonly Field[]): CopiedColumn[] {
  const { layout, live } = origin;
  const isWanted = ({ name }: Field): boolean =>
    name === layout.time || (fields?.some((field) => field.name === name) ?? true);
  const all = [...layout.columns.filter(isWanted), ...(live ? [] : [IMPORT_FIELD, ROW_FIELD])];
  // Buckets come in runs, so they are read in half the time that working them out from the times would take.
  const bucket = { field: BUCKET_FIELD, value: origin.slot(HOUR_SECONDS, month) };
  return [...all.map((field) => ({ field, value: origin.value(field) })), bucket];
}

export const fromFile = (file: string): Sql => sql`FROM read_parquet(${sql.lit(file)}, hive_partitioning = false)`;

function slotIn(duckdb: Store, origin: RowSource, seconds: number, month: string): Sql {
  const { layout } = origin;
  if (layout.time === null || seconds === HOUR_SECONDS || month === UNTIMED_MONTH) return BUCKET;
  return slotSql(duckdb.dialect, layout, sql.id(layout.time), seconds);
}

/** FROM for the rows of a month's parts, as one table. */
export function fromParts(parts: Part[]): Sql {
  const tables = parts.map(({ file, outdated }) =>
    outdated?.length ? sql`${fromFile(file)} WHERE ${BUCKET} NOT IN (${sql.raw(outdated.join())})` : fromFile(file),
  );
  // A whole piece and a copy of a few columns may lie side by side.
  return sql`FROM (SELECT * ${sql.join(tables, sql` UNION ALL BY NAME SELECT * `)})`;
}

/** The same rows as `origin` has in some months, for DuckDB to read from copies. No other month may be scanned. */
export function copiedSource(duckdb: Store, origin: RowSource, months: Map<string, Part[]>): RowSource {
  const { name, layout, publishNo, epoch, scope, version, shards, total, live } = origin;
  const columns = { value: (field: Field): Sql => sql.id(field.name), indexHint: (): Sql[] => [] };

  function tables({ month, ranges, filter }: Scan): Sql[] {
    const parts = months.get(month);
    if (!parts) throw new Error(`${name} has no copy of ${month}.`);
    const hasRanges = month !== UNTIMED_MONTH && !(live && layout.time === null);
    const conditions = [
      ...(filter ? [filterSql(duckdb.dialect, columns, filter)] : []),
      ...(hasRanges ? [anyOf(ranges.map((range) => rangeSql(layout, range)))] : []),
    ];
    return [sql`${fromParts(parts)} WHERE ${allOf(conditions)}`];
  }

  return {
    name,
    layout,
    publishNo,
    epoch,
    scope,
    version,
    shards,
    total,
    live,
    store: duckdb,
    origin,
    tables,
    order: live ? [layout.time === null ? BUCKET : sql.id(layout.time)] : origin.order,
    value: columns.value,
    slot: (seconds, month) => slotIn(duckdb, origin, seconds, month),
    segments: (scan) => [{ scan, name: scan.month, version: months.get(scan.month) }],
    lengthBounds: (_, month) => origin.store.read(undefined, (session) => origin.lengthBounds(session, month)),
    findByValue: (_, shard, search) =>
      origin.store.read(undefined, (session) => origin.findByValue(session, shard, search)),
    holds: (signal, error) => origin.holds(signal, error),
  };
}
