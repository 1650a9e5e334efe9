import { LRUCache } from "lru-cache";
import type { Layout } from "@/lib/core/dataset/layout";
import { bucketRange, isEmpty, type KeyRange, within } from "@/lib/core/query/key-range";
import type { Outline } from "@/lib/core/query/replies";
import type { RowSource, Scan } from "../query/row-source";
import { type CountedTable, earlierView } from "./counted-table";
import { bucketsOf, findNewestHour, hasTimeIndex, holdingRows } from "./counts";
import { CountsFile, type CountsFileOptions, type KnownCounts } from "./counts-file";
import { hasCode, Recounter, type RecountOptions } from "./recounter";
import { attachedSource, hoursOf, type TableView, viewsIn } from "./row-source";
import { BUDGET, type TableChoice, TableSet } from "./table-set";
import { missingIndexes } from "./table-sql";

/** A request waits for a count rather than use one that is older. */
const MAX_AGE_MS = 55_000;
/** So few rows are counted at once, whichever months a request needs. */
const FEW_ROWS = 500_000;
const MONTH_HOURS = 31 * 24;

export interface AttachedOptions extends TableChoice, CountsFileOptions, RecountOptions {
  name: string;
}

export interface AttachedRead {
  signal: AbortSignal;
  /** A publish number. Rows inserted after it are left out. */
  at?: number;
  /** Describe and count the tables again first. */
  fresh?: boolean;
  /** The rows whose counts the caller needs; by default all. Tables that hold none of them are counted afterwards. */
  needed?: ((layout: Layout) => Partial<KeyRange>) | { newestMonths: number };
}

export type AttachedRows = RowSource & { status: NonNullable<Outline["attached"]> };

/** Serves reads of a dataset's attached tables. Nobody tells Millrace of changes to them, so each read decides what to count first. */
export class AttachedTables {
  private readonly set: TableSet;
  private readonly file: CountsFile;
  private readonly recounter: Recounter;
  private readonly sources = new LRUCache<string, RowSource>({ max: 8 });

  constructor(private readonly options: AttachedOptions) {
    this.file = new CountsFile(options);
    this.set = new TableSet(options, this.file.restored, () => this.file.saveSoon(this.set));
    this.recounter = new Recounter(this.set, options);
    if (!options.isLongRunning()) this.markChanged();
  }

  /** The next read counts everything again. */
  markChanged(): void {
    this.recounter.distrustedUntilMs = Date.now();
  }

  /** What was last counted, without asking the server. */
  lastKnown(): KnownCounts | undefined {
    return this.file.lastKnown(this.set);
  }

  /** The columns, without counting any rows. */
  async readLayout(signal: AbortSignal): Promise<Layout> {
    await this.recounter.describe(Math.max(Date.now() - MAX_AGE_MS, this.recounter.distrustedUntilMs), signal);
    return this.set.shape!.layout;
  }

  async read(request: AttachedRead): Promise<AttachedRows> {
    if (request.fresh) this.markChanged();
    try {
      return await this.readOnce(request);
    } catch (error) {
      if (!hasCode(error, "TABLE_CHANGED")) throw error;
      this.set.describedAtMs = 0;
      return this.readOnce(request);
    }
  }

  async close(): Promise<void> {
    await this.recounter.close();
    this.file.flush(this.set);
  }

  private async readOnce({ signal, at, needed }: AttachedRead): Promise<AttachedRows> {
    const [{ set, recounter }, nowMs] = [this, Date.now()];
    await this.readLayout(signal);
    // With more rows than the budget can count in a minute, a reader who stays is not stopped for them.
    const roundMs = set.tables.reduce((sum, { counts }) => sum + (counts?.durationMs ?? 0), 0) / BUDGET;
    const maxAgeMs = nowMs - recounter.lastReadAtMs > MAX_AGE_MS ? MAX_AGE_MS : Math.max(MAX_AGE_MS, 2 * roundMs);
    const sinceMs = Math.max(nowMs - maxAgeMs, recounter.distrustedUntilMs);
    const outdated = (): CountedTable[] => set.tables.filter(({ confirmedAtMs }) => confirmedAtMs < sinceMs);
    const wanted = await this.holding(outdated(), needed, signal);
    await Promise.all(wanted.reverse().map((table) => recounter.count(table, sinceMs, signal)));
    await recounter.probe(nowMs, signal);

    const source = await this.sourceAt(Math.min(at ?? Infinity, set.publishNo), signal);
    recounter.noticeRead();
    const [left, total] = [outdated().length, set.tables.length];
    const status = {
      confirmedAt: new Date(
        Math.min(Date.now(), ...set.counted.map(({ confirmedAtMs }) => confirmedAtMs)),
      ).toISOString(),
      counting: left > 0 ? { done: total - left, total } : null,
      tables: total,
      missingIndexes: missingIndexes(set.tables.map(({ sql }) => sql)),
    };
    return { ...source, status };
  }

  /** Those of some tables that may hold needed rows. */
  private async holding(
    tables: CountedTable[],
    needed: AttachedRead["needed"],
    signal: AbortSignal,
  ): Promise<CountedTable[]> {
    const indexed = tables.map(({ sql }) => sql).filter(hasTimeIndex);
    const isFew = indexed.reduce((sum, { schema }) => sum + schema.rows, 0) <= FEW_ROWS;
    if (!needed || isFew || !this.options.isLongRunning()) return tables;
    const { layout } = this.set.shape!;
    const server = await this.options.connect();
    const bounds = typeof needed === "function" ? needed(layout) : await this.newest(needed.newestMonths, signal);
    if (!bounds.from && !bounds.to) return tables;
    const found = await server.read(signal, (session) => holdingRows(session, indexed, bounds));
    // A table that has lost its rows in the period must lose its counts there too.
    const wasCountedThere = ({ counts }: CountedTable): boolean =>
      counts !== undefined && bucketsOf(counts).some(([hour]) => !isEmpty(within(bucketRange(layout, hour), bounds)));
    return tables.filter(
      (table) => !indexed.includes(table.sql) || found.includes(table.sql) || wasCountedThere(table),
    );
  }

  /** A period that holds the last months before the newest row. */
  private async newest(months: number, signal: AbortSignal): Promise<Partial<KeyRange>> {
    const indexed = this.set.tables.map(({ sql }) => sql).filter(hasTimeIndex);
    const hour = await (await this.options.connect()).read(signal, (session) => findNewestHour(session, indexed));
    return hour === undefined ? {} : { from: bucketRange(this.set.shape!.layout, hour - months * MONTH_HOURS).from };
  }

  private async sourceAt(publishNo: number, signal: AbortSignal): Promise<RowSource> {
    const { set, options } = this;
    const store = await options.connect();
    const { shape, scope, epoch } = set;
    const version = `${set.revision}:${publishNo}`;
    const known = this.sources.get(version);
    if (known) return known;
    const tables = set.counted.filter(({ saved }) => saved.since <= publishNo);
    const views: TableView[] = await Promise.all(
      tables.map((table) => {
        const [view, watermark] = [table.view(), table.watermarkAt(publishNo)];
        return watermark === view.watermark
          ? view
          : store.read(signal, (session) => earlierView(session, view, watermark));
      }),
    );

    async function recount(scan: Scan, caller: AbortSignal): Promise<void> {
      for (const view of viewsIn(views, scan)) {
        const table = tables[views.indexOf(view)]!;
        await store.read(caller, (session) => table.countHours(session, hoursOf(scan), scan.filter !== null));
      }
    }
    async function holds(_signal: AbortSignal, error?: unknown): Promise<boolean> {
      if (hasCode(error, "TABLE_CHANGED")) set.describedAtMs = 0;
      return !hasCode(error, "TABLE_CHANGED") && !hasCode(error, "ROWS_CHANGED");
    }
    const identity = { store, name: options.name, publishNo, epoch, scope, version, holds };
    const latest = (caller: AbortSignal): Promise<RowSource> => this.sourceAt(set.publishNo, caller);
    const source = attachedSource(identity, shape!, views, { recount, latest });
    this.sources.set(version, source);
    return source;
  }
}
