import { type BucketCounts, type Layout, monthOfBucket } from "@/lib/core/dataset/layout";
import { groupBy } from "@/lib/core/group-by";
import { bucketRange } from "@/lib/core/query/key-range";
import type { Sql } from "./dialects/dialect";
import { rangeSql } from "./query/conditions";

/** Sums counts, each list with its sign. The result is in order and holds no zeros. */
export function sumBuckets(added: BucketCounts[], subtracted: BucketCounts[] = []): BucketCounts {
  const sums = new Map<number, number>();
  for (const counts of added) for (const [bucket, rows] of counts) sums.set(bucket, (sums.get(bucket) ?? 0) + rows);
  for (const counts of subtracted)
    for (const [bucket, rows] of counts) sums.set(bucket, (sums.get(bucket) ?? 0) - rows);
  return [...sums].filter(([, rows]) => rows !== 0).sort(([a], [b]) => a - b);
}

export function totalOf(counts: BucketCounts): number {
  return counts.reduce((total, [, rows]) => total + rows, 0);
}

export function byMonth(layout: Layout, counts: BucketCounts): Map<string, BucketCounts> {
  return groupBy(counts, ([bucket]) => monthOfBucket(layout, bucket));
}

/** Cuts one month's buckets into ranges of about `maxRows` counted rows. A larger bucket stays whole. */
export function* bucketRanges(
  layout: Layout,
  counts: BucketCounts,
  maxRows: number,
): Generator<{ where: Sql; rows: number; lastBucket: number }> {
  let [start, rows] = [0, 0];
  for (const [index, [bucket, count]] of counts.entries()) {
    rows += count;
    if (rows < maxRows && index < counts.length - 1) continue;
    yield { where: rangeSql(layout, bucketRange(layout, counts[start]![0], bucket)), rows, lastBucket: bucket };
    [start, rows] = [index + 1, 0];
  }
}
