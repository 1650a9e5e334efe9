import { sql } from "kysely";
import { groupBy } from "@/lib/core/group-by";
import type { Store } from "../../../store";

export interface UserTable {
  name: string;
  /** A `required` column has no default. Those that the server fills by itself are left out. */
  columns: Array<{ name: string; type: string; comment: string; required: boolean }>;
}

type Described = Record<"tableName" | "name" | "type" | "comment", string> & { required: unknown };

/** The tables in Millrace's database that are neither its bookkeeping nor shards of the given datasets. */
export async function listUserTables(store: Store, datasets: string[]): Promise<UserTable[]> {
  const rows = await store.read(undefined, (session) =>
    session.rows<Described>(
      sql`SELECT table_name AS tableName, column_name AS name, column_type AS type, column_comment AS comment,
            is_nullable = 'NO' AND column_default IS NULL AS required
          FROM information_schema.columns
          WHERE table_schema = DATABASE() AND extra NOT REGEXP 'auto_increment|(VIRTUAL|STORED) GENERATED'
            AND table_name IN (SELECT table_name FROM information_schema.tables
                               WHERE table_schema = DATABASE() AND table_type = 'BASE TABLE')
          ORDER BY table_name, ordinal_position`,
    ),
  );
  const isOwn = (table: string): boolean =>
    table.startsWith("millrace_") || datasets.includes(/^(.+)_(all|\d{4}_\d\d)$/.exec(table)?.[1] ?? "");
  return [...groupBy(rows, ({ tableName }) => tableName)]
    .filter(([name]) => !isOwn(name))
    .map(([name, columns]) => ({
      name,
      columns: columns.map((row) => ({
        name: row.name,
        type: row.type,
        comment: row.comment,
        required: Number(row.required) === 1,
      })),
    }));
}
