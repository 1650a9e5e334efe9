import { sql } from "kysely";
import pLimit, { type LimitFunction } from "p-limit";
import { messageOf, MillraceError } from "@/lib/core/errors";
import { allOf } from "../../query/conditions";
import { unionAll } from "../../query/fragments";
import type { RowSource } from "../../query/row-source";
import type { Sql } from "../dialect";
import type { ShardRead } from "../query-dialect";

const GROWTH = 8;
/** DuckDB reads 2,048 rows at a time, so each of this many passes holds only four. */
const MAX_PASSES = 512;

/** How the rows of a snapshot are read once they have exhausted DuckDB's memory: one query at a time, in passes. */
interface Throttle {
  passes: number;
  inTurn: LimitFunction;
}

const throttles = new WeakMap<RowSource, Throttle>();
const unthrottled = new WeakMap<RowSource, Set<Promise<unknown>>>();

function readFreely<T>(snapshot: RowSource, read: () => Promise<T>): Promise<T> {
  const running = unthrottled.get(snapshot) ?? new Set();
  const reading = read();
  unthrottled.set(snapshot, running.add(reading));
  return reading.finally(() => running.delete(reading));
}

/** The first turn comes when the reads that began earlier have given their memory back. */
function throttle(snapshot: RowSource): void {
  const inTurn = pLimit(1);
  void inTurn(() => Promise.allSettled(unthrottled.get(snapshot) ?? []));
  throttles.set(snapshot, { passes: 1, inTurn });
}

/** Texts that are stored with ZSTD are unpacked into one large block, in every pass, so many passes only take longer. */
function maxPassesAfter(message: string): number {
  return /of size (\d{3,}\.\d MiB|[\d.]+ GiB)/.test(message) ? GROWTH : MAX_PASSES;
}

const outOfMemory = (dataset: string, cause: unknown): MillraceError =>
  new MillraceError("QUERY_TOO_LARGE", {
    en: `Reading ${dataset} in this way takes more memory than the embedded store may use. Narrow the dates or the filter, or ask an admin to raise MILLRACE_DUCKDB_MEMORY.`,
    zh: `以这种方式读取 ${dataset} 所需的内存超过了内嵌存储的上限。请缩小日期范围或筛选条件，或请管理员调高 MILLRACE_DUCKDB_MEMORY。`,
    kind: "tooLarge",
    cause,
  });

/** DuckDB holds the texts of 2,048 rows at once, unless a scan leaves some out. Each pass takes a share of them. */
export function inPasses(snapshot: RowSource, { table, held, matches }: ShardRead): Sql | undefined {
  const passes = throttles.get(snapshot)?.passes ?? 1;
  if (passes === 1) return undefined;
  const shares = Array.from({ length: passes }, (_, pass) => {
    const isInPass = sql`_row % ${sql.lit(passes)} = ${sql.lit(pass)}`;
    // OFFSET keeps the filter out of the scan, which would load the texts of all the rows in order to test them.
    return sql`SELECT * FROM (SELECT * FROM ${table} WHERE ${allOf([isInPass, ...held])} OFFSET 0) WHERE ${allOf(matches)}`;
  });
  return sql`FROM (${unionAll(shares)})`;
}

/**
 * Runs a read again, with more passes each time, for as long as DuckDB runs out of memory. Learning how many long
 * rows lie together would itself take such a scan, and this way other datasets pay nothing.
 */
export async function withinMemory<T>(snapshot: RowSource, read: () => Promise<T>): Promise<T> {
  for (;;) {
    let used = throttles.get(snapshot);
    try {
      return await (used ? used.inTurn(() => ((used = throttles.get(snapshot)), read())) : readFreely(snapshot, read));
    } catch (error) {
      if (!messageOf(error).startsWith("Out of Memory Error")) throw error;
      if (used && used.passes >= maxPassesAfter(messageOf(error))) {
        // Passes do not help, so other queries need not be slowed.
        throttles.delete(snapshot);
        throw outOfMemory(snapshot.name, error);
      }
      if (used) throttles.set(snapshot, { ...used, passes: used.passes * GROWTH });
      else if (!throttles.has(snapshot)) throttle(snapshot);
    }
  }
}
