import { warmPieces } from "@/lib/explore/warm";
import { runImport } from "@/lib/imports/run-import";
import { releaseFile } from "@/lib/imports/spool";
import type { ImportOptions, ImportResult } from "@/lib/imports/types";
import type { Job, JobContext, JobEnd } from "@/lib/jobs/job";
import type { Services } from "@/lib/services";
import { enrichAfterImport } from "./enrich";
import { passImportOn } from "./after-import";
import { queuePurge } from "./purge";

/**
 * What follows the publishing of an import, under the dataset's lock and before the import is called done.
 * A crash repeats these steps, so each must be safe to repeat, and quick: queue a job for anything long.
 */
const afterPublish: Array<(context: JobContext, result: ImportResult) => Promise<unknown>> = [
  async ({ services, job }) => {
    const { replaces } = JSON.parse(job.input) as ImportOptions;
    if (replaces) await services.catalog.job.update({ where: { id: replaces }, data: { state: "undone" } });
  },
  passImportOn,
  async ({ services, job }) => warmPieces(services, job.dataset!, job.id),
  enrichAfterImport,
];

export async function importJob(context: JobContext): Promise<JobEnd> {
  const end = await runImport(context);
  if (end.state === "done") for (const step of afterPublish) await step(context, end.result);
  return end;
}

/** A failed or cancelled import keeps its file, for a retry. */
export async function tidyAfterImport(services: Services, job: Job): Promise<void> {
  if (job.kind !== "import") return;
  if (job.state === "done" || job.state === "skipped") await releaseFile(services, job);
  if (job.state === "cancelled") await queuePurge(services, job.dataset!);
}
