import type { QueryResult } from "kysely";
import type { Dialect } from "./dialect";

/** CSV lines for a table. Text is always in double quotes, an empty cell is a bare NULL, and lines end with LF. */
export interface BulkLoad {
  table: string;
  columns: string[];
  rows: number;
  bytes: Uint8Array;
  /** In bytes. If it is known, the lines may be read with less memory. */
  longestLine?: number;
}

export interface Connection {
  /** Big integers, decimals and times come back as exact text. */
  run<Row>(statement: string, parameters?: readonly unknown[]): Promise<QueryResult<Row>>;
  /** Stores every row exactly, or throws. It belongs in a transaction. */
  load(load: BulkLoad): Promise<void>;
  /** Stops the running statement, if there is one. */
  interrupt(): Promise<void>;
  /** A connection that may still be in a transaction, or about to be interrupted, is not `reusable`. */
  release(reusable: boolean): void;
}

/** A `guest` is used once, so it may hold temporary views. */
export type Purpose = "read" | "write" | "guest";

/** A database that is open. */
export interface Engine {
  dialect: Dialect;
  /** Such as `MariaDB 10.11.6`. */
  description: string;
  connect(purpose: Purpose): Promise<Connection>;
  /** Runs `work` while no other process of this installation is starting up. */
  exclusively<T>(work: () => Promise<T>): Promise<T>;
  /** Makes this process the only one on the data, or throws STORE_IN_USE. */
  own(): Promise<void>;
  /**
   * Gives unused space back to the disk, if there is enough of it and no write is in the way. `afterDeletes` says that
   * rows or tables have gone since the last call.
   */
  shrink(afterDeletes: boolean): Promise<void>;
  close(): Promise<void>;
}

/** Where the built-in store keeps its file, and its scratch files. */
export interface StoreFolders {
  root: string;
  temp: string;
}
