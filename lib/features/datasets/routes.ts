import { z } from "zod";
import { definitionSchema, givenDefinitionSchema } from "@/lib/core/dataset/definition";
import { maskDefinition } from "@/lib/core/dataset/secrets";
import { fromFailure } from "@/lib/core/errors";
import { wordingSchema } from "@/lib/core/failure";
import { recordAudit } from "@/lib/features/auth/audit";
import type { Catalog } from "@/lib/runtime/catalog/catalog";
import { editSchema } from "@/lib/runtime/catalog/edits";
import { datasetLane } from "@/lib/runtime/jobs/job";
import { jobViewSchema } from "@/lib/runtime/jobs/job-view";
import { waitForJob } from "@/lib/runtime/jobs/queue";
import { defineUseCase } from "@/lib/runtime/use-case";
import { applyDefinition } from "./apply";
import { detachNeedsYes } from "./attach/errors";
import type { AttachedServices } from "./attached-source";
import { lossNeedsYes } from "./changes/errors";
import { type Dataset, getDataset, listDatasets } from "./datasets";
import { dependantsOfDataset } from "./dependants";
import {
  datasetSummarySchema,
  describeDataset,
  describeVersion,
  summariseDataset,
  versionedDefinitionSchema,
} from "./describe";
import { datasetExists, datasetNotFound, dropNeedsYes } from "./errors";
import { changeJob, dropJob } from "./jobs";
import { abandonedDatasets, findShownDataset } from "./provisional";
import { listShards, shardViewSchema } from "./shard-list";

const byName = z.object({ dataset: z.string() });

async function getShownDataset(catalog: Catalog, name: string): Promise<Dataset> {
  const dataset = await findShownDataset(catalog, name);
  if (!dataset) throw datasetNotFound(name);
  return dataset;
}

async function rowsDropped(services: AttachedServices, dataset: Dataset): Promise<number> {
  return dataset.definition.table ? 0 : (await summariseDataset(services, dataset)).rows!;
}

export const datasetRoutes = {
  "GET /datasets": defineUseCase({
    summary: "List the datasets",
    role: "viewer",
    input: z.object({}),
    output: z.object({ datasets: z.array(datasetSummarySchema) }).meta({ id: "DatasetList" }),
    async run(_, { services }) {
      const datasets = await listDatasets(services.catalog, await abandonedDatasets(services.catalog));
      return { datasets: await Promise.all(datasets.map((dataset) => summariseDataset(services, dataset))) };
    },
  }),
  "GET /datasets/:dataset": defineUseCase({
    summary: "Show a dataset's definition",
    role: "viewer",
    input: byName,
    output: definitionSchema.meta({ id: "Definition" }),
    run: async ({ dataset }, { services }) =>
      describeDataset(services, await getShownDataset(services.catalog, dataset)),
  }),
  "GET /datasets/:dataset/definition": defineUseCase({
    summary: "Show a dataset's definition with its version, for editing",
    role: "viewer",
    input: byName,
    output: versionedDefinitionSchema,
    run: async ({ dataset }, { services }) =>
      describeVersion(services, await getShownDataset(services.catalog, dataset)),
  }),
  "POST /datasets": defineUseCase({
    summary: "Create a dataset, or change its definition",
    role: "admin",
    input: z.object({
      definition: givenDefinitionSchema,
      yes: z.boolean().default(false).describe("Go ahead although stored data is lost"),
      ...editSchema.shape,
      wait: z
        .boolean()
        .default(true)
        .describe("With false, a change to stored rows is answered at once, with its `job`"),
    }),
    output: definitionSchema.extend({ job: z.int().optional() }).meta({ id: "AppliedDefinition" }),
    async run({ definition, yes, version, onlyIfNew, wait }, { services, caller, signal }) {
      const { name } = definition;
      if (onlyIfNew && (await findShownDataset(services.catalog, name))) throw datasetExists(name);
      const job = await applyDefinition(services, definition, { yes, version, startedBy: caller.name, signal });
      // Recorded before the wait, because the job continues if the caller hangs up.
      const details = { ...maskDefinition(definition), yes, job: job?.id };
      await recordAudit(services, caller, { action: "dataset.apply", subject: name, details });
      const ended = job && wait ? changeJob.view(await waitForJob(services, job.id, signal)) : undefined;
      if (ended?.error) throw fromFailure(ended.error);
      if (ended?.state === "skipped") throw lossNeedsYes(ended.result!);
      const stored = await describeDataset(services, await getDataset(services.catalog, name));
      return { ...stored, job: wait ? undefined : job?.id };
    },
  }),
  "GET /datasets/:dataset/shards": defineUseCase({
    summary: "List a dataset's shards with their rows and size",
    role: "viewer",
    input: byName,
    output: z.object({ shards: z.array(shardViewSchema) }),
    run: async ({ dataset }, { services, signal }) => ({
      shards: await listShards(services, await getDataset(services.catalog, dataset), signal),
    }),
  }),
  "GET /datasets/:dataset/drop": defineUseCase({
    summary: "Tell how many rows dropping a dataset would delete, and what depends on it",
    role: "admin",
    input: byName,
    output: z.object({ rows: z.int(), dependants: z.array(wordingSchema) }),
    run: async ({ dataset }, { services }) => ({
      rows: await rowsDropped(services, await getDataset(services.catalog, dataset)),
      dependants: await dependantsOfDataset(services.catalog, dataset),
    }),
  }),
  "DELETE /datasets/:dataset": defineUseCase({
    summary: "Drop a dataset with all its rows, as a job. Attached tables stay",
    role: "admin",
    input: byName.extend({ yes: z.boolean().default(false) }),
    output: jobViewSchema,
    audit: ({ dataset }, { id }) => ({ action: "dataset.drop", subject: dataset, details: { job: id } }),
    async run({ dataset: name, yes }, { services, caller }) {
      const dataset = await getDataset(services.catalog, name);
      if (!yes) {
        const dependants = await dependantsOfDataset(services.catalog, name);
        if (dataset.definition.table) throw detachNeedsYes(name, dependants);
        throw dropNeedsYes(name, await rowsDropped(services, dataset), dependants);
      }
      const job = { lane: datasetLane(name), dataset: name, urgent: true, startedBy: caller.name };
      return dropJob.view(await dropJob.enqueue(services, { ...job, input: { datasetId: dataset.id } }));
    },
  }),
};
