import type { Command } from "commander";
import { formatCount } from "@/lib/core/format-count";
import { distinctNames } from "@/lib/core/query/distinct-names";
import type { Cell } from "@/lib/core/query/types";
import { type ColumnType, isNumeric } from "@/lib/core/values/types";
import type { ApiClient, Input } from "@/server/api/client";
import { wholeNumber } from "../arguments";
import { apiCommand } from "../connection";
import { print, printLine, wantsJson, warn } from "../output";
import { orderOption, withSelectionOptions, repeated, sortOption } from "../selection";
import { tableOf } from "../terminal-text";
import { withFileOptions, writeDownload } from "./export";

const LONGEST_CELL = 80;

type PageOptions = Omit<Input<"GET /datasets/:dataset/rows">, "dataset">;
type SummaryOptions = Omit<Input<"GET /datasets/:dataset/summary/export">, "dataset"> & { output?: string };

function shortened(value: unknown): string {
  const text = typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");
  return text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL - 1)}…` : text;
}

function cellTable(columns: Array<{ name: string; type: ColumnType }>, rows: Array<Record<string, Cell>>): string {
  const cells = rows.map((row) => columns.map(({ name }) => shortened(row[name])));
  return tableOf(
    columns.map(({ name }) => name),
    cells,
    (column) => isNumeric(columns[column]!.type),
  );
}

async function query(api: ApiClient, dataset: string, options: PageOptions): Promise<void> {
  const result = await api("GET /datasets/:dataset/rows", { ...options, dataset });
  await print(result, ({ columns, rows, page, size, total }) => {
    if (!total) return "No rows match.";
    const place = `Page ${formatCount(page)} of ${formatCount(Math.ceil(total / size))}; ${formatCount(total)} ${total === 1 ? "row" : "rows"} in all.`;
    return rows.length > 0 ? `${cellTable(columns, rows)}\n\n${place}` : place;
  });
}

async function summary(api: ApiClient, dataset: string, flags: SummaryOptions): Promise<void> {
  const { output, format: given, raw, ...options } = flags;
  if (output ?? given ?? raw) {
    return writeDownload({ output, format: given }, (format) =>
      api("GET /datasets/:dataset/summary/export", { ...options, format, raw, dataset }),
    );
  }
  const result = await api("GET /datasets/:dataset/summary", { ...options, dataset });
  await print(result, ({ columns, rows }) => (rows.length > 0 ? cellTable(columns, rows) : "No rows match."));
  if (result.more)
    warn({ message: `There are more than these ${formatCount(result.rows.length)} groups. Raise --limit.` });
}

async function sql(api: ApiClient, statement: string, { limit }: { limit?: number }): Promise<void> {
  const { columns, rows, more } = await api("POST /sql", { statement, limit });
  if (wantsJson) {
    const keys = distinctNames(columns);
    for (const row of rows)
      await printLine(JSON.stringify(Object.fromEntries(keys.map((key, index) => [key, row[index]]))));
  } else {
    const cells = rows.map((row) => row.map(shortened));
    await printLine(tableOf(columns, cells, (column) => cells.every((row) => /^(-?\d+(\.\d+)?)?$/.test(row[column]!))));
  }
  if (more)
    warn({ message: `There are more than these ${formatCount(rows.length)} rows. Raise --limit, or use export.` });
}

export function addQueryCommands(program: Command): void {
  withSelectionOptions(apiCommand(program, "query <dataset>", "print one page of rows, with the exact total", query))
    .addOption(orderOption())
    .addOption(sortOption())
    .option("--page <number>", "default: 1", wholeNumber)
    .option("--size <rows>", "up to 1000; default: 50", wholeNumber);
  const summaries = apiCommand(program, "summary <dataset>", "count, sum and average rows by group", summary);
  withFileOptions(withSelectionOptions(summaries), "write a file in place of a table")
    .option("--by <group>", "a column, or time:minute|hour|day|week|month; up to twice", repeated)
    .option("--measure <measure>", "count, or distinct|sum|avg|min|max|median|p90|p95|p99:COLUMN; repeatable", repeated)
    .option("--sort <name>", "a group or a measure, with - before it to descend")
    .option("--limit <groups>", "default: 1000, or all in a file", wholeNumber);
  const statement = apiCommand(
    program,
    "sql <statement>",
    "run one SELECT over the datasets, in DuckDB's dialect",
    sql,
  );
  statement.option("--limit <rows>", "default: 10000", wholeNumber);
}
