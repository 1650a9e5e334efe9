import { isWallTime } from "@/lib/core/dataset/layout";
import type { Field } from "@/lib/core/query/fields";
import { wholeSeconds } from "@/lib/core/query/period";
import type { Cell, Order } from "@/lib/core/query/types";
import { DAY_SECONDS } from "@/lib/core/values/calendar";
import { type Clock, sqlTime, wallOf } from "@/lib/core/values/clock";
import { printValue } from "@/lib/core/values/print";
import { type LineFormat, writeLines } from "@/lib/formats/write-lines";
import { canWriteLines, type FixedOffset, readLines, readRows } from "@/lib/store";
import type { Slice } from "../read/plan";
import { printRows, textLength } from "../read/read-range";
import { readLimited } from "../read/reads";
import { scanOf, windowOf } from "../read/slice-scan";
import type { Selection } from "../selection";
import type { Batch } from "./batches";

/** What a value takes in memory besides its characters, with the copies made while it is written. */
const CELL_BYTES = 160;

async function readCells(
  selection: Selection,
  slice: Slice,
  order: Order,
  columns: readonly Field[],
): Promise<Batch<Cell[][]>> {
  const values = await readLimited(selection, "export", (session) =>
    readRows(session, scanOf(selection, slice), columns, windowOf(slice, order)),
  );
  const bytes = CELL_BYTES * values.length * columns.length + textLength(values);
  return { content: printRows(selection, columns, values), rows: values.length, bytes };
}

/** The zone's offset, if it is the same on every day from one stored second to another. */
function fixedOffset(clock: Clock, first: number, last: number): FixedOffset | undefined {
  const shift = wallOf(clock, last) - last;
  for (let time = first; time < last; time += DAY_SECONDS) if (wallOf(clock, time) - time !== shift) return undefined;
  return { shiftSeconds: shift, suffix: String(printValue({ type: "timestamp" }, clock, sqlTime(last))).slice(19) };
}

/** Only the time column is known to lie within a slice's bounds. */
function zoneOf(
  { snapshot: { layout } }: Selection,
  { ranges }: Slice,
  fields: readonly Field[],
): FixedOffset | undefined {
  const times = fields.filter(({ type }) => type === "timestamp");
  if (times.length === 0 || layout.clock.zone === "UTC") return { shiftSeconds: 0, suffix: "Z" };
  if (times.some(({ name }) => name !== layout.time)) return undefined;
  const [first, last] = [wholeSeconds(ranges[0]!.from[0]!), wholeSeconds(ranges.at(-1)!.to[0]!)];
  if (!isWallTime(times[0])) return fixedOffset(layout.clock, first, last);
  // A wall time is within a day of its instant, and is printed as it is stored.
  const zone = fixedOffset(layout.clock, first - DAY_SECONDS, last + DAY_SECONDS);
  return zone && { ...zone, shiftSeconds: 0 };
}

export async function readText(
  selection: Selection,
  slice: Slice,
  order: Order,
  { fields, format }: { fields: readonly Field[]; format: LineFormat },
): Promise<Batch<Uint8Array>> {
  const zone = canWriteLines(fields) && zoneOf(selection, slice, fields);
  const lines =
    zone &&
    (await readLimited(selection, "export", (session) =>
      readLines(session, scanOf(selection, slice), { fields, format, zone }, windowOf(slice, order)),
    ));
  if (lines) return { content: lines.bytes, rows: lines.rows, bytes: lines.bytes.length };
  const cells = await readCells(selection, slice, order, fields);
  return { ...cells, content: writeLines(format, cells.content) };
}
