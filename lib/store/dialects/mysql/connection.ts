import { Readable } from "node:stream";
import type { QueryResult } from "kysely";
import mysql2, { type PoolConnection, type QueryOptions, type ResultSetHeader } from "mysql2";
import { asBuffer } from "@/lib/formats/bytes";
import { loadAltered, TextTooLong } from "../../errors";
import type { BulkLoad, Connection } from "../engine";
import { packetTooSmall } from "./errors";
import { valueLists } from "./insert-statements";

const PACKET_BYTES = 1 << 19;
/** The server's words for text that a column cannot hold. */
const TOO_LONG = /^Data (?:truncated|too long) for column '(.*)' at row \d+$/s;

/** These say nothing of the rows: a deprecated syntax, and a trigger's SELECT INTO that found nothing. */
const HARMLESS_WARNINGS = [1287, 1329, 1681];

export interface Warning {
  code: number;
  message: string;
}

/** How many rows a statement stored or matched, and what the server had to say about it. */
export interface LoadReport {
  rows: number;
  warnings: Warning[];
}

/** Its text may lack quotes where `copyBare` finds them needless. */
interface TableLoad extends BulkLoad {
  /** Their cells are literals such as `X'4F'`. */
  hexColumns?: string[];
  /** Some column does not take the bytes of UTF-8 as they are. */
  converts?: boolean;
}

export interface Server {
  localInfile: boolean;
  explain(error: unknown): unknown;
  killQuery(threadId: number): Promise<void>;
}

const quoteName = (name: string): string => mysql2.escapeId(name, true);

function* packets(bytes: Uint8Array): Generator<Buffer> {
  const buffer = asBuffer(bytes);
  for (let at = 0; at < buffer.length; at += PACKET_BYTES) yield buffer.subarray(at, at + PACKET_BYTES);
}

export class MysqlConnection implements Connection {
  private idleSince = Infinity;

  constructor(
    readonly native: PoolConnection,
    readonly server: Server,
    /** The server closes the connection on a longer statement, which would look like an outage. */
    private readonly maxStatementBytes: number = Infinity,
  ) {}

  async run<Row>(statement: string): Promise<QueryResult<Row>> {
    const result = await this.query<Row[] | ResultSetHeader>({ sql: statement });
    return Array.isArray(result) ? { rows: result } : { rows: [], numAffectedRows: BigInt(result.affectedRows) };
  }

  async load(load: BulkLoad): Promise<void> {
    const { rows, warnings } = await this.tryLoad(load);
    const columns = warnings.flatMap(({ message }) => TOO_LONG.exec(message)?.[1] ?? []);
    if (columns.length > 0) throw new TextTooLong(load.table, [...new Set(columns)]);
    if (warnings.length > 0) throw loadAltered(warnings[0]!.message);
    if (rows !== load.rows) throw loadAltered(`${rows} of ${load.rows} rows`);
  }

  /** Both ways of loading bend or skip what does not fit and only warn, so the caller must check the report. */
  async tryLoad({ table, columns, bytes, hexColumns = [], converts }: TableLoad): Promise<LoadReport> {
    if (!this.server.localInfile) {
      const insert = `INSERT IGNORE INTO ${quoteName(table)} (${columns.map(quoteName).join()}) VALUES `;
      const report: LoadReport = { rows: 0, warnings: [] };
      const lists = valueLists(bytes, this.maxStatementBytes - Buffer.byteLength(insert));
      for (let list = lists.next(); !list.done;) {
        const running = this.tryRun(insert + list.value);
        // The next list is written while the server works on this one.
        list = lists.next();
        const { rows, warnings } = await running;
        report.rows += rows;
        report.warnings.push(...warnings);
      }
      return report;
    }
    const variableOf = (name: string): string => `@hex${hexColumns.indexOf(name)}`;
    const targets = columns.map((name) => (hexColumns.includes(name) ? variableOf(name) : quoteName(name)));
    const settings = hexColumns.map(
      (name) => `${quoteName(name)} = UNHEX(REPLACE(SUBSTRING(${variableOf(name)}, 2), "'", ''))`,
    );
    // Columns in UTF-8 check the bytes themselves, and "binary" spares the server a second decoding.
    return this.report({
      sql: `LOAD DATA LOCAL INFILE 'chunk' INTO TABLE ${quoteName(table)} CHARACTER SET ${converts ? "utf8mb4" : "binary"}
            FIELDS TERMINATED BY ',' ENCLOSED BY '"' ESCAPED BY '' LINES TERMINATED BY '\\n' (${targets.join()})
            ${settings.length > 0 ? `SET ${settings.join()}` : ""}`,
      // Whatever path the server asks for, it gets these bytes.
      infileStreamFactory: () => Readable.from(packets(bytes)),
    });
  }

  tryRun(statement: string): Promise<LoadReport> {
    return this.report({ sql: statement });
  }

  /** Shows the server that this process lives. A ping could clear a statement's warnings, so it waits for a pause. */
  pingIfIdle(idleMs: number): void {
    if (performance.now() - this.idleSince >= idleMs) this.native.ping(() => {});
  }

  interrupt(): Promise<void> {
    return this.server.killQuery(this.native.threadId);
  }

  release(reusable: boolean): void {
    if (reusable) this.native.release();
    else this.native.destroy();
  }

  private async report(options: QueryOptions): Promise<LoadReport> {
    const { affectedRows: rows, warningStatus } = await this.query<ResultSetHeader>(options);
    if (warningStatus === 0) return { rows, warnings: [] };
    const listed = await this.query<Array<{ Code: number; Message: string }>>({ sql: "SHOW WARNINGS" });
    const warnings = listed.map(({ Code, Message }) => ({ code: Number(Code), message: Message }));
    // The server lists only so many, and those beyond could be anything.
    if (listed.length < warningStatus)
      return { rows, warnings: [...warnings, { code: 0, message: "unlisted warnings" }] };
    return { rows, warnings: warnings.filter(({ code }) => !HARMLESS_WARNINGS.includes(code)) };
  }

  private query<Result>(options: QueryOptions): Promise<Result> {
    if (Buffer.byteLength(options.sql) > this.maxStatementBytes) return Promise.reject(packetTooSmall());
    this.idleSince = Infinity;
    return new Promise((resolve, reject) => {
      this.native.query(options, (error, result) => {
        this.idleSince = performance.now();
        if (error) reject(this.server.explain(error));
        else resolve(result as Result);
      });
    });
  }
}
