import { sql } from "kysely";
import { type BucketCounts, orderClock, UNTIMED_BUCKET, UNTIMED_MONTH } from "@/lib/core/dataset/layout";
import { unknownColumn } from "@/lib/core/query/errors";
import { bucketRange, type KeyRange, within } from "@/lib/core/query/key-range";
import { wholeSeconds } from "@/lib/core/query/period";
import { hourOf } from "@/lib/core/values/clock";
import { byMonth, sumBuckets, totalOf } from "../buckets";
import type { Sql } from "../dialects/dialect";
import { anyOf, filterSql, slotSql } from "../query/conditions";
import type { LiveRows, RowSource, Scan, Segment, ShardCounts } from "../query/row-source";
import { readRows } from "../query/scan";
import type { Store } from "../store";
import { inRange, inTail, isSettled, type TableCounts, upTo, type Watermark } from "./counts";
import { findColumn } from "./describe";
import { bucketOfKey, idBucket } from "./id-buckets";
import type { Shape } from "./shape";
import { ID_FIELD, orderOf, type TableSql, TIME } from "./table-sql";
import { lengthBound } from "./values";

/** The rows of one table up to a watermark. */
export interface TableView {
  table: TableSql;
  counts: TableCounts;
  watermark: Watermark;
  /** The buckets of those rows, by month. */
  months: Map<string, BucketCounts>;
  /** These change whenever the settled rows, or the tail, are known to have changed or may have. */
  settledVersion: number;
  tailVersion: number;
}

export function viewOf(view: Omit<TableView, "months">, buckets: BucketCounts): TableView {
  return { ...view, months: byMonth(view.table.shape.layout, buckets) };
}

/** The first and last bucket that a scan reaches. */
export function hoursOf({ snapshot: { layout, shards }, month, ranges }: Scan): [number, number] {
  const { buckets } = shards.find((shard) => shard.month === month)!;
  const [first, last] = [buckets[0]![0], buckets.at(-1)![0]];
  if (month === UNTIMED_MONTH) return [first, last];
  const { from, to } = within(bucketRange(layout, first, last), { from: ranges[0]?.from, to: ranges.at(-1)?.to });
  if (layout.time === null) return [bucketOfKey(from), bucketOfKey(to) - 1];
  return [hourOf(orderClock(layout), wholeSeconds(from[0]!)), hourOf(orderClock(layout), wholeSeconds(to[0]! - 1n))];
}

/** The tables that were counted to have rows in a scan's hours. */
export function viewsIn(views: TableView[], scan: Scan): TableView[] {
  const [first, last] = hoursOf(scan);
  return views.filter(({ months }) => months.get(scan.month)?.some(([hour]) => hour >= first && hour <= last));
}

function conditionsOf(store: Store, { table, watermark, months }: TableView, scan: Scan): Sql[] {
  const { layout } = table.shape;
  const buckets = months.get(scan.month)!;
  // A table may hold other months too, so a range that is open at an end stops at the table's rows of this one.
  const held = bucketRange(layout, buckets[0]![0], buckets.at(-1)![0]);
  const ranges = scan.ranges.map(({ from = held.from, to = held.to }): KeyRange => ({ from, to }));
  const isUntimed = scan.month === UNTIMED_MONTH;
  return [
    ...(scan.filter ? [filterSql(store.dialect, table, scan.filter)] : []),
    isUntimed ? inRange(table, held) : anyOf(ranges.map((range) => inRange(table, range))),
    // A date such as 2026-03-00 lies among real ones.
    ...(!isUntimed && months.has(UNTIMED_MONTH) ? [table.time.isKnown] : []),
    upTo(table, watermark),
  ];
}

/** Whether a view's watermark leaves out rows of the tail alone. */
function coversSettled({ table, counts, watermark, months }: TableView): boolean {
  if (watermark === counts.watermark) return true;
  if (watermark === null) return false;
  if (table.watermark!.isId) return BigInt(watermark) >= BigInt(counts.settledId ?? watermark);
  return [...months.values()].some((buckets) => buckets.at(-1)![0] >= (counts.tailHour ?? -Infinity));
}

function shardsOf(views: TableView[]): ShardCounts[] {
  const months = new Map<string, BucketCounts[]>();
  for (const [month, buckets] of views.flatMap((view) => [...view.months]))
    if (!months.get(month)?.push(buckets)) months.set(month, [buckets]);
  return [...months]
    .map(([month, lists]) => {
      const buckets = lists.length === 1 ? lists[0]! : sumBuckets(lists);
      return { month, buckets, rows: totalOf(buckets) };
    })
    .sort((a, b) => a.buckets[0]![0] - b.buckets[0]![0]);
}

type Identity = Pick<RowSource, "store" | "name" | "publishNo" | "epoch" | "scope" | "version" | "holds">;

/** Some tables, oldest first, as a source of rows. A row belongs to the month of its time, whichever table holds it. */
export function attachedSource(
  identity: Identity,
  shape: Shape,
  views: TableView[],
  live: Omit<LiveRows, "id">,
): RowSource {
  const { store } = identity;
  const { layout } = shape;
  const shards = shardsOf(views);

  function tablesOf(chosen: TableView[], scan: Scan, more: (view: TableView) => Sql[] = () => []): Sql[] {
    const tables = viewsIn(chosen, scan).map((view) =>
      view.table.rows([...conditionsOf(store, view, scan), ...more(view)]),
    );
    return tables.length > 0 ? tables : [chosen[0]!.table.rows([sql`FALSE`])];
  }

  const narrowed = (scan: Scan, chosen: TableView[], more: (view: TableView) => Sql[]): Scan => ({
    ...scan,
    snapshot: { ...source, tables: (each) => tablesOf(chosen, each, more) },
  });

  const source: RowSource = {
    ...identity,
    layout,
    shards,
    total: shards.reduce((sum, shard) => sum + shard.rows, 0),
    live: { ...live, id: ID_FIELD },
    tables: (scan) => tablesOf(views, scan),
    order: orderOf(shape),
    value(field) {
      if (field !== ID_FIELD && !layout.columns.some(({ name }) => name === field.name))
        throw unknownColumn(field.name, layout.columns);
      return sql.id(field.name);
    },
    slot(seconds, month) {
      if (month === UNTIMED_MONTH) return sql.lit(UNTIMED_BUCKET);
      return layout.time === null ? idBucket(shape) : slotSql(store.dialect, layout, TIME, seconds);
    },
    segments(scan) {
      const [first, last] = hoursOf(scan);
      const reaches = (buckets: BucketCounts): boolean => buckets.some(([hour]) => hour >= first && hour <= last);
      return viewsIn(views, scan).flatMap((view) => {
        const { table, counts, watermark, settledVersion, tailVersion } = view;
        const { name } = table.schema;
        const segment = (kind: string, version: unknown[], condition: Sql): Segment => ({
          scan: narrowed(scan, [view], () => [condition]),
          name: `${scan.month} ${kind} ${name}`,
          version: [name, settledVersion, ...version],
        });
        return [
          ...(counts.settled.length > 0
            ? [segment("settled", coversSettled(view) ? [] : [watermark], isSettled(table, counts))]
            : []),
          ...(reaches(counts.tail)
            ? [{ ...segment("tail", [tailVersion, watermark], inTail(table, counts)), tailRows: totalOf(counts.tail) }]
            : []),
        ];
      });
    },
    async lengthBounds(_session, month) {
      const schemas = views.filter(({ months }) => months.has(month)).map(({ table }) => table.schema);
      const texts = layout.columns.filter(({ type }) => type === "text");
      const boundOf = (name: string): number =>
        Math.max(1, ...schemas.flatMap((schema) => findColumn(schema, name) ?? []).map(lengthBound));
      return new Map(texts.map(({ name }) => [name, boundOf(name)]));
    },
    findByValue(session, { month }, { columns, values, fields }) {
      const whole = { snapshot: source, filter: null, month, ranges: [{}] };
      const scan = narrowed(whole, views, ({ table }) => table.isAmongRows(columns, values));
      return readRows(session, scan, [...columns, ...fields], { descending: false });
    },
  };
  return source;
}
