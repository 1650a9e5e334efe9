import { randomUUID } from "node:crypto";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";
import { crc32 } from "node:zlib";
import { sql } from "kysely";
import { DAY_MS } from "@/lib/core/values/calendar";
import type { Sql } from "../dialects/dialect";
import { packetTooSmall } from "../dialects/mysql/errors";
import { streamLines } from "../dialects/mysql/stream-lines";
import type { Store } from "../store";
import { type CopiedColumn, csvLine, fromCsv } from "./csv-lines";
import { oddLettersOf } from "./letter-case";

const WRITE_CHARACTERS = 1 << 18;
/** Odd letters are among these, and searching for these is seven times faster. */
const NEITHER_ASCII_NOR_CHINESE = /[\u0080-\u2dff\ua000-\uff00\uff21-\uff5a]/;
/** A row group is held in memory until it is written. Each costs a query a fixed time, so they are as large as that allows. */
const [GROUP_ROWS, MIN_GROUP_ROWS, GROUP_BYTES] = [491_520, 2048, 48 << 20];

/** How copying in the background gives way to imports. */
export interface Pacing {
  /** Awaited before each query to MySQL. */
  pause(this: void): Promise<void>;
  /** Runs the writing of a file when its turn has come. It may stop `write`, and then runs it again. */
  inTurn<T>(this: void, write: (signal: AbortSignal) => Promise<T>): Promise<T>;
}

/** Where copies are made. */
export interface Workplace extends Partial<Pacing> {
  duckdb: Store;
  tempFolder: string;
  signal: AbortSignal;
}

export interface Copy {
  /** In the folder of scratch files. The caller moves or removes it. */
  file: string;
  rows: number;
  hasOddCase: boolean;
  /** The sum of the lines' CRC-32s, if it was asked for. */
  checksum: bigint;
}

interface Original {
  server: Store;
  columns: CopiedColumn[];
  /** FROM and WHERE of each query. */
  tables: Sql[];
  sums?: boolean;
}

export async function writeParquet(
  { duckdb, tempFolder, signal, inTurn }: Workplace,
  from: Sql,
  rowBytes = 1,
): Promise<Pick<Copy, "file" | "rows">> {
  const file = path.join(tempFolder, `copy-${randomUUID()}.parquet`);
  const groupRows = Math.max(Math.min(Math.floor(GROUP_BYTES / rowBytes), GROUP_ROWS), MIN_GROUP_ROWS);
  const copy = sql`COPY (SELECT * ${from}) TO ${sql.lit(file)} 
    (FORMAT parquet, PARQUET_VERSION V2, COMPRESSION lz4, ROW_GROUP_SIZE ${sql.lit(groupRows)})`;
  async function write(stopped: AbortSignal): Promise<number> {
    try {
      return await duckdb.read(stopped, (session) => session.run(copy), DAY_MS);
    } catch (error) {
      await rm(file, { force: true });
      throw error;
    }
  }
  return { file, rows: await (inTurn ? inTurn(write) : write(signal)) };
}

/** Copies rows from MySQL into a Parquet file, by way of a CSV file, so that memory does not grow with them. */
export async function copyRows(place: Workplace, { server, columns, tables, sums }: Original): Promise<Copy> {
  const oddLetters = await oddLettersOf(server, place.duckdb);
  const csv = path.join(place.tempFolder, `copy-${randomUUID()}.csv`);
  let descriptor: number | undefined = openSync(csv, "w", 0o600);
  let [text, rows, characters, longest, textSum, checksum] = ["", 0, 0, 0, 0, 0n];
  let hasOddCase = false;

  // Writing without a turn of the event loop holds the server back when the disk is slow.
  function flush(): void {
    if (descriptor !== undefined) writeFileSync(descriptor, text);
    hasOddCase ||= NEITHER_ASCII_NOR_CHINESE.test(text) && oddLetters.test(text);
    [characters, checksum, text, textSum] = [characters + text.length, checksum + BigInt(textSum), "", 0];
  }
  function take(line: string | null): void {
    // The server gives NULL for a text longer than its largest packet.
    if (line === null) throw packetTooSmall();
    text += `${line}\n`;
    rows++;
    longest = Math.max(longest, line.length);
    if (sums) textSum += crc32(line);
    if (text.length > WRITE_CHARACTERS) flush();
  }

  try {
    for (const table of tables) {
      await place.pause?.();
      const query = sql`SELECT ${csvLine(columns)} AS line ${table}`;
      await server.read(place.signal, (session) => streamLines(session, query, take), DAY_MS);
    }
    flush();
    const fields = columns.map(({ field }) => field);
    const from = fromCsv(csv, fields, (field) => place.duckdb.dialect.columnType(field, false), 3 * longest);
    const written = await writeParquet(place, from, characters / rows || 1);
    if (written.rows === rows) return { ...written, hasOddCase, checksum };
    await rm(written.file);
    throw new Error(`A copy of ${rows} rows holds ${written.rows}.`);
  } finally {
    // Rows may still arrive after a failure.
    closeSync(descriptor);
    descriptor = undefined;
    await rm(csv, { force: true });
  }
}
