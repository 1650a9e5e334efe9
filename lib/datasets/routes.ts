import { z } from "zod";
import { defineUseCase } from "@/lib/api/use-case";
import { fromFailure } from "@/lib/errors";
import { datasetLane } from "@/lib/jobs/job";
import { type JobView, jobView } from "@/lib/jobs/job-view";
import { enqueue, waitForJob } from "@/lib/jobs/queue";
import { maskLookups } from "@/lib/lookups/secrets";
import { applyDefinition } from "./apply";
import { lossNeedsYes, type Unconfirmed } from "./changes/errors";
import { datasetOfRow, findDataset, getDataset } from "./datasets";
import { type Definition, definitionSchema } from "./definition";
import { type DatasetSummary, describeDataset, summariseDataset } from "./describe";
import { datasetExists, dropNeedsYes } from "./errors";
import { listShards, type ShardView } from "./shard-list";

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
    input: z.object({
      definition: definitionSchema,
      yes: z.boolean().default(false).describe("Go ahead although stored data is lost"),
      onlyIfNew: z.boolean().default(false).describe("Refuse to change a dataset that exists"),
      wait: z
        .boolean()
        .default(true)
        .describe("With false, a change to stored rows is answered at once, with its `job`"),
    }),
    audit: ({ definition, yes }) => ({
      action: "dataset.apply",
      subject: definition.name,
      details: { ...definition, lookups: maskLookups(definition.lookups), yes },
    }),
    async run(
      { definition, yes, onlyIfNew, wait },
      { services, caller, signal },
    ): Promise<Definition & { job?: number }> {
      if (onlyIfNew && (await findDataset(services, definition.name))) throw datasetExists(definition.name);
      const job = await applyDefinition(services, definition, { yes, startedBy: caller.name });
      const ended = job && wait ? jobView<unknown, Unconfirmed>(await waitForJob(services, job.id, signal)) : undefined;
      if (ended?.error) throw fromFailure(ended.error);
      if (ended?.state === "skipped") throw lossNeedsYes(ended.result!);
      return {
        ...(await describeDataset(services, await getDataset(services, definition.name))),
        job: wait ? undefined : job?.id,
      };
    },
  }),
  "GET /datasets/:dataset/shards": defineUseCase({
    summary: "List a dataset's shards with their rows and size",
    role: "viewer",
    input: z.object({ dataset: z.string() }),
    run: async ({ dataset }, { services, signal }): Promise<{ shards: ShardView[] }> => ({
      shards: await listShards(services, await getDataset(services, dataset), signal),
    }),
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
