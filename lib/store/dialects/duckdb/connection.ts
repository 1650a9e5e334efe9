import { DuckDBConnection, type DuckDBValue, ResultReturnType } from "@duckdb/node-api";
import type { Connection as Handle } from "@duckdb/node-bindings";
import type { QueryResult } from "kysely";
import { diskFull } from "@/lib/core/disk-full";
import { messageOf } from "@/lib/core/errors";
import { loadAltered, storeBusy } from "../../errors";
import type { BulkLoad, Connection } from "../engine";
import type { LoadFiles } from "./load-files";
import { loadGate } from "./load-gate";
import { readRowObjects } from "./read-rows";
import { runInBackground } from "./run-in-background";

/** Nothing is left to DuckDB's guesses. */
const COPY_OPTIONS = `AUTO_DETECT false, HEADER false, DELIMITER ',', QUOTE '"', ESCAPE '"', NEW_LINE '\\n',
  NULLSTR 'NULL', ALLOW_QUOTED_NULLS false, PARALLEL false`;
/** DuckDB uses buffers of this size again, where for larger ones it asks the system for new memory at each load. */
const SMALL_BUFFER_BYTES = 512 << 10;
/** A smaller load is over before it would first be polled. */
const LARGE_BYTES = 1 << 20;

/** No line may be longer than DuckDB's buffer. One that holds the whole file fits any. */
const bufferBytesFor = ({ bytes, longestLine = bytes.length }: BulkLoad): number =>
  4 * longestLine <= SMALL_BUFFER_BYTES ? SMALL_BUFFER_BYTES : bytes.length + 1024;

const quoteName = (name: string): string => `"${name.replaceAll('"', '""')}"`;
export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** The driver would bind a large whole number as a float. */
const bindable = (value: unknown): DuckDBValue =>
  (Number.isSafeInteger(value) ? BigInt(value as number) : value) as DuckDBValue;

interface Pool {
  loadFiles: LoadFiles;
  /** The instance must be opened again before it serves another statement. */
  invalidate(): void;
  countLoad?(bytes: number): void;
  release(reusable: boolean): void;
}

export class DuckdbConnection implements Connection {
  readonly native: DuckDBConnection;
  private leaveGate?: () => void;

  constructor(
    private readonly handle: Handle,
    private readonly pool: Pool,
  ) {
    this.native = new DuckDBConnection(handle);
  }

  async run<Row>(statement: string, parameters: readonly unknown[] = []): Promise<QueryResult<Row>> {
    try {
      const result = await this.native.run(statement, parameters.length ? parameters.map(bindable) : undefined);
      if (result.returnType !== ResultReturnType.CHANGED_ROWS) return { rows: (await readRowObjects(result)) as Row[] };
      return { rows: [], numAffectedRows: BigInt(result.rowsChanged) };
    } catch (error) {
      throw this.explain(error);
    }
  }

  async load(lines: BulkLoad): Promise<void> {
    const { table, columns, rows, bytes } = lines;
    this.leaveGate ??= await loadGate.enter();
    const size = bufferBytesFor(lines);
    try {
      const rowsChanged = await this.pool.loadFiles.with(bytes, async (file) => {
        const copy = `COPY ${quoteName(table)} (${columns.map(quoteName).join(",")}) FROM ${quoteText(file)}
          (FORMAT csv, ${COPY_OPTIONS}, MAX_LINE_SIZE ${size}, BUFFER_SIZE ${size})`;
        return bytes.length < LARGE_BYTES
          ? (await this.native.run(copy)).rowsChanged
          : runInBackground(this.handle, copy);
      });
      if (rowsChanged !== rows) throw loadAltered(`${rowsChanged} of ${rows} rows`);
      this.pool.countLoad?.(bytes.length);
    } catch (error) {
      throw this.explain(error);
    }
  }

  async interrupt(): Promise<void> {
    this.native.interrupt();
  }

  release(reusable: boolean): void {
    this.pool.release(reusable);
    this.leaveGate?.();
  }

  private explain(error: unknown): unknown {
    const message = messageOf(error);
    const fatal = /^FATAL|database has been invalidated/.test(message);
    if (fatal) this.pool.invalidate();
    if (/no space left on device|disk quota exceeded/i.test(message)) return diskFull(error);
    return fatal || /^TransactionContext Error.*conflict/is.test(message) ? storeBusy(error) : error;
  }
}
