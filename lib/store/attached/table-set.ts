import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Session } from "../store";
import { basisOf, CountedTable, type SavedTable } from "./counted-table";
import { newestHour, readWatermarks } from "./counts";
import type { SavedCounts } from "./counts-file";
import type { TableSchema } from "./describe";
import { findBucketId } from "./id-buckets";
import { type Shape, shapeOf } from "./shape";
import { tableSqlsOf } from "./table-sql";
import { describeMatching } from "./time-column";

/** A tail that takes a scan is counted in at most this share of the time. */
export const BUDGET = 0.1;

/** Which tables a dataset has. */
export interface TableChoice {
  pattern: string;
  /** Undefined to guess it, and null for none. */
  time: string | null | undefined;
  zone: string;
}

const structureOf = ({ name, columns, indexes }: TableSchema): unknown => [name, columns, indexes];

/** The tables that match a dataset's pattern, with their counts, as last seen. It decides nothing about when to look. */
export class TableSet {
  shape: Shape | undefined;
  /** Oldest first. */
  tables: CountedTable[] = [];
  /** A time in milliseconds, so that the numbers of several processes, and of one after a restart, are in order. */
  publishNo: number;
  epoch: number;
  /** It changes with the tables' structure, and `revision` with any count. */
  scope = "";
  revision = 0;
  describedAtMs = 0;
  probedAtMs = 0;
  private updateTimes = new Map<string, { updateTime: string | null; watermark: unknown }>();

  constructor(
    private readonly choice: TableChoice,
    private readonly restored: SavedCounts | undefined,
    private readonly onChange: () => void,
  ) {
    this.publishNo = restored?.publishNo ?? Date.now();
    this.epoch = restored?.epoch ?? 0;
  }

  get counted(): CountedTable[] {
    return this.tables.filter(({ counts }) => counts);
  }

  /** Finds the tables and columns that have come or gone. */
  async describe(session: Session): Promise<void> {
    const startedAtMs = Date.now();
    const { tables, time } = await describeMatching(session, this.choice.pattern, this.choice.time);
    const known = this.tables.map(({ sql }) => structureOf(sql.schema));
    if (!isDeepStrictEqual([tables.map(structureOf), time], [known, this.shape?.time])) {
      const shape = shapeOf(tables, time, this.choice.zone);
      this.reshape(session, tables, { ...shape, bucketId: await findBucketId(session, tables, shape) });
    }
    for (const [index, { name, updateTime }] of tables.entries()) {
      const [table, before] = [this.tables[index]!, this.updateTimes.get(name)];
      const watermark = table.counts?.watermark;
      // Inserts explain a new update time, and are counted anyway.
      if (before && before.updateTime !== updateTime && before.watermark === watermark) table.isSuspect = true;
      this.updateTimes.set(name, { updateTime, watermark });
    }
    this.describedAtMs = startedAtMs;
  }

  /** Counts the rows that have been inserted. */
  async probe(session: Session): Promise<void> {
    const [startedAtMs, tables] = [Date.now(), this.counted];
    const watermarks = await readWatermarks(
      session,
      tables.map(({ sql }) => sql),
    );
    const tailHours = tables.flatMap(({ counts }) => counts!.tailHour ?? []).sort((a, b) => a - b);
    const newest = tables[0] && newestHour(tables[0].sql, tailHours);
    for (const [index, table] of tables.entries()) {
      const { watermark, tail, tailHour } = table.counts!;
      const { atMs, durationMs } = table.tailCount;
      const isDue = table.sql.watermark
        ? watermarks[index] !== watermark ||
          (table.sql.watermark.isId ? tail.length > 0 : (tailHour ?? 0) >= (newest ?? 0))
        : startedAtMs - atMs >= durationMs / BUDGET;
      if (isDue) await table.countTail(session, watermarks[index]!);
    }
    this.probedAtMs = startedAtMs;
  }

  private reshape(session: Session, schemas: TableSchema[], shape: Shape): void {
    const before = new Map(this.tables.map((table) => [table.saved.name, table]));
    const restored = this.shape ? undefined : new Map(this.restored?.tables.map((table) => [table.name, table]));
    const isFirst = !this.shape && !this.restored;
    if (this.shape) this.epoch++;
    let since: number | undefined;
    this.tables = tableSqlsOf(session.dialect, schemas, shape).map((sql) => {
      const [{ name }, basis] = [sql.schema, basisOf(sql)];
      const table = before.get(name);
      if (table?.saved.basis === basis) return Object.assign(table, { sql });
      const saved = table?.saved ?? restored?.get(name);
      const uncounted = (): SavedTable => {
        return { name, basis, since: saved?.since ?? (isFirst ? 0 : (since ??= this.nextPublishNo())), watermarks: [] };
      };
      return new CountedTable(sql, saved?.basis === basis ? saved : uncounted(), (change) => {
        if (change.hadOtherChanges) this.epoch++;
        const publishNo = change.watermarkMoved ? this.nextPublishNo() : this.publishNo;
        this.changed();
        return publishNo;
      });
    });
    [this.shape, this.scope] = [shape, randomUUID()];
    this.changed();
  }

  private nextPublishNo(): number {
    return (this.publishNo = Math.max(this.publishNo + 1, Date.now()));
  }

  private changed(): void {
    this.revision++;
    this.onChange();
  }
}
