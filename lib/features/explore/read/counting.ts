import type { Layout } from "@/lib/core/dataset/layout";
import { bucketRange, compareKeys, isEmpty, type KeyRange, within } from "@/lib/core/query/key-range";
import { HOUR_SECONDS } from "@/lib/core/values/clock";
import { countRows, type Scan, type ShardCounts } from "@/lib/store";
import type { Selection } from "../selection";
import { countSlots } from "./count-slots";
import { isSplit, splitPart } from "./page-bounds";
import { type Part, partitionPoint, RowCounts } from "./plan";
import { cached, identityOf, peekCached } from "./reads";

const partsIn = (counts: RowCounts): number => counts.parts.length;

/** The exact counts of a selection. The total, the pages and the histogram all come from them. */
export function countsOf(selection: Selection): Promise<RowCounts> {
  return cached(selection, ["counts", identityOf(selection)], count, partsIn);
}

/** The same, if it takes no scan. */
export async function readyCountsOf(selection: Selection): Promise<RowCounts | undefined> {
  return selection.filter ? peekCached<RowCounts>(selection, ["counts", identityOf(selection)]) : countsOf(selection);
}

const shardParts = new WeakMap<ShardCounts, Part[]>();

/** One part for each of a shard's buckets. Working out their ranges is slow enough to be done once for all filters. */
function partsOf(layout: Layout, shard: ShardCounts): Part[] {
  const { month, buckets } = shard;
  const parts =
    shardParts.get(shard) ??
    buckets.map(([bucket, rows]) => ({ month, bucket, rows, weight: rows, ...bucketRange(layout, bucket) }));
  shardParts.set(shard, parts);
  return parts;
}

async function count(selection: Selection): Promise<RowCounts> {
  const { snapshot, bounds, filter } = selection;
  if (filter) return new RowCounts(await matchingParts(selection));
  if (bounds.from || bounds.to)
    return new RowCounts(await clip(selection, (await countsOf({ ...selection, bounds: {} })).parts));
  return new RowCounts(snapshot.shards.flatMap((shard) => partsOf(snapshot.layout, shard)));
}

/** Keeps what lies within the bounds. Only a part that a bound cuts through is counted again. */
async function clip(selection: Selection, parts: readonly Part[]): Promise<Part[]> {
  const { from, to } = selection.bounds;
  const first = from ? partitionPoint(parts.length, (index) => compareKeys(parts[index]!.to, from) <= 0) : 0;
  const end = to ? partitionPoint(parts.length, (index) => compareKeys(parts[index]!.from, to) < 0) : parts.length;

  async function edge(part: Part): Promise<Part[]> {
    const range = within(part, selection.bounds);
    if (range.from === part.from && range.to === part.to) return [part];
    if (isSplit(selection, part)) return clip(selection, await splitPart(selection, part));
    const scan = { ...selection, month: part.month, ranges: [range] };
    const rows = await selection.store.read(selection.signal, (session) => countRows(session, scan));
    return rows > 0 ? [{ ...part, ...range, rows, weight: rows }] : [];
  }

  if (end - first <= 1) return end > first ? edge(parts[first]!) : [];
  const [head, tail] = await Promise.all([edge(parts[first]!), edge(parts[end - 1]!)]);
  return head.concat(parts.slice(first + 1, end - 1), tail);
}

export type ShardScan = Scan & { shard: ShardCounts };

/** One scan for each shard that the bounds reach. A bound beyond a shard's rows is left out: MySQL checks it on each. */
export function scansOf({ snapshot, bounds, filter }: Selection): ShardScan[] {
  return snapshot.shards.flatMap((shard) => {
    const held = bucketRange(snapshot.layout, shard.buckets[0]![0], shard.buckets.at(-1)![0]);
    const { from, to } = within(held, bounds);
    const range: Partial<KeyRange> = {
      from: from === held.from ? undefined : from,
      to: to === held.to ? undefined : to,
    };
    return isEmpty({ from, to }) ? [] : { snapshot, filter, shard, month: shard.month, ranges: [range] };
  });
}

async function matchingParts(selection: Selection): Promise<Part[]> {
  const { layout } = selection.snapshot;
  const scans = scansOf(selection);
  const counts = await countSlots(selection, scans, HOUR_SECONDS);
  return scans.flatMap(({ shard, month, ranges }, index) => {
    const all = partsOf(layout, shard);
    let at = 0;
    return counts[index]!.map(([bucket, rows]) => {
      while (at < all.length && all[at]!.bucket < bucket) at++;
      // A live table may have gained rows in an hour that was counted as empty.
      const whole = all[at]?.bucket === bucket ? all[at]! : { weight: rows, ...bucketRange(layout, bucket) };
      const { from, to } = within(whole, ranges[0]!);
      return { month, bucket, rows, weight: whole.weight, from, to };
    });
  });
}
