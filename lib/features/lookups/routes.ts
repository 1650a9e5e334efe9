import { z } from "zod";
import { recordAudit } from "@/lib/features/auth/audit";
import { getDataset } from "@/lib/features/datasets/datasets";
import { unfinishedStates } from "@/lib/runtime/jobs/job";
import { cancelJob, waitForJob } from "@/lib/runtime/jobs/queue";
import { defineUseCase } from "@/lib/runtime/use-case";
import { noLookups } from "./errors";
import { enrichJob } from "./jobs";
import { enrichLane, queueEnrich } from "./pass/enrich";

export type EnrichView = z.output<typeof enrichJob.viewSchema>;

const byName = z.object({ dataset: z.string() });

export const lookupRoutes = {
  "POST /datasets/:dataset/enrich": defineUseCase({
    summary: "Fill the lookup columns that are still open, as a job",
    role: "operator",
    input: byName.extend({ afresh: z.boolean().default(false) }),
    output: enrichJob.viewSchema,
    audit: ({ dataset, afresh }, { id }) => ({
      action: "enrich.start",
      subject: dataset,
      details: { afresh, job: id },
    }),
    async run({ dataset, afresh }, { services, caller }) {
      if ((await getDataset(services.catalog, dataset)).definition.lookups.length === 0) throw noLookups(dataset);
      return enrichJob.view(await queueEnrich(services, dataset, caller.name, afresh));
    },
  }),
  "GET /datasets/:dataset/enrich": defineUseCase({
    summary: "Show the pass that is at work, or else the last one",
    role: "viewer",
    input: byName,
    output: z.object({
      job: enrichJob.viewSchema.nullable(),
      outdated: z.boolean().describe("The definition was saved after that pass had ended"),
    }),
    async run({ dataset: name }, { services: { catalog } }) {
      const { id } = await getDataset(catalog, name);
      const { createdAt, changedAt } = await catalog.dataset.findUniqueOrThrow({ where: { id } });
      // Jobs outlive a dropped dataset of the same name.
      const where = { dataset: name, kind: enrichJob.kind, createdAt: { gte: createdAt } };
      const found =
        (await catalog.job.findFirst({
          where: { ...where, state: { in: unfinishedStates } },
          orderBy: { id: "asc" },
        })) ?? (await catalog.job.findFirst({ where, orderBy: { id: "desc" } }));
      const outdated = Boolean(found?.finishedAt && changedAt && changedAt > found.finishedAt);
      return { job: found && enrichJob.view(found), outdated };
    },
  }),
  "DELETE /datasets/:dataset/enrich": defineUseCase({
    summary: "Cancel the running and waiting passes; what is filled stays",
    role: "operator",
    input: byName,
    output: z.object({ cancelled: z.int() }),
    async run({ dataset }, { services, caller, signal }) {
      const { name } = await getDataset(services.catalog, dataset);
      const where = { lane: enrichLane(name), state: { in: unfinishedStates } };
      const jobs = await services.catalog.job.findMany({ where, orderBy: { id: "desc" } });
      for (const { id } of jobs) await cancelJob(services, id);
      await recordAudit(services, caller, { action: "enrich.cancel", subject: dataset });
      for (const { id } of jobs) await waitForJob(services, id, signal, 3000);
      return { cancelled: jobs.length };
    },
  }),
};
