import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { isMillraceError } from "@/lib/core/errors";
import { SingleFlight } from "@/lib/core/single-flight";
import type { Session, Store } from "../store";
import type { CountedTable } from "./counted-table";
import { BUDGET, type TableSet } from "./table-set";

/** Inserts are looked for at most this often. */
const PROBE_MS = 1000;
/** In the background, tables and columns are listed this often, and each table is counted this often. */
const [DESCRIBE_MS, RECOUNT_MS] = [10_000, 30_000];
/** The background work ends this long after the last request. */
const IDLE_MS = 10_000;
const COUNTS_AT_ONCE = 2;

export interface RecountOptions {
  connect(): Promise<Store>;
  /** Whether this process will be asked again. Otherwise it trusts no earlier count, and starts nothing in the background. */
  isLongRunning(): boolean;
  onError(error: unknown): void;
}

export const hasCode = (error: unknown, code: string): boolean => isMillraceError(error) && error.code === code;

/** Brings what is known of some tables up to date: when a request asks for it, and in the background while requests keep coming. */
export class Recounter {
  /** Nothing that was seen before this is used. */
  distrustedUntilMs = 0;
  lastReadAtMs = 0;
  private readonly flights = new SingleFlight();
  private readonly counting = pLimit(COUNTS_AT_ONCE);
  private readonly closing = new AbortController();
  private background: Promise<void> | undefined;

  constructor(
    private readonly set: TableSet,
    private readonly options: RecountOptions,
  ) {}

  /** Lists the tables and columns, unless that was done at or after `sinceMs`. */
  describe(sinceMs: number, signal: AbortSignal): Promise<void> {
    const isDue = (): boolean => this.set.describedAtMs < sinceMs;
    return this.runIf(isDue, "describe", signal, (session) => this.set.describe(session));
  }

  /** Counts a table, unless that was done at or after `sinceMs`. */
  count(table: CountedTable, sinceMs: number, signal: AbortSignal): Promise<void> {
    const isDue = (): boolean => table.confirmedAtMs < sinceMs;
    return this.counting(() =>
      this.runIf(isDue, `count ${table.saved.name}`, signal, (session) => table.count(session)),
    );
  }

  /** Counts the inserts, unless that was done just before a request that began at `nowMs`. */
  probe(nowMs: number, signal: AbortSignal): Promise<void> {
    const isDue = (): boolean => this.set.probedAtMs < nowMs - PROBE_MS;
    return this.runIf(isDue, "probe", signal, (session) => this.set.probe(session));
  }

  /** Starts the background work, or keeps it going. */
  noticeRead(): void {
    this.lastReadAtMs = Date.now();
    if (this.options.isLongRunning())
      this.background ??= this.keepCounting().finally(() => (this.background = undefined));
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.background;
  }

  /** Callers share a run. One that is already under way may have begun too early, so a second may follow. */
  private async runIf(
    isDue: () => boolean,
    key: string,
    signal: AbortSignal,
    work: (session: Session) => Promise<void>,
  ): Promise<void> {
    for (let runs = 0; runs < 2 && isDue(); runs++)
      await this.flights.run(key, signal, async (shared) => (await this.options.connect()).read(shared, work));
  }

  /** One step at a time, with rests that keep it within the budget. A table's first count does not wait for that. */
  private async keepCounting(): Promise<void> {
    const [{ set }, { signal }] = [this, this.closing];
    const rest = (ms: number): Promise<void> => sleep(ms, undefined, { signal, ref: false });
    try {
      while (Date.now() - this.lastReadAtMs < IDLE_MS) {
        const startedAtMs = Date.now();
        await this.describe(startedAtMs - DESCRIBE_MS, signal);
        const dueBeforeMs = Math.max(startedAtMs - RECOUNT_MS, this.distrustedUntilMs);
        const [table] = set.tables
          .filter(({ isSuspect, confirmedAtMs }) => isSuspect || confirmedAtMs < dueBeforeMs)
          .reverse()
          .sort((a, b) => a.confirmedAtMs - b.confirmedAtMs);
        const isFirst = table !== undefined && !table.counts;
        if (table) await this.count(table, startedAtMs, signal);
        const restMs = (Date.now() - startedAtMs) * (1 / BUDGET - 1);
        if (!isFirst) await rest(table ? restMs : Math.max(restMs, PROBE_MS));
      }
    } catch (error) {
      if (hasCode(error, "TABLE_CHANGED") || hasCode(error, "TABLE_NOT_FOUND")) set.describedAtMs = 0;
      // The next request meets any other expected fault itself, and reports it.
      if (!signal.aborted && !isMillraceError(error)) this.options.onError(error);
    }
  }
}
