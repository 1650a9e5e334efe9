import { type DatabaseIntrospector, DummyDriver, Kysely } from "kysely";
import type { MillraceError } from "@/lib/core/errors";
import type { Capabilities } from "./dialects/capabilities";
import type { Dialect, Sql } from "./dialects/dialect";
import type { Connection, Engine, Purpose } from "./dialects/engine";
import { queryTimedOut } from "./errors";
import type { Bookkeeping } from "./schema/bookkeeping";

const DEFAULT_READ_LIMIT_MS = 120_000;
/** An interrupt that arrives between two statements, or just before one starts, is lost. */
const INTERRUPT_EVERY_MS = 100;

/** One connection, for the length of one piece of work. */
export class Session {
  readonly db: Kysely<Bookkeeping>;

  constructor(
    readonly connection: Connection,
    readonly dialect: Dialect,
    signal?: AbortSignal,
  ) {
    // Kysely only builds and runs statements here. The session itself holds the connection and its transactions.
    const driver = new DummyDriver();
    driver.acquireConnection = async () => ({
      async executeQuery({ sql, parameters }) {
        signal?.throwIfAborted();
        return connection.run(sql, parameters);
      },
      streamQuery() {
        throw new Error("Long results are read in short queries, by key.");
      },
    });
    this.db = new Kysely({
      dialect: {
        createDriver: () => driver,
        createAdapter: dialect.createAdapter,
        createQueryCompiler: dialect.createQueryCompiler,
        createIntrospector: () => ({}) as DatabaseIntrospector,
      },
    });
  }

  async rows<Row>(query: Sql<Row>): Promise<Row[]> {
    return (await query.execute(this.db)).rows;
  }

  /** Returns the number of rows changed. */
  async run(statement: Sql): Promise<number> {
    return Number((await statement.execute(this.db)).numAffectedRows ?? 0);
  }

  /** A table's or view's columns with their types, in capitals. Empty if it does not exist. */
  async columnsOf(table: string): Promise<Map<string, string>> {
    const described = await this.rows(this.dialect.describeTable(table));
    return new Map(described.map(({ column, type }) => [column, type.toUpperCase()]));
  }

  /** If `work` throws, the error must end the session, whose connection is then dropped: that rolls back. */
  async transaction<T>(work: () => Promise<T>): Promise<T> {
    await this.connection.run("BEGIN");
    const result = await work();
    await this.connection.run("COMMIT");
    return result;
  }
}

type Work<T> = (session: Session) => Promise<T>;

export class Store {
  readonly capabilities: Capabilities;
  readonly dialect: Dialect;
  /** What each dataset's writer in this process is waiting for just now, by the dataset's name. */
  readonly blocked = new Map<string, MillraceError>();
  private readonly writes = { begun: 0, ended: 0 };

  constructor(readonly engine: Engine) {
    this.capabilities = this.dialect = engine.dialect;
  }

  /**
   * While this stays the same number, nothing in the store has changed. Undefined if that cannot be known:
   * during a write, and where other processes may write.
   */
  get writeGeneration(): number | undefined {
    const { begun, ended } = this.writes;
    return !this.dialect.hasOtherClients && begun === ended ? begun : undefined;
  }

  /** Queries that are cancelled in the database when `signal` fires or the time is up. */
  async read<T>(
    signal: AbortSignal | undefined,
    work: Work<T>,
    limitMs: number = DEFAULT_READ_LIMIT_MS,
    purpose: Purpose = "read",
  ): Promise<T> {
    signal?.throwIfAborted();
    const stop = new AbortController();
    const abandon = (): void => stop.abort(signal?.reason);
    const timer = setTimeout(() => stop.abort(queryTimedOut(limitMs / 1000)), limitMs);
    signal?.addEventListener("abort", abandon);
    try {
      return await this.use(purpose, stop.signal, work);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abandon);
    }
  }

  /** Writes that need no dataset's lock. Those that do go through a `Writer`. */
  write<T>(signal: AbortSignal | undefined, work: Work<T>): Promise<T> {
    this.writes.begun++;
    return this.use("write", signal, work).finally(() => this.writes.ended++);
  }

  private async use<T>(purpose: Purpose, signal: AbortSignal | undefined, work: Work<T>): Promise<T> {
    signal?.throwIfAborted();
    const connection = await this.engine.connect(purpose);
    let repeat: NodeJS.Timeout | undefined;
    const interrupt = (): void => {
      repeat = setTimeout(interrupt, INTERRUPT_EVERY_MS);
      connection.interrupt().catch(() => {});
    };
    signal?.addEventListener("abort", interrupt);
    let succeeded = false;
    try {
      const result = await work(new Session(connection, this.dialect, signal));
      succeeded = true;
      return result;
    } catch (error) {
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener("abort", interrupt);
      clearTimeout(repeat);
      connection.release(succeeded && !signal?.aborted && purpose !== "guest");
    }
  }
}
