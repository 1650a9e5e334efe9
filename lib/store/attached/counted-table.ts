import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { sumBuckets, totalOf } from "../buckets";
import type { Session } from "../store";
import {
  beyond,
  bucketsOf,
  countHours,
  countTable,
  countTail,
  countWhere,
  settle,
  type TableCounts,
  tableCountsSchema,
  upTo,
  type Watermark,
} from "./counts";
import { type TableView, viewOf } from "./row-source";
import type { TableSql } from "./table-sql";

/** A longer tail is settled, because it is counted every second. */
const MAX_TAIL_ROWS = 20_000;
const MAX_WATERMARKS = 4000;

export const savedTableSchema = z.object({
  name: z.string(),
  /** What the counts depend on besides the rows. */
  basis: z.string(),
  counts: tableCountsSchema.optional(),
  /** The publish number from which the table is part of the dataset. */
  since: z.number(),
  /** Publish numbers, in order, each with the watermark from then on. */
  watermarks: z.array(z.tuple([z.number(), z.string().nullable()])),
});
export type SavedTable = z.output<typeof savedTableSchema>;

export function basisOf({ timeColumn, watermark, shape }: TableSql): string {
  const time = shape.layout.columns.find(({ name }) => name === shape.layout.time);
  return JSON.stringify([
    shape.time,
    shape.bucketId,
    time?.type,
    timeColumn?.dataType,
    shape.layout.clock,
    watermark?.column.name,
  ]);
}

/** Hears that a table's counts are new. It returns the publish number, which is a new one if the watermark moved. */
type OnChange = (change: { watermarkMoved: boolean; hadOtherChanges: boolean }) => number;

/** What is known of one attached table's rows. */
export class CountedTable {
  /** Something suggests that the table has changed, so it is counted ahead of its turn. */
  isSuspect = false;
  /** When its tail was last counted, and how long that took. */
  tailCount = { atMs: 0, durationMs: 0 };
  private readonly versions = { settledVersion: 0, tailVersion: 0 };
  /** The watermark at the last count of the whole table. */
  private recountedWatermark: Watermark | undefined;
  private newest: TableView | undefined;

  constructor(
    public sql: TableSql,
    readonly saved: SavedTable,
    private readonly onChange: OnChange,
  ) {}

  get counts(): TableCounts | undefined {
    return this.saved.counts;
  }

  get confirmedAtMs(): number {
    return this.counts?.confirmedAtMs ?? 0;
  }

  async count(session: Session): Promise<void> {
    this.isSuspect = false;
    const [before, { sql }] = [this.counts, this];
    let counts = await countTable(session, sql, (watermark) => this.keptId(watermark));
    this.recountedWatermark = counts.watermark;
    const durationMs = counts.durationMs;
    // The tail may have been counted further meanwhile.
    const reached = this.counts;
    if (reached && reached.watermark !== before?.watermark)
      counts = await countTail(session, sql, counts, reached.watermark);
    const expected = before && counts.watermark === reached?.watermark ? bucketsOf(reached) : undefined;
    if (!sql.watermark) this.tailCount = { atMs: counts.confirmedAtMs, durationMs };
    // Cells may have changed where counts have not, so no result about the old rows is used again.
    this.versions.settledVersion++;
    this.store(counts, expected !== undefined && !isDeepStrictEqual(expected, bucketsOf(counts)));
  }

  async countTail(session: Session, watermark: Watermark): Promise<void> {
    const [before, atMs] = [this.counts!, Date.now()];
    let counts = await countTail(session, this.sql, before, watermark);
    if (this.counts !== before) return;
    this.tailCount = { atMs, durationMs: Date.now() - atMs };
    if (counts.watermark !== watermark) this.isSuspect = true;
    if (isDeepStrictEqual(counts, before)) return;
    if (this.sql.watermark?.isId && totalOf(counts.tail) > MAX_TAIL_ROWS) {
      counts = settle(this.sql, counts);
      this.versions.settledVersion++;
    }
    this.store(counts, counts.watermark === before.watermark);
  }

  /** After a read has found other rows in these hours than were counted. */
  async countHours(session: Session, hours: [number, number], wasFiltered: boolean): Promise<void> {
    const before = this.counts!;
    const counts = await countHours(session, this.sql, before, hours);
    const hasChanged = !isDeepStrictEqual(counts.settled, before.settled);
    if (hasChanged) this.isSuspect = true;
    if (hasChanged || wasFiltered) this.versions.settledVersion++;
    // If the tail was counted meanwhile, that count is the newer.
    const { settledId, tailHour, confirmedAtMs } = this.counts!;
    const isSameBase = isDeepStrictEqual(
      [settledId, tailHour, confirmedAtMs],
      [before.settledId, before.tailHour, before.confirmedAtMs],
    );
    const current =
      this.counts === before ? counts : isSameBase ? { ...this.counts!, settled: counts.settled } : this.counts!;
    this.store(current, true);
  }

  /** All the counted rows. */
  view(): TableView {
    const counts = this.counts!;
    if (this.newest?.table !== this.sql)
      this.newest = viewOf(
        { table: this.sql, counts, watermark: counts.watermark, ...this.versions },
        bucketsOf(counts),
      );
    return this.newest;
  }

  /** The watermark as of a publish number, or the oldest that is remembered. */
  watermarkAt(publishNo: number): Watermark {
    const { watermarks } = this.saved;
    return (watermarks.findLast(([from]) => from <= publishNo) ?? watermarks[0]!)[1];
  }

  /**
   * While a table keeps growing, a recount leaves its short tail unsettled. Otherwise its settled rows would differ at
   * every recount, and the column cache could never use its copy of them.
   */
  private keptId(watermark: Watermark): string | undefined {
    const settledId = this.counts?.settledId;
    if (!settledId || watermark === null || watermark === this.recountedWatermark) return undefined;
    const tailIds = BigInt(watermark) - BigInt(settledId);
    return tailIds > 0 && tailIds <= MAX_TAIL_ROWS ? settledId : undefined;
  }

  private store(counts: TableCounts, hadOtherChanges: boolean): void {
    const { watermarks } = this.saved;
    const watermarkMoved = watermarks.length > 0 && watermarks.at(-1)![1] !== counts.watermark;
    [this.saved.counts, this.newest] = [counts, undefined];
    this.versions.tailVersion++;
    const publishNo = this.onChange({ watermarkMoved, hadOtherChanges });
    if (watermarkMoved || watermarks.length === 0) watermarks.push([publishNo, counts.watermark]);
    if (watermarks.length > MAX_WATERMARKS) watermarks.shift();
  }
}

/** A view without the rows that were inserted after an earlier watermark. */
export async function earlierView(session: Session, view: TableView, watermark: Watermark): Promise<TableView> {
  const { table, counts } = view;
  const later = await countWhere(session, table, [beyond(table, watermark), upTo(table, view.watermark)]);
  // Without later rows the watermark has fallen, as after TRUNCATE, and the earlier one would let uncounted rows in.
  if (later.length === 0) return view;
  const buckets = sumBuckets([bucketsOf(counts)], [later]).filter(([, rows]) => rows > 0);
  return viewOf({ ...view, watermark }, buckets);
}
