import { sql } from "kysely";
import { z } from "zod";
import { fromJson } from "@/lib/core/json";
import type { Sql } from "../dialects/dialect";
import type { Session } from "../store";
import { tableColumns } from "./bookkeeping";

const shardsSchema = z.object({ view: z.string().nullable() });

async function addColumns(session: Session, table: string, types: Record<string, string>): Promise<void> {
  const present = await session.columnsOf(table);
  const add = tableColumns(types).filter(({ name }) => !present.has(name));
  for (const statement of session.dialect.alterTable(table, { add, retype: [], drop: [] }))
    await session.run(statement);
}

/** The view of rejects as this step makes it. It must stay so when the view changes, as later columns do not exist yet. */
const viewInFormat3 = (datasetId: number): Sql =>
  sql`SELECT r.import_id AS _import, r.row_no AS _row, l.file_name AS file, r.cause, r.reason, r.column_name, r.text, r.cells
    FROM millrace_rejects r JOIN millrace_loads l ON l.id = r.import_id
    WHERE l.dataset_id = ${sql.lit(datasetId)} AND l.state = 'published'
      AND NOT EXISTS (SELECT 1 FROM millrace_loads p WHERE p.id = r.replayed_by AND p.state = 'published')`;

/** There may be many millions of rejects, so `cells` is left empty for those that are stored already. */
export async function addRejectColumns(session: Session): Promise<void> {
  await addColumns(session, "millrace_rejects", { cells: session.dialect.types.longText });
  await addColumns(session, "millrace_loads", { dismissed: "INTEGER" });
  const datasets = await session.db.selectFrom("millrace_datasets").select(["id", "name", "shards"]).execute();
  for (const { id, name, shards } of datasets) {
    if (fromJson(shardsSchema, shards).view !== null)
      await session.run(sql`CREATE OR REPLACE VIEW ${sql.id(`${name}_rejects`)} AS ${viewInFormat3(id)}`);
  }
}
