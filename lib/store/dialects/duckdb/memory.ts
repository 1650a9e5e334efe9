import { type DuckdbConnection, quoteText } from "./connection";

/** What stays cached: the bookkeeping, and the rows that are still only in the log. */
const KEPT = "16MB";

export const memoryLimit = (): string => process.env.MILLRACE_DUCKDB_MEMORY || "600MB";

/**
 * DuckDB drops cached blocks only to get under its memory limit, so the limit is lowered for a moment. No other
 * statement may be running, or it could run out of memory. Releases the connection.
 */
export async function releaseCachedBlocks(connection: DuckdbConnection): Promise<void> {
  try {
    // This fails if more than that is in use, by which time all that can be dropped has been.
    await connection.run(`SET GLOBAL memory_limit = ${quoteText(KEPT)}`).catch(() => {});
    await connection.run(`SET GLOBAL memory_limit = ${quoteText(memoryLimit())}`);
  } finally {
    connection.release(false);
  }
}
