import { recordDue, runDue } from "@/lib/after-import/run";
import { findDataset, getDataset } from "@/lib/datasets/datasets";
import { fromFailure } from "@/lib/errors";
import type { ImportResult } from "@/lib/imports/types";
import type { Job, JobContext } from "@/lib/jobs/job";
import { enqueueOnce } from "@/lib/jobs/queue";
import type { Services } from "@/lib/services";

/** The import is published whatever becomes of the SQL, so a failure is only its warning. */
export async function passImportOn(context: JobContext, result: ImportResult): Promise<void> {
  const { services, job } = context;
  const dataset = await getDataset(services, job.dataset!);
  if (dataset.definition.afterImport === null) return;
  await recordDue(services, dataset, job.id);
  const failure = await runDue(context, dataset);
  if (failure) result.warnings.push(failure);
}

export async function afterImportJob(context: JobContext): Promise<void> {
  const dataset = await findDataset(context.services, context.job.dataset!);
  const failure = dataset && (await runDue(context, dataset));
  if (failure) throw fromFailure(failure);
}

/** Undoing the import whose SQL failed lets the later ones through. */
export async function releaseAfterUndo(services: Services, { kind, lane, dataset, startedBy }: Job): Promise<void> {
  const found = kind === "undo" && (await findDataset(services, dataset!));
  if (found && (await services.catalog.afterImport.count({ where: { datasetId: found.id, processed: false } })) > 0) {
    await enqueueOnce(services, { kind: "afterImport", lane, dataset, startedBy });
  }
}
