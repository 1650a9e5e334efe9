import { z } from "zod";
import { idSchema } from "@/lib/core/fields";
import { findDataset } from "@/lib/features/datasets/datasets";
import { withDelivery } from "@/lib/features/imports/after-import/status";
import { unfolded } from "@/lib/features/imports/followed";
import {
  findImport,
  importView,
  type ImportView,
  importViewSchema,
  withoutHistory,
} from "@/lib/features/imports/import-view";
import { importJob, undoJob } from "@/lib/features/imports/jobs";
import { withOpenRejects } from "@/lib/features/imports/rejects/status";
import { importRoutes } from "@/lib/features/imports/routes";
import { setupOf, setupSchema, withWaits } from "@/lib/runtime/jobs/activity";
import { historyOf, jobEventSchema } from "@/lib/runtime/jobs/history";
import { type Job, jobStates } from "@/lib/runtime/jobs/job";
import { pageOfJobs } from "@/lib/runtime/jobs/job-page";
import { type CallContext, defineUseCase } from "@/lib/runtime/use-case";

const importDetailSchema = importViewSchema.extend({
  nowMs: z.int().describe("By the server's clock, as its other times are"),
  events: z.array(jobEventSchema).describe("Its earlier stops, and what followed each"),
  replays: z.array(z.int()),
  attached: z.boolean().describe("Its rows go into attached tables, which have no undo and no `_import`"),
  undone: z.object({ by: z.string(), at: z.iso.datetime() }).optional(),
  setup: setupSchema,
});
export type ImportDetail = z.output<typeof importDetailSchema>;

/** Imports as they stand now, which is more than their jobs recorded. */
export async function currentViews({ services, signal }: CallContext, jobs: Job[]): Promise<ImportView[]> {
  const views = await withDelivery(services.catalog, jobs.map(importView));
  return withWaits(services, await withOpenRejects(services, views, signal));
}

const listImports = importRoutes["GET /imports"];

export const showBoard = defineUseCase({
  summary: "List imports with what they wait for, and count them by state",
  role: "viewer",
  input: listImports.input,
  output: z.object({
    imports: z.array(importViewSchema),
    total: z.int(),
    byState: z.partialRecord(z.enum(jobStates), z.int()).describe("Within the chosen dataset and source"),
    datasets: z.array(z.string()).describe("All that have had an import, to filter by"),
    sources: z.array(z.string()),
    followed: z
      .array(z.object({ importId: z.int(), imports: z.int() }))
      .describe("Unless a source is chosen, the imports that stand for all of a following source's"),
    setup: setupSchema,
  }),
  async run(input, context) {
    const { services } = context;
    const { catalog } = services;
    const listed = { kind: importJob.kind, ...(!input.source && unfolded) };
    const chosen = { dataset: input.dataset, source: input.source, state: input.state && { in: input.state } };
    const { total, jobs } = await pageOfJobs(catalog, { ...listed, ...chosen, id: { lt: input.before } }, input);
    const groups = await catalog.job.groupBy({
      by: ["dataset", "source", "state"],
      where: listed,
      _count: true,
    });
    const byState: Record<string, number> = {};
    for (const { dataset, source, state, _count } of groups) {
      if (dataset === (input.dataset ?? dataset) && source === (input.source ?? source))
        byState[state] = (byState[state] ?? 0) + _count;
    }
    const names = (field: "dataset" | "source"): string[] =>
      [...new Set(groups.flatMap((group) => group[field] ?? []))].sort();
    return {
      imports: (await currentViews(context, jobs)).map(withoutHistory),
      total,
      byState,
      datasets: names("dataset"),
      sources: names("source"),
      followed: input.source
        ? []
        : jobs.filter((job) => job.standsFor > 1).map((job) => ({ importId: job.id, imports: job.standsFor })),
      setup: setupOf(services),
    };
  },
});

export const showImportDetail = defineUseCase({
  summary: "Show an import with what it waits for, its replays and who undid it",
  role: "viewer",
  input: z.object({ id: idSchema }),
  output: importDetailSchema,
  async run({ id }, context) {
    const { services } = context;
    const { job } = services.catalog;
    const found = await findImport(services.catalog, id);
    const { dataset } = found;
    const [[view], target, replays, undo] = await Promise.all([
      currentViews(context, [found]),
      findDataset(services.catalog, dataset!),
      job.findMany({
        where: { dataset, kind: importJob.kind, parentId: id },
        select: { id: true },
        orderBy: { id: "asc" },
      }),
      found.state === "undone" &&
        job.findFirst({
          where: { dataset, kind: undoJob.kind, state: "done", input: JSON.stringify({ importId: id }) },
        }),
    ]);
    const undone = undo ? { by: undo.startedBy, at: undo.finishedAt!.toISOString() } : undefined;
    return {
      ...view!,
      events: historyOf(found).events,
      nowMs: Date.now(),
      replays: replays.map((replay) => replay.id),
      attached: Boolean(target?.definition.table),
      undone,
      setup: setupOf(services),
    };
  },
});
