import type { BucketCounts } from "@/lib/core/dataset/layout";
import { countBySlot, type Scan, type Segment, sumBuckets } from "@/lib/store";
import type { Selection } from "../selection";
import { cached, fromEachShard, keepCached, peekCached, readLimited } from "./reads";
import { cachedSourceOf, onCopies } from "./via-cache";

/**
 * Counts each of some shards' scans by intervals of `seconds`. Results are kept by segment, so that a change costs
 * only its own. All the segments that the column cache holds are counted in one statement, and the others meanwhile.
 */
export async function countSlots(selection: Selection, scans: Scan[], seconds: number): Promise<BucketCounts[]> {
  const keyOf = ({ scan, version }: Segment) => ["slots", seconds, scan.month, version, scan.ranges, scan.filter];
  const count = (chosen: Selection, counted: Scan[]): Promise<BucketCounts[]> =>
    readLimited(chosen, "count", (session) => countBySlot(session, counted, seconds));
  const found = new Map<Segment, BucketCounts>();

  function countInStore(segments: Segment[]): Promise<unknown> {
    return fromEachShard(segments, async (segment) => {
      const work = async (shared: Selection): Promise<BucketCounts> => (await count(shared, [segment.scan]))[0]!;
      found.set(segment, await cached(selection, keyOf(segment), work, ({ length }) => length));
      return [];
    });
  }

  async function countInCache(copies: Map<Segment, Scan>): Promise<unknown> {
    const segments = [...copies.keys()];
    const counts = segments.length > 0 && (await onCopies(selection, [...copies.values()], count));
    if (!counts) return countInStore(segments);
    for (const [index, segment] of segments.entries()) {
      found.set(segment, counts[index]!);
      keepCached(selection, keyOf(segment), counts[index]!, counts[index]!.length);
    }
  }

  const shards = scans.map((scan) => scan.snapshot.segments(scan));
  const copies = new Map<Segment, Scan>();
  for (const segment of shards.flat()) {
    if (peekCached(selection, keyOf(segment))) continue;
    const snapshot = await cachedSourceOf(selection, { scans: [segment.scan], segment });
    if (snapshot) copies.set(segment, { ...segment.scan, snapshot });
  }
  await Promise.all([countInCache(copies), countInStore(shards.flat().filter((segment) => !copies.has(segment)))]);
  return shards.map((segments) => {
    const counts = segments.map((segment) => found.get(segment)!);
    return counts.length === 1 ? counts[0]! : sumBuckets(counts);
  });
}
