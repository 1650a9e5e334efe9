import type { Column, Layout } from "@/lib/core/dataset/layout";
import { groupBy } from "@/lib/core/group-by";
import { type Clock, clockFor, HOUR_SECONDS } from "@/lib/core/values/clock";
import type { ValueType } from "@/lib/core/values/types";
import { type ColumnSchema, findColumn, type TableSchema } from "./describe";
import type { TimeColumn } from "./time-column";
import { commonType, isInteger, valueTypeOf } from "./values";

/** A column that orders rows of the same time. Unless it `isAlike` in all tables, its values are compared as shown. */
interface OrderColumn {
  column: Column;
  isAlike: boolean;
}

/** What some tables look like as one dataset. */
export interface Shape {
  layout: Layout;
  time: TimeColumn | null;
  order: OrderColumn[];
  /** The order is that of a primary key, so no two rows of a table tie. */
  hasKey: boolean;
  /** Without a time, the column by which rows are counted, if there is one. */
  bucketId?: string;
}

/** `TIMESTAMP` values are read in UTC, so unlike own shards, these store no time at the zone's offset. */
function clockOf(zone: string): Clock {
  const { offset, hourShift } = clockFor(zone);
  return { zone, offset: 0, hourShift: hourShift || ((offset % HOUR_SECONDS) + HOUR_SECONDS) % HOUR_SECONDS };
}

/** The type of a table's time column, or undefined if it cannot hold a time. */
function timeTypeOf(column: ColumnSchema): ValueType | undefined {
  const type = isInteger(column) ? ({ type: "timestamp" } as const) : valueTypeOf(column);
  return type.type === "date" || type.type === "timestamp" ? type : undefined;
}

/** `tables` are oldest first. The newest gives the columns their order, and those that it lacks follow. */
export function shapeOf(tables: TableSchema[], time: TimeColumn | null, zone: string): Shape {
  const newestFirst = tables.toReversed().flatMap(({ columns }) => columns);
  const versions = groupBy(newestFirst, ({ name }) => name.toLowerCase());
  const described = [...versions].map(([folded, all]) => {
    const { name, comment, dataType, collation } = all[0]!;
    const isTime = folded === time?.name.toLowerCase();
    const types = isTime ? all.flatMap((each) => timeTypeOf(each) ?? []) : all.map(valueTypeOf);
    const column: Column = { ...types.reduce(commonType), name, label: comment || name, guessed: false };
    const isSame = (each: ColumnSchema): boolean => each.dataType === dataType && each.collation === collation;
    return { column, isTime, isAlike: all.length === tables.length && all.every(isSame) };
  });

  const { primaryKey } = tables.at(-1)!;
  const folded = (names: string[]): string => JSON.stringify(names).toLowerCase();
  const hasKey = primaryKey.length > 0 && tables.every((table) => folded(table.primaryKey) === folded(primaryKey));
  const keyed = primaryKey.map((name) => described.find(({ column }) => column.name === name)!);
  const order = [...keyed, ...(hasKey ? [] : described.filter((each) => !keyed.includes(each)))];
  const layout = {
    columns: described.map(({ column }) => column),
    time: described.find(({ isTime }) => isTime)?.column.name ?? null,
    key: [],
    clock: clockOf(zone),
    remembered: {},
  };
  return { layout, time, order: order.filter(({ isTime }) => !isTime), hasKey };
}

/** A table's time column, if it has one. Without it, none of its rows has a time. */
export function timeIn(table: TableSchema, { time }: Shape): ColumnSchema | undefined {
  const column = time ? findColumn(table, time.name) : undefined;
  return column && timeTypeOf(column) && column;
}
