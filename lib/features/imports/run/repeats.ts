import type { Plan } from "@/lib/convert/types";
import { type Layout, monthOfBucket } from "@/lib/core/dataset/layout";
import {
  type ChunkReceipt,
  findLoad,
  findRepeats,
  hiddenLoads,
  type Load,
  type Outcome,
  readCounts,
} from "@/lib/store";
import { repeatsEarlier } from "../errors";
import { followedPartOf } from "../followed";
import { loadsOf } from "../loads";
import type { ImportRun } from "./import-run";
import { type IncomingFile, withSameRecords } from "./same-records";

const SAMPLES = 64;
/** The share of an earlier import's samples that a file must hold to count as the same log, grown since. */
export const MIN_CONTAINED_SHARE = 0.9;

/** The published import that loaded the same records, if this import should be skipped for it. */
export async function findSameBytes(run: IncomingFile): Promise<Load | undefined> {
  const { job, options, definition, writer } = run;
  // The same lines can be appended to a followed file twice.
  if (options.force || options.replaces || job.parentId || followedPartOf(job)?.headLines) return undefined;
  const same = await loadsOf(writer, { fileHash: job.fileHash!, states: ["published"], newestFirst: true });
  // An attached dataset has no layout of its own.
  const layout = writer.state.layout ?? same[0]?.attempt.plan.layout;
  if (!layout) return undefined;
  const namesMatter = [...layout.columns, ...definition.columns].some((column) => column.from === "$file");
  const earlier = (await withSameRecords(run, same)).find((load) => !namesMatter || load.fileName === job.file);
  if (!earlier || layout.key.length === 0 || definition.onDuplicate !== "replace") return earlier;
  // If a later import may have replaced its rows, loading the old file again is how people restore them.
  const later = await loadsOf(writer, {
    publishedAfter: earlier.publishNo!,
    rankAbove: earlier.rank!,
    states: ["published"],
    limit: 1,
  });
  return later.length === 0 ? earlier : undefined;
}

/** A few rows from all over the file, the first among them. */
export function pickSamples(receipts: ChunkReceipt[]): Outcome["samples"] {
  const all = receipts.flatMap((receipt) => receipt.samples);
  const count = Math.min(all.length, SAMPLES);
  return Array.from({ length: count }, (_, index) => all[Math.floor((index * all.length) / count)]!);
}

function commonest(values: number[]): number {
  const times = (value: number): number => values.filter((other) => other === value).length;
  return values.toSorted((a, b) => times(b) - times(a) || b - a)[0]!;
}

/** The columns in which a repeated record agrees with a stored row. */
export function comparedColumns(published: Layout, plan: Plan): string[] {
  return published.columns
    .filter(({ name, from, unfilled }) => from && !unfilled && plan.provided.includes(name))
    .map(({ name }) => name);
}

/** Without a key, nothing else keeps a corrected copy or a log that grew from doubling the rows. */
export async function assertNoRepeat(
  { job, options, definition, writer }: ImportRun,
  plan: Plan,
  samples: Outcome["samples"],
): Promise<void> {
  const { id, name: dataset, layout: published } = writer.state;
  const { layout } = plan;
  if (options.force || definition.allowRepeats || job.parentId || !published || layout.key.length > 0) return;
  const columns = comparedColumns(published, plan);
  if (columns.length === 0 || samples.length === 0) return;

  const earlier = await writer.read(async (session) => {
    const counts = await readCounts(session, id, [
      ...new Set(samples.map(({ bucket }) => monthOfBucket(layout, bucket))),
    ]);
    const hours = new Set([...counts.values()].flat().map(([bucket]) => bucket));
    // New rows mostly fall in hours that hold none yet, and then no query is needed.
    const suspects = samples.filter(({ bucket }) => (layout.time === null ? hours.size > 0 : hours.has(bucket)));
    const hidden = [...(await hiddenLoads(session, id)).map((load) => load.id), options.replaces ?? job.id];
    const search = { dataset, layout, columns };
    const repeats = await findRepeats(session, {
      ...search,
      importId: job.id,
      samples: suspects,
      among: { except: hidden },
    });
    if (repeats.size > samples.length / 2) return findLoad(session, id, commonest([...repeats.values()]));
    const headFrom = repeats.get(samples[0]!.row);
    const shorter = headFrom === undefined ? undefined : await findLoad(session, id, headFrom);
    if (!shorter) return undefined;
    const itsSamples = shorter.outcome!.samples.filter(({ bucket }) =>
      writer.state.shards.months.includes(monthOfBucket(layout, bucket)),
    );
    const contained = await findRepeats(session, {
      ...search,
      importId: shorter.id,
      samples: itsSamples,
      among: { only: job.id },
    });
    return contained.size > 0 && contained.size >= itsSamples.length * MIN_CONTAINED_SHARE ? shorter : undefined;
  });
  if (earlier) throw repeatsEarlier(earlier.id, earlier.fileName);
}
