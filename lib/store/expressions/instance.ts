import {
  type DuckDBBlobVector,
  type DuckDBConnection,
  DuckDBInstance,
  type DuckDBResultReader,
} from "@duckdb/node-api";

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

export class ExpressionDatabase {
  private opened: Promise<DuckDBInstance> | undefined;

  constructor(private readonly maxStatementMs: number = MAX_STATEMENT_MS) {}

  query(statement: string, values: string[] = []): Promise<DuckDBResultReader> {
    return this.connected((connection) => connection.runAndReadAll(statement, values));
  }

  /**
   * Runs a statement that takes blobs and gives one. The driver's shorter ways leave copies of both in native memory,
   * which the collector does not count, and so frees only after hundreds of megabytes.
   */
  queryBytes(statement: string, blobs: Uint8Array[]): Promise<Uint8Array> {
    return this.connected(async (connection) => {
      const prepared = await connection.prepare(statement);
      try {
        blobs.forEach((blob, place) => prepared.bindBlob(place + 1, blob));
        const result = await prepared.run();
        const chunk = result.getChunk(0);
        const bytes = new Uint8Array((chunk.getColumnVector(0) as DuckDBBlobVector).getItemBytes(0)!);
        chunk.reset();
        result.closeSync();
        return bytes;
      } finally {
        prepared.destroySync();
      }
    });
  }

  private async connected<T>(work: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
    const connection = await (await (this.opened ??= this.open())).connect();
    try {
      return await work(connection);
    } finally {
      connection.closeSync();
    }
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
