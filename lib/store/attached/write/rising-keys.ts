import { sql } from "kysely";
import type { UniqueKey } from "@/lib/convert/table/schema";
import type { Session } from "../../store";

/**
 * The places in `values`, which rise, of those that a table holds. It reads the stored keys between the first and the
 * last, which is far less work for the server than a join. Undefined if they outnumber the values.
 */
export async function findStoredAmongRising(
  session: Session,
  table: string,
  key: UniqueKey,
  values: Float64Array,
): Promise<number[] | undefined> {
  const column = sql.id(key.columns[0]!);
  const stored = await session.rows(
    sql<{ value: unknown }>`SELECT ${column} AS value FROM ${sql.id(table)} FORCE INDEX (${sql.id(key.name)})
      WHERE ${column} BETWEEN ${values[0]} AND ${values.at(-1)} ORDER BY ${column} LIMIT ${sql.lit(values.length + 1)}`,
  );
  if (stored.length > values.length) return undefined;
  const places: number[] = [];
  let place = 0;
  for (const row of stored) {
    const value = Number(row.value);
    while (values[place]! < value) place++;
    if (values[place] === value) places.push(place);
  }
  return places;
}
