// A failure is shown in red until it is resolved: by later work, or by somebody who dismisses it.
import { z } from "zod";
import { idSchema } from "@/lib/core/fields";
import { changeJob, dropJob } from "@/lib/features/datasets/jobs";
import { afterImportJob, importJob, undoJob } from "@/lib/features/imports/jobs";
import { pollJob } from "@/lib/features/sources/jobs";
import { wrongState } from "@/lib/runtime/jobs/errors";
import type { Job } from "@/lib/runtime/jobs/job";
import { jobView, jobViewSchema } from "@/lib/runtime/jobs/job-view";
import { findJob } from "@/lib/runtime/jobs/queue";
import type { Services } from "@/lib/runtime/services";
import { defineUseCase } from "@/lib/runtime/use-case";
import type { Prisma } from "@/prisma/generated/sqlite/client";

/** A refused undo or change leaves all as it was. A failed delivery is shown on the import that it holds up. */
function needsNoAction(job: Job): boolean {
  const { error } = jobView(job);
  if (!error) return false;
  return (
    job.kind === afterImportJob.kind || ([undoJob.kind, changeJob.kind].includes(job.kind) && error.kind !== "internal")
  );
}

function importsSupersededBy({
  state,
  dataset,
  file,
  fileHash,
  parentId,
  source,
  followed,
}: Job): Prisma.JobWhereInput[] {
  if (state !== "done") return [{ fileHash, dataset }];
  // A corrected file keeps its name. But a source may bring other rows under one name every day, with nobody watching.
  const sameName = { dataset, file, parentId, source: followed ? source : null };
  return [{ fileHash }, sameName];
}

/** The failures that a job which has just ended makes obsolete. One that fails too takes their place. */
function supersededBy(job: Job): Prisma.JobWhereInput {
  const { kind, dataset } = job;
  if (kind === importJob.kind) return { kind, OR: importsSupersededBy(job) };
  return { kind, dataset };
}

/** Runs after each job's end. */
export async function resolveFailures({ catalog }: Services<"catalog">, job: Job): Promise<void> {
  const { id, kind, state } = job;
  if (state === "cancelled" || kind === pollJob.kind) return;
  if (needsNoAction(job)) await catalog.job.updateMany({ where: { id, state }, data: { resolved: true } });
  else if (kind === dropJob.kind && state === "done")
    await catalog.job.updateMany({ where: { dataset: job.dataset, state: "failed" }, data: { resolved: true } });
  else
    await catalog.job.updateMany({
      where: { ...supersededBy(job), state: "failed", resolved: false, id: { not: id } },
      data: { resolved: true, resolvedBy: id },
    });
}

export const dismissFailure = defineUseCase({
  summary: "Mark a failed import or other job as needing no action",
  role: "operator",
  input: z.object({ id: idSchema }),
  output: jobViewSchema,
  audit: (_, { id, kind, dataset }) => ({
    action: "job.dismiss",
    subject: dataset ?? kind,
    details: { job: id, kind },
  }),
  async run({ id }, { services: { catalog } }) {
    await catalog.job.updateMany({ where: { id, state: "failed" }, data: { resolved: true } });
    const job = await findJob(catalog, id);
    if (job.state !== "failed") throw wrongState(id, job.state, { en: "dismissed", zh: "忽略" });
    return jobView(job);
  },
});
