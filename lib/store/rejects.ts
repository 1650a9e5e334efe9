import { textCell } from "@/lib/columns/output";
import type { Reject } from "@/lib/conversion/types";
import type { Session } from "./store";

const MAX_REASON_LENGTH = 255;

export async function storeRejects(session: Session, importId: number, rejects: Reject[]): Promise<void> {
  if (rejects.length === 0) return;
  const lines = rejects.map(
    ({ row, cause, reason, column, text }) =>
      `${importId},${row},${[cause, reason.slice(0, MAX_REASON_LENGTH), column?.slice(0, MAX_REASON_LENGTH) ?? null, text].map(textCell).join(",")}\n`,
  );
  await session.connection.load({
    table: "millrace_rejects",
    columns: ["import_id", "row_no", "cause", "reason", "column_name", "text"],
    rows: rejects.length,
    bytes: Buffer.from(lines.join("")),
  });
}

/** An import's rejects in row order, from the first after `afterRow`. */
export async function readRejects(
  session: Session,
  importId: number,
  afterRow: number,
  limit: number,
): Promise<Reject[]> {
  const rows = await session.db
    .selectFrom("millrace_rejects")
    .select(["row_no as row", "reason", "column_name as column", "text", "cause"])
    .where("import_id", "=", importId)
    .where("row_no", ">", afterRow)
    .orderBy("row_no")
    .limit(limit)
    .execute();
  return rows as Reject[];
}
