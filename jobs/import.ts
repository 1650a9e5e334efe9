import { isMillraceError } from "@/lib/core/errors";
import { confirmDataset } from "@/lib/features/datasets/provisional";
import { warmPieces } from "@/lib/features/explore/warm";
import { assertReplaceable } from "@/lib/features/imports/after-import/withdraw";
import { withAnswerTo } from "@/lib/features/imports/answers";
import { withRetentionWarning } from "@/lib/features/imports/expiring-rows";
import { importJob } from "@/lib/features/imports/jobs";
import { adoptSettings, saveOptions } from "@/lib/features/imports/prepare-dataset";
import { ProgressMeter } from "@/lib/features/imports/run/progress";
import { type ImportEnd, runImport } from "@/lib/features/imports/run/run-import";
import type { ImportOptions, ImportProgress } from "@/lib/features/imports/schemas";
import { releaseFile } from "@/lib/features/imports/spool/spool";
import type { Job, JobContext } from "@/lib/runtime/jobs/job";
import type { Services } from "@/lib/runtime/services";
import { deliverImport } from "./after-import";
import { enrichAfterImport } from "./enrich";
import { indexKey } from "./key-index";
import { queuePurge } from "./purge";

/** Runs the import, and again each time it stops at a question that was answered for another file of its upload. */
async function runAnswering(context: JobContext<ImportProgress>, options: ImportOptions): Promise<ImportEnd> {
  try {
    return await runImport(context, options);
  } catch (error) {
    const answered = isMillraceError(error) && withAnswerTo(error.code, options);
    if (!answered) throw error;
    await saveOptions(context.services.catalog, context.job.id, answered);
    return runAnswering(context, answered);
  }
}

export const importHandler = importJob.handle(async (context, options) => {
  const { services, job } = context;
  await adoptSettings(services, job.dataset!, options);
  await assertReplaceable(services, job, options);
  let progress = importJob.view(job).progress;
  const end = await runAnswering({ ...context, report: (latest) => context.report((progress = latest)) }, options);
  if (end.state !== "done") return end;
  // The steps after publishing run before the import is called done. A crash repeats them, so each must be safe to
  // repeat. They hold the dataset's lock, so anything long is queued as a job.
  await confirmDataset(services.catalog, job.dataset!);
  if (options.replaces)
    await services.catalog.job.update({ where: { id: options.replaces }, data: { state: "undone" } });
  await indexKey(context);
  await enrichAfterImport(context);
  await deliverImport(context, () =>
    new ProgressMeter({ ...context, job: { ...job, progress: JSON.stringify(progress) ?? null } }).enter("delivering"),
  );
  await warmPieces(services, job.dataset!, job.id);
  return { ...end, result: await withRetentionWarning(services, job.dataset!, end.result) };
});

/** A failed or cancelled import keeps its file, for a retry. */
export async function tidyAfterImport(
  services: Services<"catalog" | "coordination" | "folder">,
  job: Job,
): Promise<void> {
  if (job.kind !== importJob.kind) return;
  if (job.state === "done" || job.state === "skipped") await releaseFile(services, job);
  if (job.state === "cancelled") await queuePurge(services, job.dataset!);
}
