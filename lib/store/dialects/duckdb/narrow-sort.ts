import { sql } from "kysely";
import { allOf } from "../../query/conditions";
import type { Session } from "../../store";
import type { Sql } from "../dialect";
import type { NarrowedSort, SortedRun } from "../query-dialect";

/** DuckDB holds all the rows that a sort skips in memory, once for each thread. */
const MAX_SKIPPED_ROWS = 10_000;
const SAMPLE_ROWS = 20_000;
/** Pivots lie this far apart in the sample, and reach over four standard deviations to each side of the wanted row. */
const [PIVOT_STEP, PIVOTS_EACH_SIDE] = [20, 15];

const blob = (hex: string): Sql => sql`unhex(${sql.lit(hex)})`;

/** The sort keys from `from` up to, but without, `to`. */
function isBetween(key: Sql, from: string | undefined, to: string | undefined): Sql {
  return allOf([...(from ? [sql`${key} >= ${blob(from)}`] : []), ...(to ? [sql`${key} < ${blob(to)}`] : [])]);
}

/** Some of the sort keys, in order, that probably lie around the row at `skip`. */
async function samplePivots(session: Session, keys: Sql, skip: number, among: number): Promise<string[]> {
  const rows = await session.rows(
    sql<{ _pivot: string }>`SELECT hex(_key) AS _pivot
      FROM (SELECT _key, row_number() OVER (ORDER BY _key) AS _place,
          count(*) OVER () * ${sql.lit(skip / among)} AS _wanted FROM (${keys}))
      WHERE _place % ${sql.lit(PIVOT_STEP)} = 0 AND abs(_place - _wanted) <= ${sql.lit(PIVOT_STEP * PIVOTS_EACH_SIDE)}
      ORDER BY _key`,
  );
  return rows.map((row) => row._pivot);
}

/** How many of the keys come before each pivot, and last how many there are. */
async function ranksOf(session: Session, keys: Sql, pivots: string[]): Promise<number[]> {
  // Nearly all keys lie beyond the outer pivots, so those are tested first.
  const cases = [
    ...pivots.slice(-1).map((last) => sql`WHEN _key >= ${blob(last)} THEN ${sql.lit(pivots.length)}`),
    ...pivots.map((pivot, index) => sql`WHEN _key < ${blob(pivot)} THEN ${sql.lit(index)}`),
  ];
  const gap = cases.length > 0 ? sql`CASE ${sql.join(cases, sql` `)} END` : sql`0`;
  const rows = await session.rows(
    sql<{ _gap: number; _size: string }>`SELECT ${gap} AS _gap, COUNT(*) AS _size FROM (${keys}) GROUP BY 1`,
  );
  return Array.from({ length: pivots.length + 1 }, (_, index) =>
    rows.reduce((rank, { _gap, _size }) => rank + (_gap <= index ? Number(_size) : 0), 0),
  );
}

/**
 * Finds a narrow band of a sort's order that holds the wanted rows, without sorting the others. A sample suggests the
 * band's ends and an exact count chooses among them, so an unlucky sample only costs another round.
 */
export async function narrowSort(session: Session, run: SortedRun): Promise<NarrowedSort | undefined> {
  const { rows, terms, take } = run;
  let { skip, among } = run;
  if (skip <= MAX_SKIPPED_ROWS) return undefined;
  const key = sql`create_sort_key(${sql.join(
    terms.map(({ value, descends }) => sql`${value}, ${sql.lit(descends ? "DESC NULLS LAST" : "ASC NULLS FIRST")}`),
  )})`;
  let from: string | undefined;
  let to: string | undefined;
  while (skip > MAX_SKIPPED_ROWS && skip < among) {
    const keys = (isTaken: Sql): Sql =>
      sql`SELECT _key FROM (SELECT ${key} AS _key ${rows} WHERE ${isTaken}) WHERE ${isBetween(sql`_key`, from, to)}`;
    const pivots = await samplePivots(session, keys(sql`random() < ${sql.lit(SAMPLE_ROWS / among)}`), skip, among);
    const ranks = await ranksOf(session, keys(sql`TRUE`), pivots);
    const first = pivots.findLastIndex((_, index) => ranks[index]! <= skip);
    const last = pivots.findIndex((_, index) => ranks[index]! >= skip + take);
    const before = ranks[first] ?? 0;
    [from, to, skip, among] = [pivots[first] ?? from, pivots[last] ?? to, skip - before, ranks.at(last)! - before];
  }
  return { isInBand: isBetween(key, from, to), skip };
}
