import { setTimeout as sleep } from "node:timers/promises";
import { isMillraceError } from "@/lib/core/errors";
import { cacheBuilderOf, type CacheServices, columnCacheOf } from "@/lib/features/datasets/column-cache";
import { listDatasets } from "@/lib/features/datasets/datasets";
import type { Services } from "@/lib/runtime/services";
import { givingWay } from "./cache-pacing";

type Used = CacheServices & Services<"catalog" | "coordination" | "folder">;

const POLL_MS = 1000;
/** Without any change, a round still notices pieces that were deleted or damaged, and removes outdated ones. */
const ROUND_MS = 20_000;
/** The share of one connection's time that checks of attached tables may take. A table's first is exempt, as its first count is. */
const CHECK_BUDGET = 0.25;
/** Unused budget is kept this long. Recounts come in rounds, and each table is read from MySQL until its check. */
const BUDGET_WINDOW_MS = 30_000;
const CHECK_POLL_MS = 200;

/** One round for all own datasets. False if another process is at it. */
export async function buildCache(services: Used, signal: AbortSignal): Promise<boolean> {
  const lease = await services.coordination.tryLock("column-cache");
  if (!lease) return false;
  try {
    const datasets = (await listDatasets(services.catalog)).map(({ name, definition }) => ({
      name,
      isAttached: definition.table !== undefined,
    }));
    await cacheBuilderOf(services).build({ signal, datasets, pacing: givingWay(services, signal) });
    return true;
  } finally {
    await lease.release();
  }
}

/** Builds the column cache in the background, for as long as this process takes jobs. */
export async function keepCacheCurrent(services: Used): Promise<void> {
  const [cache, builder] = [columnCacheOf(services), cacheBuilderOf(services)];
  const stop = new AbortController();
  const { signal } = stop;

  /** `step` returns how long to rest. An expected fault, such as an outage, is reported by whoever else meets it. */
  async function repeat(step: () => Promise<number>): Promise<void> {
    for (let restMs = POLL_MS; await sleep(restMs, true, { signal, ref: false }).catch(() => false);) {
      restMs = await step().catch((err: unknown) => {
        if (!signal.aborted && !isMillraceError(err)) services.log.warn({ err }, "could not build the column cache");
        return ROUND_MS;
      });
    }
  }

  let built = { versions: "", atMs: 0 };
  const building = repeat(async () => {
    const versions = await builder.readVersions(signal);
    const isDue = versions !== built.versions || Date.now() - built.atMs > ROUND_MS;
    if (isDue && (await buildCache(services, signal))) built = { versions, atMs: Date.now() };
    return POLL_MS;
  });

  let paidUpToMs = 0;
  const checking = repeat(async () => {
    const sources = await cache.wantedTables(signal);
    let pollMs = sources.length > 0 ? CHECK_POLL_MS : POLL_MS;
    for (const source of sources) {
      const startedAtMs = Date.now();
      const check = await builder.checkAttached(source, signal);
      if (check) pollMs = 0;
      if (check === "repeated")
        paidUpToMs = Math.max(paidUpToMs, startedAtMs - BUDGET_WINDOW_MS) + (Date.now() - startedAtMs) / CHECK_BUDGET;
    }
    return Math.max(paidUpToMs - Date.now(), pollMs);
  });
  services.onClose(() => (stop.abort(), Promise.all([building, checking])));
}
