import type { LoadReport, MysqlConnection, Warning } from "../../dialects/mysql/connection";
import { serverErrorOf } from "./errors";

/** Each level of narrowing writes the rows again, so few wide levels are quicker than many halvings. */
const PIECES = 16;
/** Bad data, a broken constraint, and a trigger's own signal. */
const RECORD_STATES = /^(22|23|45|01)/;
/** Faults of one record that have no such state: a row too large, a partition, a check, a view's check, a missing value. */
const RECORD_ERRORS = [1118, 1364, 1366, 1369, 1526, 1644, 1748, 3819];

async function refusalOf(rows: number, write: () => Promise<LoadReport>): Promise<Warning | undefined> {
  try {
    const report = await write();
    return report.warnings[0] ?? (report.rows === rows ? undefined : { code: 0, message: "the row was not stored" });
  } catch (error) {
    const { errno = 0, sqlState = "", message = "" } = serverErrorOf(error);
    if (RECORD_STATES.test(sqlState) || RECORD_ERRORS.includes(errno)) return { code: errno, message };
    throw error;
  }
}

/**
 * Writes the rows that the server takes exactly as they are, and returns its words for each of the others. It says
 * only that something in a statement was wrong, so such a statement is rolled back and tried again in pieces.
 */
export async function writeNarrowing(
  mysql: MysqlConnection,
  places: number[],
  write: (places: number[]) => Promise<LoadReport>,
  maxRows: number = places.length,
): Promise<Map<number, Warning>> {
  const refused = new Map<number, Warning>();
  async function attempt(some: number[]): Promise<void> {
    await mysql.run("SAVEPOINT millrace");
    const refusal = await refusalOf(some.length, () => write(some));
    if (!refusal) return;
    await mysql.run("ROLLBACK TO SAVEPOINT millrace");
    if (some.length === 1) return void refused.set(some[0]!, refusal);
    await inPieces(some, Math.ceil(some.length / PIECES));
  }
  async function inPieces(some: number[], size: number): Promise<void> {
    for (let from = 0; from < some.length; from += size)
      await attempt(size < some.length ? some.slice(from, from + size) : some);
  }
  await inPieces(places, maxRows);
  return refused;
}
