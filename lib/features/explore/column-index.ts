import { z } from "zod";
import { indexNeedless, indexNotOurs, unknownColumn } from "@/lib/core/query/errors";
import { getDataset } from "@/lib/features/datasets/datasets";
import { defineJob } from "@/lib/runtime/jobs/define-job";
import { defineUseCase } from "@/lib/runtime/use-case";
import { select } from "./selection";

export const indexJob = defineJob("index", {
  input: z.object({ column: z.string(), indexed: z.boolean() }),
  progress: z.object({ done: z.int(), total: z.int() }),
});

export const changeIndex = defineUseCase({
  summary: "On MySQL, add or remove an index on a column in all shards, present and future, as a job",
  role: "admin",
  input: z.object({ dataset: z.string(), column: z.string(), indexed: z.boolean().default(true) }),
  output: indexJob.viewSchema,
  audit: ({ dataset, ...details }) => ({ action: "dataset.index", subject: dataset, details }),
  async run({ dataset, ...input }, context) {
    const { services, caller } = context;
    if ((await getDataset(services.catalog, dataset)).definition.table) throw indexNotOurs(dataset);
    const columns = (await select({ dataset }, context))?.snapshot.layout.columns ?? [];
    if (!services.store.capabilities.hasSecondaryIndexes) throw indexNeedless();
    if (!columns.some(({ name }) => name === input.column)) throw unknownColumn(input.column, columns);
    return indexJob.view(await indexJob.enqueue(services, { dataset, startedBy: caller.name, input }));
  },
});
