import { bookkeepingTables, metaTable } from "./bookkeeping";
import type { Dialect, Sql } from "./dialect";
import { formatTooNew } from "./errors";
import type { Session, Store } from "./store";

/** The format's version is the number of steps taken. Each can be repeated, and none changes once released. */
const steps: Array<(dialect: Dialect) => Sql[]> = [
  (dialect) => bookkeepingTables(dialect).flatMap((table) => dialect.createTable(table)),
];

export async function readMeta(session: Session, name: string): Promise<string | undefined> {
  const query = session.db.selectFrom("millrace_meta").select("value").where("name", "=", name);
  return (await query.executeTakeFirst())?.value;
}

export function writeMeta(session: Session, name: string, value: string): Promise<void> {
  return session.transaction(async () => {
    await session.db.deleteFrom("millrace_meta").where("name", "=", name).execute();
    await session.db.insertInto("millrace_meta").values({ name, value }).execute();
  });
}

export function migrateStore(store: Store): Promise<void> {
  return store.write(undefined, async (session) => {
    for (const statement of store.dialect.createTable(metaTable(store.dialect))) await session.run(statement);
    const version = Number((await readMeta(session, "format")) ?? 0);
    if (version > steps.length) throw formatTooNew();
    if (version === steps.length) return;
    for (const statement of steps.slice(version).flatMap((step) => step(store.dialect))) await session.run(statement);
    await writeMeta(session, "format", String(steps.length));
  });
}
