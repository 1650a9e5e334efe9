import { type ImportResult, noCounts } from "@/lib/core/import-result";
import { getDataset, openDataset } from "@/lib/features/datasets/datasets";
import { CopyStopped } from "@/lib/formats/bytes";
import { isTransient } from "@/lib/runtime/jobs/faults";
import type { JobContext } from "@/lib/runtime/jobs/job";
import { type ChunkReceipt, type Load, readRejects, Writer } from "@/lib/store";
import { alreadyLoaded, tooManyRejects } from "../errors";
import { loadOf, publishedLoad } from "../loads";
import { nothingToReplay } from "../rejects/errors";
import type { ImportOptions, ImportProgress } from "../schemas";
import { giveUpFile, growingFileOf } from "../spool/spool";
import { checkTableOptions } from "../tables/check-options";
import { settleCommits } from "../tables/settle";
import { removableLoad } from "../undo";
import type { Destination } from "./destination";
import { definitionFor, type ImportRun } from "./import-run";
import { loadFile } from "./load-file";
import { findNewPart } from "./new-part";
import { sumOf } from "./outcome";
import { ProgressMeter } from "./progress";
import { exceedsRejectLimit } from "./reject-limit";
import { findSameBytes } from "./repeats";
import { openShards } from "./shard-destination";

export interface ImportEnd {
  state: "done" | "skipped";
  result: ImportResult;
}

async function assertFewRejects({ job, definition, writer }: ImportRun, receipts: ChunkReceipt[]): Promise<void> {
  const [unreadable, read] = [sumOf(receipts, "unreadable"), sumOf(receipts, "read")];
  // A replay consists of rejects, and takes in whichever of them it can.
  if (job.parentId || !exceedsRejectLimit(unreadable, read, definition.read.maxRejects)) return;
  const rejects = await writer.read((session) => readRejects(session, job.id, 0, 1000));
  throw tooManyRejects(unreadable, read, rejects.find(({ cause }) => cause === "unreadable") ?? rejects[0]);
}

async function openDestination(run: ImportRun): Promise<Destination> {
  if (!run.definition.table) return openShards(run);
  return new (await import("../tables/table-destination")).TableDestination(run);
}

async function importFile(whole: ImportRun, earlier: Load | undefined): Promise<ImportEnd> {
  const { job, options, writer } = whole;
  const same = await findSameBytes(whole);
  if (same) {
    const warnings = [alreadyLoaded(same.id, same.fileName)];
    return { state: "skipped", result: { counts: noCounts, skippedLines: 0, warnings, months: [], sameAs: same.id } };
  }
  const swapped = options.replaces ? await removableLoad(writer, options.replaces) : undefined;
  const rank = job.parentId ? (await publishedLoad(writer, job.parentId)).rank! : undefined;

  const { run, continues } = await findNewPart(whole);
  const destination = await openDestination(run);
  try {
    const { plan, receipts } = await loadFile(run, destination, earlier);
    await assertFewRejects(run, receipts);
    const { result } = await destination.commit(plan, receipts, { rank, swapped, continues });
    return { state: "done", result };
  } finally {
    destination.close();
  }
}

async function replayRejects(run: ImportRun, earlier: Load | undefined): Promise<ImportEnd> {
  const { withReplayFile } = await import("../rejects/replay-file");
  const nothing = { counts: noCounts, skippedLines: 0, warnings: [nothingToReplay(run.job.parentId!)], months: [] };
  return (await withReplayFile(run, (replay) => importFile(replay, earlier))) ?? { state: "skipped", result: nothing };
}

/** Runs an import, or resumes it, to its end. It is published once the store says so. */
export async function runImport(context: JobContext<ImportProgress>, options: ImportOptions): Promise<ImportEnd> {
  const { services, job, lockSignal } = context;
  try {
    const { dataset, writer } = await openDataset(context);
    await settleCommits(services, dataset.definition, writer);
    const earlier = await loadOf(writer, job.id);
    if (earlier?.outcome) return { state: "done", result: earlier.outcome.result };
    checkTableOptions(dataset.definition, options);
    const [file, definition] = [await growingFileOf(services, job), definitionFor(dataset, options)];
    const run = { ...context, file, options, definition, writer, meter: new ProgressMeter(context) };
    return await (job.parentId ? replayRejects : importFile)(run, earlier);
  } catch (error) {
    if (isTransient(error)) throw error;
    if (error instanceof CopyStopped) return giveUpFile(services, job);
    // A cancel can race with the commit that publishes, even an earlier worker's. Opening a new writer fences out all
    // earlier ones, so what it reads is final.
    const dataset = await getDataset(services.catalog, job.dataset!);
    const writer = await Writer.open(services.store, dataset, lockSignal);
    await settleCommits(services, dataset.definition, writer);
    const outcome = (await loadOf(writer, job.id))?.outcome;
    if (!outcome) throw error;
    return { state: "done", result: outcome.result };
  }
}
