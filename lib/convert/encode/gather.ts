import { type BucketCounts, type Layout, monthOfBucket, orderClock, rowBucket } from "@/lib/core/dataset/layout";
import { MAX_SHARDS } from "@/lib/core/limits";
import { hourOf } from "@/lib/core/values/clock";
import { tooManyMonths } from "../errors";
import type { ShardLines } from "../types";
import { arrangeLines } from "./arrange-lines";
import type { Batch } from "./batch";
import { sortBy } from "./radix-sort";

/** The batch's rows that are still in, in file order. */
export function keptRows(batch: Batch): Uint32Array {
  const kept = new Uint32Array(batch.count);
  let count = 0;
  for (let index = 0; index < batch.count; index++) if (batch.dropped[index] === 0) kept[count++] = index;
  return kept.subarray(0, count);
}

export function sortByTime({ seconds, micros, count }: Batch, rows: Uint32Array): Uint32Array {
  let sorted = true;
  let earliest = Infinity;
  for (let i = 0; i < count; i++) {
    const second = seconds[i]!;
    if (second < earliest) earliest = second;
    if (i > 0 && (second < seconds[i - 1]! || (second === seconds[i - 1] && micros[i]! < micros[i - 1]!)))
      sorted = false;
  }
  if (sorted) return rows;
  const [low, high] = [new Uint32Array(count), new Uint32Array(count)];
  for (let i = 0; i < count; i++) {
    low[i] = seconds[i]! - earliest;
    high[i] = (seconds[i]! - earliest) / 2 ** 32;
  }
  return sortBy(sortBy(sortBy(rows.slice(), micros), low), high);
}

/** The bucket of each of the batch's rows. */
export function bucketsOf(batch: Batch, layout: Layout, importId: number): Float64Array {
  const buckets = new Float64Array(batch.count);
  const clock = orderClock(layout);
  if (layout.time === null) for (let i = 0; i < batch.count; i++) buckets[i] = rowBucket(importId, batch.rows[i]!);
  else for (let i = 0; i < batch.count; i++) buckets[i] = hourOf(clock, batch.seconds[i]!);
  return buckets;
}

export function countBuckets(order: Uint32Array, buckets: Float64Array): BucketCounts {
  const counts: BucketCounts = [];
  for (let from = 0, to = 0; from < order.length; from = to) {
    const bucket = buckets[order[from]!]!;
    while (to < order.length && buckets[order[to]!] === bucket) to++;
    counts.push([bucket, to - from]);
  }
  return counts;
}

function longestLineOf(batch: Batch): number {
  let longest = 0;
  for (let i = 0; i < batch.count; i++) longest = Math.max(longest, batch.lineEnd(i) - batch.lineStart(i));
  return longest;
}

/** `order` is sorted by time, so each month is one run of it. */
export function gatherShards(batch: Batch, layout: Layout, order: Uint32Array, buckets: Float64Array): ShardLines[] {
  const monthAt = (position: number): string => monthOfBucket(layout, buckets[order[position]!]!);
  const { bytes, placeOf } = arrangeLines(batch, order);
  const placeAt = (position: number): number => (position < order.length ? placeOf(order[position]!) : bytes.length);
  const longestLine = longestLineOf(batch);
  const shards: ShardLines[] = [];
  for (let from = 0, to = 0; from < order.length; from = to) {
    const month = monthAt(from);
    for (let beyond = order.length; to < beyond;) {
      const middle = (to + beyond) >>> 1;
      if (monthAt(middle) === month) to = middle + 1;
      else beyond = middle;
    }
    if (shards.length === MAX_SHARDS) throw tooManyMonths(layout.time!);
    shards.push({ month, rows: to - from, bytes: bytes.subarray(placeAt(from), placeAt(to)), longestLine });
  }
  return shards;
}
