import { orderClock } from "@/lib/core/dataset/layout";
import { hourOf, hourStart, sqlTime, wallOf } from "@/lib/core/values/clock";
import { Output } from "@/lib/core/values/output";
import { type Reason, withDetail } from "@/lib/formats/reasons";
import type { Batch } from "../encode/batch";
import { keptRows } from "../encode/gather";
import type { Plan } from "../types";
import { LineWriter, refusal } from "./line-writer";
import { periodOfDate, tableOfPeriod } from "./periods";
import { risingKeysOf } from "./rising-keys";
import type { Shape, TablePlan } from "./schema";
import type { TablePart, TableRows } from "./types";

const UNFIT_NUMBER: Reason = "not a number that the column can hold";

/** The batch's rows by the period of their table. */
function rowsByPeriod({ layout }: Plan, { pattern }: TablePlan, batch: Batch): Map<number, Uint32Array> {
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
  return new Map([...byPeriod].map(([period, indexes]) => [period, new Uint32Array(indexes)]));
}

function pick(values: Int32Array, indexes: Int32Array): Int32Array {
  const picked = new Int32Array(indexes.length);
  for (let i = 0; i < indexes.length; i++) picked[i] = values[indexes[i]!]!;
  return picked;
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
  const spans: Array<{ part: TablePart; linesFrom: number; keysFrom: number }> = [];
  nameLimits(batch, shapes[0]!);

  for (const [period, rows] of rowsByPeriod(plan, tablePlan, batch)) {
    const existing = tables.find((table) => table.period === period);
    if (!existing && (period < tables[0]!.period || period > presentPeriod)) {
      const why = refusal(withDetail("no table for this time", pattern), plan.layout.time);
      for (const index of rows) batch.reject(index, why);
      continue;
    }
    const { name: table, shape } = existing ?? { name: tableOfPeriod(pattern, period), shape: 0 };
    if (!writers.has(shape)) writers.set(shape, new LineWriter(plan, shapes[shape]!, batch, lines, keys));
    const [linesFrom, keysFrom] = [lines.length, keys.length];
    const { indexes, lineEnds, keyEnds } = writers.get(shape)!.writeRows(rows, table);
    if (indexes.length === 0) continue;
    const part = {
      table,
      period,
      shape,
      lines: { bytes: lines.bytes, ends: lineEnds },
      keys: { bytes: keys.bytes, ends: keyEnds },
      rows: pick(batch.rows, indexes),
      recordStarts: pick(batch.recordStarts, indexes),
      recordEnds: pick(batch.recordEnds, indexes),
    };
    spans.push({ part, linesFrom, keysFrom });
  }
  // The buffers move as they grow, so the parts are cut from them only now.
  for (const { part, linesFrom, keysFrom } of spans) {
    part.lines.bytes = lines.bytes.subarray(linesFrom, linesFrom + part.lines.ends.at(-1)!);
    part.keys.bytes = keys.bytes.subarray(keysFrom, keysFrom + part.keys.ends.at(-1)!);
    part.risingKeys = risingKeysOf(shapes[part.shape]!, part.keys);
  }
  const samples = [...writers.values()].flatMap((writer) => writer.samples).sort((a, b) => a.row - b.row);
  return { parts: spans.map(({ part }) => part), source: batch.source, samples };
}
