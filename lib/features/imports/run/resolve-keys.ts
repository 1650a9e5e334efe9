import type { Plan } from "@/lib/convert/types";
import { inParallel } from "@/lib/core/in-parallel";
import { clearForMerge, keyBatchesOf, type KeyMerge, mergeBatch, type MergeReceipt, readReceipts } from "@/lib/store";
import type { ImportRun } from "./import-run";

/** Decides which row wins each key, in the batches that have no receipt yet, and returns all their receipts. */
export async function resolveKeys(
  run: ImportRun,
  { layout, provided }: Plan,
  rank: number | undefined,
): Promise<MergeReceipt[]> {
  const { job, options, definition, writer, meter } = run;
  if (layout.key.length === 0) return [];
  meter.enter("comparing");
  await clearForMerge(writer, job.id, options.replaces);
  const merge: KeyMerge = {
    importId: job.id,
    layout,
    policy: definition.onDuplicate === "skip" ? "skip" : "replace",
    inherited: layout.columns.map((column) => column.name).filter((name) => !provided.includes(name)),
    hasExistingRows: writer.state.layout !== null,
    replaces: options.replaces,
    rank,
  };
  const { merges: marks } = await writer.read((session) => readReceipts(session, job.id));
  const batches = await keyBatchesOf(writer, job.id);
  const { parallelWrites } = writer.store.capabilities;
  // A batch may lock the first entry of the next, so those that run at the same time are taken from far apart.
  const stride = Math.ceil(batches.length / parallelWrites);
  const spread = [...batches.entries()].sort(([a], [b]) => (a % stride) - (b % stride));
  await inParallel(spread, parallelWrites, async ([index, inBatch]) => {
    if (marks.has(index)) return;
    marks.set(index, await mergeBatch(writer, merge, index, inBatch));
    run.advanced();
  });
  return [...marks.values()];
}
