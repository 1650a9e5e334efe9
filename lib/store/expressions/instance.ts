import {
  type DuckDBBlobVector,
  type DuckDBConnection,
  DuckDBInstance,
  type DuckDBPreparedStatement,
  type DuckDBResultReader,
} from "@duckdb/node-api";
import { LRUCache } from "lru-cache";

/** A database of its own, in memory and with no table, so that an expression has nothing to reach. */
const SETTINGS = {
  enable_external_access: "false",
  autoload_known_extensions: "false",
  autoinstall_known_extensions: "false",
  // One thread keeps the results in the order of the rows.
  threads: "1",
  memory_limit: "1GB",
  max_temp_directory_size: "0B",
  // With this off, dividing by zero is an error and not Infinity.
  ieee_floating_point_ops: "false",
  // A part that is shared would be computed outside TRY, where one record's error fails them all.
  disabled_optimizers: "common_subexpressions",
};
const MAX_STATEMENT_MS = 30_000;
/** A prepared statement holds on to several times the bytes of its last call, so idle ones are limited by those. */
const IDLE = { maxSize: 16 << 20, ttl: 5000, ttlAutopurge: true };
const EMPTY_STATEMENT_BYTES = 128 << 10;

interface Prepared {
  connection: DuckDBConnection;
  statement: DuckDBPreparedStatement;
}

function discard({ connection, statement }: Prepared): void {
  statement.destroySync();
  connection.closeSync();
}

export class ExpressionDatabase {
  private opened: Promise<DuckDBInstance> | undefined;
  /** Prepared statements that no call is using, with their texts. Preparing costs as much as running on 10,000 rows. */
  private readonly idle = new LRUCache<Prepared, string>({
    ...IDLE,
    dispose(_, prepared, reason) {
      if (reason !== "delete") discard(prepared);
    },
  });

  constructor(private readonly maxStatementMs: number = MAX_STATEMENT_MS) {}

  async query(text: string, values: string[] = []): Promise<DuckDBResultReader> {
    const connection = await this.connect();
    try {
      return await connection.runAndReadAll(text, values);
    } finally {
      connection.closeSync();
    }
  }

  /**
   * Runs a statement that takes blobs and gives one. The driver's shorter ways leave copies of both in native memory,
   * which the collector does not count, and so frees only after hundreds of megabytes.
   */
  async queryBytes(text: string, blobs: Uint8Array[]): Promise<Uint8Array> {
    const prepared = this.takeIdle(text) ?? (await this.prepare(text));
    const { statement } = prepared;
    try {
      blobs.forEach((blob, place) => statement.bindBlob(place + 1, blob));
      const result = await statement.run();
      const chunk = result.getChunk(0);
      const bytes = new Uint8Array((chunk.getColumnVector(0) as DuckDBBlobVector).getItemBytes(0)!);
      chunk.reset();
      result.closeSync();
      statement.clearBindings();
      const size = blobs.reduce((sum, { length }) => sum + length, bytes.length + EMPTY_STATEMENT_BYTES);
      if (size > IDLE.maxSize) discard(prepared);
      else this.idle.set(prepared, text, { size });
      return bytes;
    } catch (error) {
      discard(prepared);
      throw error;
    }
  }

  private takeIdle(text: string): Prepared | undefined {
    const [prepared] = [...this.idle].find(([, other]) => other === text) ?? [];
    if (prepared) this.idle.delete(prepared);
    return prepared;
  }

  private async prepare(text: string): Promise<Prepared> {
    const connection = await this.connect();
    try {
      return { connection, statement: await connection.prepare(text) };
    } catch (error) {
      connection.closeSync();
      throw error;
    }
  }

  private async connect(): Promise<DuckDBConnection> {
    return (await (this.opened ??= this.open())).connect();
  }

  private async open(): Promise<DuckDBInstance> {
    const instance = await DuckDBInstance.create(":memory:", SETTINGS);
    const connection = await instance.connect();
    const settings = ["TimeZone = 'UTC'", `max_execution_time = ${this.maxStatementMs}`, "lock_configuration = true"];
    await connection.run(settings.map((setting) => `SET GLOBAL ${setting};`).join(""));
    connection.closeSync();
    return instance;
  }
}

export const database = new ExpressionDatabase();
