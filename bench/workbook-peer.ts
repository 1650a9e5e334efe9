// ExcelJS's streams between a workbook and a database, as a process of its own: node workbook-peer.js NAME FILE DATABASE
// The database is a MySQL URL or a DuckDB file, and takes rows by its own bulk loader, which costs ExcelJS the least.
import { createReadStream, createWriteStream, rmSync } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setImmediate } from "node:timers/promises";
import type { DuckDBConnection } from "@duckdb/node-api";
import { parse } from "csv-parse";
import ExcelJS from "exceljs";
import mysql from "mysql2";
import { logColumns } from "./data";

const [peer, file, database] = process.argv.slice(2) as [string, string, string];
const columns = Object.keys(logColumns);
const isMysql = database.startsWith("mysql:");

async function withDuckdb(work: (connection: DuckDBConnection) => Promise<unknown>): Promise<void> {
  const instance = await (await import("@duckdb/node-api")).DuckDBInstance.create(database);
  const connection = await instance.connect();
  await work(connection);
  connection.closeSync();
  instance.closeSync();
}

function csvCell(value: unknown): string {
  if (value instanceof Date) return value.toISOString().slice(0, 23);
  return typeof value === "string" ? `"${value.replaceAll('"', '""')}"` : String(value);
}

async function* sheetAsCsv(): AsyncGenerator<Buffer> {
  // Without the styles, it cannot tell a date from a number.
  const reader = new ExcelJS.stream.xlsx.WorkbookReader(file, { sharedStrings: "cache", styles: "cache" });
  let lines = "";
  for await (const sheet of reader) {
    for await (const { values } of sheet) {
      if (lines.length > 65_536) {
        yield Buffer.from(lines);
        lines = "";
      }
      lines += `${(values as unknown[]).slice(1).map(csvCell).join(",")}\n`;
    }
  }
  yield Buffer.from(lines);
}

/** It compresses at the quickest level, as Millrace does. */
async function writeSheet(rows: AsyncIterable<unknown[]>, useSharedStrings: boolean = false): Promise<void> {
  const options = { filename: file, useStyles: true, useSharedStrings, zip: { zlib: { level: 1 } } };
  const workbook = new ExcelJS.stream.xlsx.WorkbookWriter(options);
  const sheet = workbook.addWorksheet("Sheet1");
  sheet.addRow(columns).commit();
  let count = 0;
  for await (const row of rows) {
    sheet.addRow(row).commit();
    // Its compressor gets on only when the event loop turns.
    if (++count % 1000 === 0) await setImmediate();
  }
  await workbook.commit();
}

const peers: Record<string, () => Promise<void>> = {
  async import() {
    if (isMysql) {
      const connection = mysql.createConnection(database).promise();
      await connection.query({
        sql: `LOAD DATA LOCAL INFILE 'file' INTO TABLE plain CHARACTER SET utf8mb4
              FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' IGNORE 1 LINES (${columns.join(",")})`,
        infileStreamFactory: () => Readable.from(sheetAsCsv()),
      });
      return connection.end();
    }
    const csv = `${database}.csv`;
    await pipeline(sheetAsCsv(), createWriteStream(csv));
    await withDuckdb((connection) => connection.run("CREATE TABLE plain AS SELECT * FROM read_csv($1)", [csv]));
    rmSync(csv);
  },
  async export() {
    const query = `SELECT ${columns.join(",")} FROM plain`;
    if (isMysql) {
      const connection = mysql.createConnection({
        uri: database,
        rowsAsArray: true,
        decimalNumbers: true,
        timezone: "Z",
      });
      await writeSheet(connection.query(query).stream());
      return connection.promise().end();
    }
    await withDuckdb(async (connection) => {
      async function* rows(): AsyncGenerator<unknown[]> {
        for await (const batch of (await connection.stream(query)).yieldRowsJs())
          yield* batch.map((row) => row.map((value) => (typeof value === "bigint" ? Number(value) : value)));
      }
      await writeSheet(rows());
    });
  },
  /** Makes the workbook that both sides import, from a CSV file in place of the database. Like Excel, it shares its texts. */
  async prepare() {
    const typed = (cell: string, type: string): unknown =>
      type.startsWith("VARCHAR") ? cell : type.startsWith("DATETIME") ? new Date(`${cell}Z`) : Number(cell);
    const types = Object.values(logColumns);
    const records = createReadStream(database).pipe(parse({ from: 2 }));
    await writeSheet(
      records.map((cells: string[]) => cells.map((cell, index) => typed(cell, types[index]!))),
      true,
    );
  },
};

await peers[peer]!();
