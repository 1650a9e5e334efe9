import { z } from "zod";
import { importResultSchema, noCounts } from "@/lib/core/import-result";
import type { Catalog } from "@/lib/runtime/catalog/catalog";
import type { Job } from "@/lib/runtime/jobs/job";
import { jobViewSchema } from "@/lib/runtime/jobs/job-view";
import { importNotFound } from "./errors";
import { importJob } from "./jobs";
import { importProgressSchema } from "./schemas";

/** An import, as commands print it and the API sends it. */
export const importViewSchema = jobViewSchema
  .omit({ kind: true, result: true })
  .extend({
    dataset: z.string(),
    file: z.string(),
    bytes: z.int(),
    ...importResultSchema.shape,
    openRejects: z
      .int()
      .optional()
      .describe("Only in the monitor: the rejects that are neither replayed nor dismissed"),
    progress: importProgressSchema.optional(),
    source: z.string().nullable(),
    parentId: z.int().nullable().describe("The import whose rejects it replays"),
    replaces: z.int().optional(),
    fileKept: z.boolean().describe("Whether its file is still there, for a retry"),
  })
  .meta({ id: "Import" });

export const startedImportsSchema = z.object({ imports: z.array(importViewSchema) }).meta({ id: "StartedImports" });

export type ImportView = z.output<typeof importViewSchema>;

export function importView(job: Job): ImportView {
  const { id, state, kind: _, dataset: __, result, ...rest } = importJob.view(job);
  return {
    id,
    dataset: job.dataset!,
    file: job.file!,
    state,
    ...(result ?? { counts: noCounts, skippedLines: 0, warnings: [], months: [] }),
    bytes: job.fileBytes!,
    source: job.source,
    parentId: job.parentId,
    replaces: importJob.inputOf(job).replaces,
    fileKept: job.spooled !== null,
    ...rest,
  };
}

/** Drops past stages and progress samples, which would be most of the bytes of a list. */
export function withoutHistory(view: ImportView): ImportView {
  return {
    ...view,
    progress: view.progress && { ...view.progress, stages: view.progress.stages.slice(-1), samples: [] },
  };
}

export async function findImport(catalog: Catalog, id: number): Promise<Job> {
  const job = await catalog.job.findUnique({ where: { id } });
  if (job?.kind !== importJob.kind) throw importNotFound(id);
  return job;
}
