import { z } from "zod";
import { defineUseCase } from "@/lib/api/use-case";
import { datasetLane } from "@/lib/jobs/job";
import { type JobView, jobView } from "@/lib/jobs/job-view";
import { enqueue } from "@/lib/jobs/queue";
import { applyDefinition } from "./apply";
import { datasetOfRow, getDataset } from "./datasets";
import { type Definition, definitionSchema } from "./definition";
import { type DatasetSummary, describeDataset, summariseDataset } from "./describe";
import { dropNeedsYes } from "./errors";

export const datasetRoutes = {
  "GET /datasets": defineUseCase({
    summary: "List the datasets",
    role: "viewer",
    input: z.object({}),
    async run(_, { services }): Promise<{ datasets: DatasetSummary[] }> {
      const rows = await services.catalog.dataset.findMany({ orderBy: { foldedName: "asc" } });
      return { datasets: await Promise.all(rows.map((row) => summariseDataset(services, datasetOfRow(row)))) };
    },
  }),
  "GET /datasets/:dataset": defineUseCase({
    summary: "Show a dataset's definition",
    role: "viewer",
    input: z.object({ dataset: z.string() }),
    run: async ({ dataset }, { services }): Promise<Definition> =>
      describeDataset(services, await getDataset(services, dataset)),
  }),
  "POST /datasets": defineUseCase({
    summary: "Create a dataset, or change its definition",
    role: "admin",
    input: z.object({ definition: definitionSchema }),
    audit: ({ definition }, stored: Definition) => ({
      action: "dataset.apply",
      subject: definition.name,
      details: stored,
    }),
    run: async ({ definition }, { services }): Promise<Definition> =>
      describeDataset(services, await applyDefinition(services, definition)),
  }),
  "DELETE /datasets/:dataset": defineUseCase({
    summary: "Drop a dataset with all its rows, as a job",
    role: "admin",
    input: z.object({ dataset: z.string(), yes: z.boolean().default(false) }),
    audit: ({ dataset }) => ({ action: "dataset.drop", subject: dataset }),
    async run({ dataset: name, yes }, { services, caller }): Promise<JobView> {
      const dataset = await getDataset(services, name);
      if (!yes) throw dropNeedsYes(name, (await summariseDataset(services, dataset)).rows);
      const job = { kind: "drop", lane: datasetLane(name), dataset: name, urgent: true, startedBy: caller.name };
      return jobView(await enqueue(services, { ...job, input: { datasetId: dataset.id } }));
    },
  }),
};
