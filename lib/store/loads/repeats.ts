import { sql } from "kysely";
import type { ConvertedChunk } from "@/lib/convert/types";
import { type Layout, monthOfBucket } from "@/lib/core/dataset/layout";
import { shardTable } from "../dataset-state";
import type { Sql } from "../dialects/dialect";
import type { Session } from "../store";

type Sample = ConvertedChunk["samples"][number];
type Row = Record<string, unknown>;

/** Longer values are compared here rather than sent back to the database. */
const MAX_PROBED_LENGTH = 500;
export const MAX_PROBED_COLUMNS = 12;
export const MAX_CANDIDATES = 20_000;

interface RepeatSearch {
  dataset: string;
  layout: Layout;
  /** The columns that must agree. */
  columns: string[];
  /** The import that the samples point into. */
  importId: number;
  samples: Sample[];
  /** The imports among whose rows to look. */
  among: { only: number } | { except: number[] };
}

export function amongValues(column: string, rows: Row[]): Sql[] {
  const values = [...new Set(rows.map((row) => row[column]))];
  if (values.some((value) => typeof value === "string" && value.length > MAX_PROBED_LENGTH)) return [];
  const tests = values.includes(null) ? [sql`${sql.id(column)} IS NULL`] : [];
  const present = values.filter((value) => value !== null);
  if (present.length) tests.push(sql`${sql.id(column)} IN (${sql.join(present)})`);
  return [sql`(${sql.join(tests, sql` OR `)})`];
}

/** For each sampled row that another row equals, the other's import, by `_row`. It takes one pass over each month. */
export async function findRepeats(session: Session, search: RepeatSearch): Promise<Map<number, number>> {
  const { dataset, layout, columns, importId, among } = search;
  const names = sql.join(columns.map((column) => sql.id(column)));
  const textOf = (row: Row): string => JSON.stringify(columns.map((column) => row[column]));
  const probed = [...new Set([...(layout.time === null ? [] : [layout.time]), ...columns])].slice(
    0,
    MAX_PROBED_COLUMNS,
  );
  const ofImports = "only" in among ? sql`_import = ${among.only}` : sql`_import NOT IN (${sql.join(among.except)})`;
  const repeats = new Map<number, number>();
  for (const month of new Set(search.samples.map((sample) => monthOfBucket(layout, sample.bucket)))) {
    const samples = search.samples.filter((sample) => monthOfBucket(layout, sample.bucket) === month);
    const table = sql.id(shardTable(dataset, month));
    const atTimes =
      layout.time === null
        ? sql``
        : sql`AND ${sql.id(layout.time)} IN (${sql.join([...new Set(samples.map(({ time }) => time))])})`;
    const sampled = await session.rows<Row>(
      sql`SELECT _row, ${names} FROM ${table} WHERE _import = ${importId} AND _row IN (${sql.join(samples.map(({ row }) => row))}) ${atTimes}`,
    );
    if (sampled.length === 0) continue;
    const tests = [ofImports, ...probed.flatMap((column) => amongValues(column, sampled))];
    const candidates = await session.rows<Row>(
      sql`SELECT DISTINCT _import, ${names} FROM ${table} WHERE ${sql.join(tests, sql` AND `)} LIMIT ${MAX_CANDIDATES}`,
    );
    const stored = new Map(candidates.map((row) => [textOf(row), Number(row._import)]));
    for (const row of sampled) if (stored.has(textOf(row))) repeats.set(Number(row._row), stored.get(textOf(row))!);
  }
  return repeats;
}
