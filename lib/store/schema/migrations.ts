import { sql } from "kysely";
import { z } from "zod";
import { fromJson } from "@/lib/core/json";
import type { Sql } from "../dialects/dialect";
import type { Session } from "../store";
import { bookkeepingTables, tableColumns } from "./bookkeeping";

const BATCH_LOADS = 200;

/** The parts of an outcome, as format 1 stored it, that format 2 has as columns. */
const outcomeSchema = z.object({
  result: z.object({ counts: z.object({ rejected: z.number() }) }),
  dependsOn: z.array(z.number()),
  expired: z.boolean().optional(),
});

async function addColumns(session: Session, table: string, types: Record<string, string>): Promise<void> {
  const present = await session.columnsOf(table);
  const add = tableColumns(types).filter(({ name }) => !present.has(name));
  for (const statement of session.dialect.alterTable(table, { add, retype: [], drop: [] }))
    await session.run(statement);
}

/** A load has `rejected` once it is filled in, so a run that was cut short resumes with the rest. */
async function addLoadColumns(session: Session): Promise<void> {
  const { db } = session;
  await addColumns(session, "millrace_loads", { rejected: "INTEGER", dependencies: "INTEGER", expired: "INTEGER" });

  const unfilled = db
    .selectFrom("millrace_loads")
    .select(["id", "outcome"])
    .where("outcome", "is not", null)
    .where("rejected", "is", null)
    .limit(BATCH_LOADS);
  for (let loads = await unfilled.execute(); loads.length > 0; loads = await unfilled.execute()) {
    await session.transaction(async () => {
      for (const { id, outcome } of loads) {
        const { result, dependsOn, expired = false } = fromJson(outcomeSchema, outcome!);
        const values = { rejected: result.counts.rejected, dependencies: dependsOn.length, expired: Number(expired) };
        await db.updateTable("millrace_loads").set(values).where("id", "=", id).execute();
      }
    });
  }
}

/**
 * In format 1 an unfinished load may have compared its keys with those of an undone import, and nothing records
 * whether it did. So a load with receipts for keys, which have negative numbers, starts over.
 */
async function restartComparedLoads(session: Session): Promise<void> {
  await session.run(sql`UPDATE millrace_loads SET state = 'discarded'
    WHERE state = 'loading' AND id IN (SELECT import_id FROM millrace_receipts WHERE chunk < 0)`);
}

const shardsSchema = z.object({ view: z.string().nullable() });

/** The view of rejects as this step makes it. It must stay so when the view changes, as later columns do not exist yet. */
const viewInFormat3 = (datasetId: number): Sql =>
  sql`SELECT r.import_id AS _import, r.row_no AS _row, l.file_name AS file, r.cause, r.reason, r.column_name, r.text, r.cells
    FROM millrace_rejects r JOIN millrace_loads l ON l.id = r.import_id
    WHERE l.dataset_id = ${sql.lit(datasetId)} AND l.state = 'published'
      AND NOT EXISTS (SELECT 1 FROM millrace_loads p WHERE p.id = r.replayed_by AND p.state = 'published')`;

/** There may be many millions of rejects, so `cells` is left empty for those that are stored already. */
async function addRejectColumns(session: Session): Promise<void> {
  await addColumns(session, "millrace_rejects", { cells: session.dialect.types.longText });
  await addColumns(session, "millrace_loads", { dismissed: "INTEGER" });
  const datasets = await session.db.selectFrom("millrace_datasets").select(["id", "name", "shards"]).execute();
  for (const { id, name, shards } of datasets) {
    if (fromJson(shardsSchema, shards).view !== null)
      await session.run(sql`CREATE OR REPLACE VIEW ${sql.id(`${name}_rejects`)} AS ${viewInFormat3(id)}`);
  }
}

/** The format's version is the number of steps taken. Each can be repeated, and none changes once released. */
export const steps: Array<(session: Session) => Promise<void>> = [
  async (session) => {
    const { dialect } = session;
    for (const statement of bookkeepingTables(dialect).flatMap((table) => dialect.createTable(table)))
      await session.run(statement);
  },
  async (session) => {
    await addLoadColumns(session);
    await restartComparedLoads(session);
  },
  addRejectColumns,
];
