import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { importJob } from "@/lib/features/imports/jobs";
import { isFileArriving } from "@/lib/features/imports/spool/spool";
import type { Services } from "@/lib/runtime/services";
import type { Pacing } from "@/lib/store";

/** While imports follow each other without a break, the cache copies one batch of rows in this time. */
const MAX_PAUSE_MS = 20_000;
const PAUSED_POLL_MS = 500;
const WRITING_POLL_MS = 50;

/** Keeps the building of the column cache out of the way of imports. */
export function givingWay({ catalog, folder }: Services<"catalog" | "folder">, signal: AbortSignal): Pacing {
  // Writing is what takes memory, so months that are fetched together take turns at it.
  const oneAtATime = pLimit(1);

  async function isImporting(): Promise<boolean> {
    const where = { state: "running", kind: importJob.kind };
    return isFileArriving(folder) || (await catalog.job.findFirst({ where, select: { id: true } })) !== null;
  }

  async function pause(): Promise<void> {
    const deadline = Date.now() + MAX_PAUSE_MS;
    while (Date.now() < deadline && (await isImporting())) await sleep(PAUSED_POLL_MS, undefined, { signal });
  }

  /** Only the first try is stopped, or a steady stream of files would never let a month be written. */
  async function stoppingOnce<T>(write: (signal: AbortSignal) => Promise<T>): Promise<T> {
    await pause();
    const stop = new AbortController();
    const watch = setInterval(() => isFileArriving(folder) && stop.abort(), WRITING_POLL_MS);
    try {
      return await write(AbortSignal.any([signal, stop.signal]));
    } catch (error) {
      if (signal.aborted || !stop.signal.aborted) throw error;
    } finally {
      clearInterval(watch);
    }
    await pause();
    return write(signal);
  }

  return { pause, inTurn: (write) => oneAtATime(() => stoppingOnce(write)) };
}
