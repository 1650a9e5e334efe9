import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import type { Store } from "../store";

/** Runs an admin's statements in one transaction with the import's "processed" mark, unless it has the mark already. */
export function runOnceFor(store: Store, importId: number, statements: string[], signal: AbortSignal): Promise<void> {
  const id = randomUUID();
  return store.write(signal, async (session) => {
    // Inside an XA transaction the server refuses whatever would commit, even within a stored procedure.
    await session.run(sql`XA START ${id}`);
    // The mark comes first: its row lock makes a second worker wait, and then find nothing to do.
    const marked = await session.run(
      sql`UPDATE millrace_after_imports SET processed = TRUE, error = NULL WHERE importId = ${importId} AND NOT processed`,
    );
    for (const statement of marked ? statements : []) await session.run(sql.raw(statement));
    await session.run(sql`XA END ${id}`);
    await session.run(sql`XA COMMIT ${id} ONE PHASE`);
    // The statements may have left settings or temporary tables on it.
    session.connection.release(false);
  });
}
