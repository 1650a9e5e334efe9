import { getOrCreate } from "@/lib/core/get-or-create";
import { isNewest, readSnapshot, type Snapshot, type Store } from "@/lib/store";
import type { Selection } from "../selection";

/** The newest snapshots read since the store last changed. Asking DuckDB twice would add a quarter to each page. */
const cachedSnapshots = new WeakMap<Store, { generation: number; byName: Map<string, Snapshot> }>();

/** A snapshot that was the newest so recently is probably still the newest. */
const RECENT_MS = 5000;
const recent = new WeakMap<Store, Map<string, { snapshot: Snapshot; atMs: number }>>();

function remember(store: Store, snapshot: Snapshot): void {
  getOrCreate(recent, store, () => new Map()).set(snapshot.name, { snapshot, atMs: Date.now() });
}

function known(store: Store): Map<string, Snapshot> | undefined {
  const generation = store.writeGeneration;
  if (generation === undefined) return undefined;
  if (cachedSnapshots.get(store)?.generation !== generation)
    cachedSnapshots.set(store, { generation, byName: new Map() });
  return cachedSnapshots.get(store)!.byName;
}

export async function currentSnapshot(
  store: Store,
  name: string,
  at: number | undefined,
  signal: AbortSignal,
): Promise<Snapshot | undefined> {
  // If a write begins meanwhile, this map is never looked at again.
  const byName = known(store);
  const newest = byName?.get(name);
  if (newest && (at === undefined || at === newest.publishNo)) return newest;
  const snapshot = await readSnapshot(store, name, { at, signal });
  if (snapshot && snapshot.publishNo === snapshot.state.publishNo) {
    byName?.set(name, snapshot);
    remember(store, snapshot);
  }
  return snapshot;
}

/**
 * Does `work` on the snapshot that was lately the newest, and asks only afterwards whether it still is, which saves
 * a query. Undefined if there is none, if it is outdated, or if `work` fails.
 */
export async function onRecentSnapshot<T>(
  store: Store,
  { dataset, at }: { dataset: string; at?: number },
  signal: AbortSignal,
  work: (snapshot: Snapshot) => Promise<T>,
): Promise<T | undefined> {
  const { snapshot, atMs = 0 } = recent.get(store)?.get(dataset) ?? {};
  const isLikely = snapshot && Date.now() - atMs < RECENT_MS && (at ?? snapshot.publishNo) === snapshot.publishNo;
  // Where the store is known to be unchanged, `currentSnapshot` takes no query either.
  if (!isLikely || known(store)) return undefined;
  const answer = await work(snapshot).catch(() => undefined);
  if (answer === undefined || !(await isNewest(snapshot, signal))) return undefined;
  remember(store, snapshot);
  return answer;
}

/** Whether the rows are still those of the snapshot. Undo, lookups, retention and a change of type alter them. */
export async function isUnchanged({ store, signal, snapshot }: Selection, error?: unknown): Promise<boolean> {
  return known(store)?.get(snapshot.name) === snapshot || snapshot.holds(signal, error);
}
