import { sql } from "kysely";
import { type Column, type Layout, monthOfBucket } from "@/lib/core/dataset/layout";
import { printValue, type Value } from "@/lib/core/values/print";
import { type DatasetState, shardTable } from "../dataset-state";
import type { Session } from "../store";
import { hiddenLoads } from "./loads";
import { amongValues, MAX_CANDIDATES, MAX_PROBED_COLUMNS } from "./repeats";

/** A converted record that is not stored. Its values are SQL text, by column name. */
export interface IncomingRecord {
  bucket: number;
  values: Record<string, Value>;
}

interface EqualRowSearch {
  state: DatasetState;
  /** The layout that the records were converted for. It may be wider than the stored one. */
  layout: Layout;
  /** The columns that must agree. */
  columns: Column[];
  records: IncomingRecord[];
  /** An import whose rows do not count. */
  except?: number;
}

/** Both databases compare these with text exactly. */
const PROBED_TYPES = ["integer", "text", "date", "timestamp"];

/** For each record, a published import that holds an equal row, if there is one. */
export async function findEqualRows(session: Session, search: EqualRowSearch): Promise<Array<number | undefined>> {
  const { state, layout, columns, records, except = 0 } = search;
  const hidden = [...(await hiddenLoads(session, state.id)).map(({ id }) => id), except];
  const textOf = (row: Record<string, Value>): string =>
    JSON.stringify(columns.map((column) => printValue(column, layout.clock, row[column.name] ?? null)));
  const isStoredAs = ({ name, type }: Column): boolean =>
    state.shards.layout?.columns.find((column) => column.name === name)?.type === type;
  const probed = columns
    .filter((column) => PROBED_TYPES.includes(column.type) && isStoredAs(column))
    .toSorted((a, b) => Number(b.name === layout.time) - Number(a.name === layout.time))
    .slice(0, MAX_PROBED_COLUMNS);
  const names = sql.join(columns.map(({ name }) => sql.id(name)));
  const stored = new Map<string, number>();
  for (const month of state.shards.months) {
    const wanted = records.filter(({ bucket }) => monthOfBucket(layout, bucket) === month).map(({ values }) => values);
    if (wanted.length === 0) continue;
    const tests = [
      sql`_import NOT IN (${sql.join(hidden)})`,
      ...probed.flatMap(({ name }) => amongValues(name, wanted)),
    ];
    const table = sql.id(shardTable(state.name, month));
    const rows = await session.rows<Record<string, Value>>(
      sql`SELECT DISTINCT _import, ${names} FROM ${table} WHERE ${sql.join(tests, sql` AND `)} LIMIT ${MAX_CANDIDATES}`,
    );
    for (const row of rows) stored.set(textOf(row), Number(row._import));
  }
  return records.map(({ values }) => stored.get(textOf(values)));
}
