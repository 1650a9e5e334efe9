import { formatTooNew } from "../errors";
import type { Session, Store } from "../store";
import { metaTable } from "./bookkeeping";
import { steps } from "./migrations";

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

/** A database with its migrations, and its own way to record which of them it has had. */
interface Migratable<Connection> {
  /** By name, in the order in which they run. */
  migrations: Map<string, (connection: Connection) => Promise<void>>;
  applied: string[];
  connect(this: void, work: (connection: Connection) => Promise<void>): Promise<void>;
  record(this: void, connection: Connection, name: string): Promise<unknown>;
}

/** The migrator of both the store and the catalog. Kysely's cannot list the tables of DuckDB. */
export async function migrate<Connection>({
  migrations,
  applied,
  connect,
  record,
}: Migratable<Connection>): Promise<void> {
  if (applied.some((name) => !migrations.has(name))) throw formatTooNew();
  const pending = [...migrations].filter(([name]) => !applied.includes(name));
  if (pending.length === 0) return;
  await connect(async (connection) => {
    for (const [name, apply] of pending) {
      await apply(connection);
      await record(connection, name);
    }
  });
}

export function migrateStore(store: Store): Promise<void> {
  return store.write(undefined, async (session) => {
    for (const statement of store.dialect.createTable(metaTable(store.dialect))) await session.run(statement);
    const version = Number((await readMeta(session, "format")) ?? 0);
    await migrate<Session>({
      migrations: new Map(steps.map((step, index) => [String(index + 1), step])),
      applied: Array.from({ length: version }, (_, index) => String(index + 1)),
      connect: (work) => work(session),
      record: (_, name) => writeMeta(session, "format", name),
    });
  });
}
