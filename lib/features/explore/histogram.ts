import { z } from "zod";
import { type BucketCounts, orderClock, timeColumn, UNTIMED_MONTH } from "@/lib/core/dataset/layout";
import type { Field } from "@/lib/core/query/fields";
import { bucketRange, within } from "@/lib/core/query/key-range";
import { SECOND, wholeSeconds } from "@/lib/core/query/period";
import { type Histogram, histogramSchema } from "@/lib/core/query/replies";
import { requireField } from "@/lib/core/query/summary-request";
import { HOUR_SECONDS, hourOf, sqlTime, wallOf } from "@/lib/core/values/clock";
import { defineUseCase } from "@/lib/runtime/use-case";
import { countSlots } from "./read/count-slots";
import { countsOf, scansOf } from "./read/counting";
import { partitionPoint } from "./read/plan";
import { cached, identityOf, sizeAsJson } from "./read/reads";
import { type Selection, selectionSchema, withSelection, withTime } from "./selection";
import { spellRange } from "./spell-range";
import { splitBy } from "./split";
import { barEdges, chooseStep, stepSeconds } from "./steps";

/** Bars shorter than an hour need a scan, which is worth it for a few rows or a few hours. */
const [MAX_SCANNED_ROWS, FEW_HOURS] = [2_000_000, 6];
const NO_BARS: Histogram = { total: 0, step: { unit: "hour", count: 1 }, bars: [] };

async function slotsOf(selection: Selection, seconds: number): Promise<BucketCounts> {
  if (seconds === HOUR_SECONDS) return (await countsOf(selection)).parts.map(({ bucket, rows }) => [bucket, rows]);
  return (await countSlots(selection, scansOf(selection), seconds)).flat();
}

async function histogramOf(all: Selection, by: Field | undefined): Promise<Histogram> {
  const selection = withTime(all);
  const { layout } = selection.snapshot;
  const shards = selection.snapshot.shards.filter(({ month }) => month !== UNTIMED_MONTH);
  const { total } = await countsOf(all);
  const { parts } = await countsOf(selection);
  const time = timeColumn(layout);
  if (!time || parts.length === 0) return { ...NO_BARS, total };

  const clock = orderClock(layout);
  const held = bucketRange(layout, shards[0]!.buckets[0]![0], shards.at(-1)!.buckets.at(-1)![0]);
  const range = within(held, selection.bounds);
  const [start, end] = [wholeSeconds(range.from[0]!), wholeSeconds(range.to[0]! - 1n) + 1];
  const [firstHour, lastHour] = [hourOf(clock, start), hourOf(clock, end - 1)];
  const scanned = scansOf(selection)
    .flatMap(({ shard }) => shard.buckets)
    .reduce((sum, [hour, rows]) => (hour >= firstHour && hour <= lastHour ? sum + rows : sum), 0);
  const mayScan = scanned <= MAX_SCANNED_ROWS || end - start <= FEW_HOURS * HOUR_SECONDS;
  const step = chooseStep(end - start, time.type === "date" ? 24 * HOUR_SECONDS : mayScan ? 1 : HOUR_SECONDS);

  const seconds = Math.min(stepSeconds(step), HOUR_SECONDS);
  const edges = barEdges(clock, step, start, end);

  async function heightsOf(counted: Selection): Promise<number[]> {
    const heights = edges.slice(1).map(() => 0);
    for (const [slot, rows] of await slotsOf(counted, seconds)) {
      const begins = slot * seconds - clock.hourShift;
      heights[partitionPoint(heights.length - 1, (index) => edges[index + 1]! <= begins)]! += rows;
    }
    return heights;
  }

  const split = by && (await splitBy(selection, by));
  const [heights, ...stacked] = await Promise.all([selection, ...(split ?? []).map(({ rows }) => rows)].map(heightsOf));
  const bars = edges.slice(0, -1).map((edge, index) => {
    const { from, to } = within(
      { from: [BigInt(edge) * SECOND], to: [BigInt(edges[index + 1]!) * SECOND] },
      selection.bounds,
    );
    return {
      label: sqlTime(wallOf(clock, edge)),
      ...spellRange({ start: from[0]!, end: to[0]! }, clock),
      rows: heights![index]!,
      ...(split && { parts: stacked.map((each) => each[index]!) }),
    };
  });
  return { total, step, bars, ...(split && { values: split.map(({ value }) => value) }) };
}

export const readHistogram = defineUseCase({
  summary: "The exact total of the matching rows, and how they spread over time",
  role: "viewer",
  input: selectionSchema.extend({
    by: z.string().optional().describe("A column whose commonest values split the bars"),
  }),
  output: histogramSchema,
  run: (input, context) =>
    withSelection(
      input,
      context,
      async (selection) => {
        const by = input.by ? requireField(selection.snapshot.layout.columns, input.by) : undefined;
        return cached(
          selection,
          ["histogram", identityOf(selection), by],
          (shared) => histogramOf(shared, by),
          sizeAsJson,
        );
      },
      NO_BARS,
    ),
});
