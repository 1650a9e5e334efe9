import { orderClock } from "@/lib/core/dataset/layout";
import { COMMA, LF, QUOTE } from "@/lib/core/values/ascii";
import { hourOf, hourStart, sqlTime, wallOf } from "@/lib/core/values/clock";
import { Output } from "@/lib/core/values/output";
import { type Reason, withDetail } from "@/lib/formats/reasons";
import type { Batch } from "../encode/batch";
import { keptRows } from "../encode/gather";
import type { Plan, Refusal } from "../types";
import { type CellWriter, cellWriterFor } from "./cell-writers";
import { joinedColumns } from "./joined-columns";
import { periodOfDate, tableOfPeriod } from "./periods";
import { risingKeysOf } from "./rising-keys";
import type { Shape, TablePlan } from "./schema";
import { withSeparators } from "./short-cells";
import type { TablePart, TableRows, TableSample } from "./types";

const SAMPLES = 16;
const MAX_SAMPLED_BYTES = 500;
/** The server does not give these back as they were written, so they cannot be compared. */
const INEXACT = ["float", "json", "bytes", "bits"];
const UNFIT_NUMBER: Reason = "not a number that the column can hold";

const refusal = (reason: string, column: string | null): Refusal => ({ cause: "unreadable", reason, column });

/** The batch's rows by the period of their table. */
function rowsByPeriod({ layout }: Plan, { pattern }: TablePlan, batch: Batch): Map<number, ArrayLike<number>> {
  const rows = keptRows(batch);
  if (layout.time === null) return new Map([[0, rows]]);
  const clock = orderClock(layout);
  const [byPeriod, byHour] = [new Map<number, number[]>(), new Map<number, number[]>()];
  for (const index of rows) {
    const hour = hourOf(clock, batch.seconds[index]!);
    if (!byHour.has(hour)) {
      const period = periodOfDate(pattern, sqlTime(wallOf(clock, hourStart(clock, hour))));
      if (!byPeriod.has(period)) byPeriod.set(period, []);
      byHour.set(hour, byPeriod.get(period)!);
    }
    byHour.get(hour)!.push(index);
  }
  return byPeriod;
}

/** Rewrites rows of a batch as lines for the tables of one shape. */
class LineWriter {
  private readonly writers: CellWriter[];
  private readonly emptyCells: Array<Buffer | null>;
  private readonly joined: number[];
  /** Where each cell of the last line starts, and where that line ends. */
  private readonly starts: Int32Array;

  constructor(
    private readonly plan: Plan,
    private readonly shape: Shape,
    private readonly batch: Batch,
    private readonly lines: Output,
    private readonly keys: Output,
  ) {
    const { columns } = shape;
    this.writers = columns.map((column) => cellWriterFor(column, plan.layout.clock));
    this.emptyCells = columns.map(({ emptyCell }) => (emptyCell === null ? null : Buffer.from(emptyCell)));
    this.joined = joinedColumns(shape).map((column) => columns.indexOf(column));
    this.starts = new Int32Array(columns.length + 1);
  }

  writeLine(index: number, table: string): Refusal | null {
    const { batch, lines, writers, starts } = this;
    const { columns, lacking } = this.shape;
    const { bytes } = batch.lines;
    for (const source of lacking) {
      if (!batch.isNull(index, source))
        return refusal(withDetail("the table lacks the column", table), this.plan.layout.columns[source]!.name);
    }
    for (let place = 0; place < columns.length; place++) {
      const { source, name } = columns[place]!;
      starts[place] = lines.length;
      if (batch.isNull(index, source)) {
        const cell = this.emptyCells[place];
        if (!cell) return refusal(withDetail("the column cannot be empty", "NOT NULL"), name);
        lines.reserve(cell.length + 1);
        lines.copy(cell, 0, cell.length);
      } else {
        const start = batch.cellStart(index, source);
        const end = batch.cellEnd(index, source);
        lines.reserve(end - start + 32);
        const reason = writers[place]!(bytes, start, end, lines);
        if (reason !== null) return refusal(reason, name);
      }
      lines.byte(place === columns.length - 1 ? LF : COMMA);
    }
    starts[columns.length] = lines.length;
    return null;
  }

  /** Repeats the joined cells of the last line. */
  writeKeys(placeInPart: number): void {
    const { keys, lines, starts, joined } = this;
    if (joined.length === 0) return;
    keys.reserve(lines.length - starts[0]! + 16);
    keys.integer(placeInPart);
    for (const place of joined) {
      keys.byte(COMMA);
      keys.copy(lines.bytes, starts[place]!, starts[place + 1]! - 1);
    }
    keys.byte(LF);
  }

  /** The values of the last line. */
  sample(): TableSample["values"] {
    const { lines, starts } = this;
    const entries = this.shape.columns.flatMap(({ name, limit }, place): Array<[string, string | null]> => {
      const [start, end] = [starts[place]!, starts[place + 1]! - 1];
      if (INEXACT.includes(limit.kind) || end - start > MAX_SAMPLED_BYTES) return [];
      // The file's name and the import's number differ in every copy of a file.
      if (this.plan.columns[this.shape.columns[place]!.source]!.constant !== undefined) return [];
      const cell = lines.bytes.toString("utf8", start, end);
      if (lines.bytes[start] === QUOTE) return [[name, cell.slice(1, -1).replaceAll('""', '"')]];
      if (cell === "NULL") return [[name, null]];
      return [[name, limit.kind === "datetime" || limit.kind === "timestamp" ? withSeparators(cell) : cell]];
    });
    return Object.fromEntries(entries);
  }
}

/** A number with too many places was refused as it was read, in words that do not name the column's type. */
function nameLimits({ rejects }: Batch, { columns }: Shape): void {
  for (const reject of rejects) {
    const column = reject.why.reason === UNFIT_NUMBER && columns.find(({ name }) => name === reject.why.column);
    if (column) reject.why = refusal(withDetail("does not fit the column", column.sqlType), column.name);
  }
}

/** The last stage for attached tables: a batch's rows become lines for their tables, or rejects if they do not fit. */
export function tableRowsOf(plan: Plan, tablePlan: TablePlan, batch: Batch): TableRows {
  const { pattern, shapes, tables, presentPeriod } = tablePlan;
  const lines = new Output(batch.lines.length + 1024);
  const keys = new Output(1024);
  const writers = new Map<number, LineWriter>();
  const samples: TableSample[] = [];
  const sampleEvery = Math.ceil(batch.count / SAMPLES);
  const spans: Array<{ part: TablePart; linesFrom: number; keysFrom: number }> = [];
  nameLimits(batch, shapes[0]!);

  for (const [period, indexes] of rowsByPeriod(plan, tablePlan, batch)) {
    const existing = tables.find((table) => table.period === period);
    if (!existing && (period < tables[0]!.period || period > presentPeriod)) {
      const why = refusal(withDetail("no table for this time", pattern), plan.layout.time);
      for (let i = 0; i < indexes.length; i++) batch.reject(indexes[i]!, why);
      continue;
    }
    const { name: table, shape } = existing ?? { name: tableOfPeriod(pattern, period), shape: 0 };
    if (!writers.has(shape)) writers.set(shape, new LineWriter(plan, shapes[shape]!, batch, lines, keys));
    const writer = writers.get(shape)!;
    const [linesFrom, keysFrom] = [lines.length, keys.length];
    const [kept, lineEnds, keyEnds] = [0, 1, 2].map(() => new Int32Array(indexes.length));
    let count = 0;
    for (let i = 0; i < indexes.length; i++) {
      const index = indexes[i]!;
      const lineStart = lines.length;
      const why = writer.writeLine(index, table);
      if (why) {
        lines.length = lineStart;
        batch.reject(index, why);
        continue;
      }
      writer.writeKeys(count);
      if (count % sampleEvery === 0 && !shapes[shape]!.key)
        samples.push({ row: batch.rows[index]!, table, values: writer.sample() });
      lineEnds![count] = lines.length - linesFrom;
      keyEnds![count] = keys.length - keysFrom;
      kept![count++] = index;
    }
    if (count === 0) continue;
    const pick = (values: Int32Array): Int32Array => kept!.subarray(0, count).map((index) => values[index]!);
    const part = {
      table,
      period,
      shape,
      lines: { bytes: lines.bytes, ends: lineEnds!.subarray(0, count) },
      keys: { bytes: keys.bytes, ends: keyEnds!.subarray(0, count) },
      rows: pick(batch.rows),
      recordStarts: pick(batch.recordStarts),
      recordEnds: pick(batch.recordEnds),
    };
    spans.push({ part, linesFrom, keysFrom });
  }
  // The buffers move as they grow, so the parts are cut from them only now.
  for (const { part, linesFrom, keysFrom } of spans) {
    part.lines.bytes = lines.bytes.subarray(linesFrom, linesFrom + part.lines.ends.at(-1)!);
    part.keys.bytes = keys.bytes.subarray(keysFrom, keysFrom + part.keys.ends.at(-1)!);
    part.risingKeys = risingKeysOf(shapes[part.shape]!, part.keys);
  }
  samples.sort((a, b) => a.row - b.row);
  return { parts: spans.map(({ part }) => part), source: batch.source, samples };
}
