import { getOrCreate } from "@/lib/core/get-or-create";
import { columnCacheOf } from "@/lib/features/datasets/column-cache";
import type { Services } from "@/lib/runtime/services";
import { findLoad, readSnapshot, type Store } from "@/lib/store";
import { countsOf } from "./read/counting";
import { isLarge, splitPart } from "./read/page-bounds";

async function warm(store: Store, dataset: string, importId: number, signal: AbortSignal): Promise<void> {
  const snapshot = await readSnapshot(store, dataset, { signal });
  if (!snapshot) return;
  const selection = { store, signal, snapshot, bounds: {}, filter: null };
  const large = (await countsOf(selection)).parts.filter(isLarge);
  if (large.length === 0) return;
  const load = await store.read(signal, (session) => findLoad(session, snapshot.state.id, importId));
  const touched = new Set(
    [...(load?.outcome?.added ?? []), ...(load?.outcome?.removed ?? [])].map(([bucket]) => bucket),
  );
  for (const part of large.reverse()) if (touched.has(part.bucket)) await splitPart(selection, part);
}

const warmers = new WeakMap<Services, { signal: AbortSignal; last: Promise<void> }>();

/**
 * Works out a dataset's counts and the page bounds of the large buckets that an import touched, and adds a small import
 * to the column cache, before anyone asks. It runs in the background, one import after another, and only in a
 * long-running process. What it misses is done on first use.
 */
export function warmPieces(services: Services, dataset: string, importId: number): void {
  if (!services.worker.started) return;
  const warmer = getOrCreate(warmers, services, () => {
    const stop = new AbortController();
    services.onClose(() => (stop.abort(), warmers.get(services)?.last));
    return { signal: stop.signal, last: Promise.resolve() };
  });
  const { signal } = warmer;
  warmer.last = warmer.last
    .then(() => warm(services.store, dataset, importId, signal))
    .then(() => columnCacheOf(services).catchUp(dataset, signal))
    .catch((err: unknown) =>
      signal.aborted ? undefined : services.log.warn({ err, dataset }, "could not prepare pages"),
    );
}
