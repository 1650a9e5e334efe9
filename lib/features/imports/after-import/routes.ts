import { z } from "zod";
import { checkAfterImport } from "@/lib/features/datasets/after-import/check";
import { bindingLayout, getDataset, saveEdit } from "@/lib/features/datasets/datasets";
import { jobView, jobViewSchema } from "@/lib/runtime/jobs/job-view";
import { defineUseCase } from "@/lib/runtime/use-case";
import { deliveryEditorRoutes } from "./editor-routes";
import { failedRunSchema, findFailedRuns } from "./status";
import { queueDelivery } from "./wait";

const byName = z.object({ dataset: z.string() });

export const afterImportRoutes = {
  ...deliveryEditorRoutes,
  "GET /after-import": defineUseCase({
    summary: "Tell whether the store can run afterImport SQL, and list the runs that have failed",
    role: "viewer",
    input: z.object({}),
    output: z.object({ available: z.boolean(), holds: z.array(failedRunSchema) }),
    run: async (_, { services }) => ({
      available: services.store.capabilities.runsAfterImportSql,
      holds: await findFailedRuns(services.catalog),
    }),
  }),
  "PUT /datasets/:dataset/after-import": defineUseCase({
    summary: "Set the SQL that runs once for each later import, or remove it with null",
    role: "admin",
    input: byName.extend({ sql: z.string().min(1).nullable() }),
    output: z.object({ sql: z.string().nullable() }),
    audit: ({ dataset, sql }) => ({ action: "dataset.apply", subject: dataset, details: { afterImport: sql } }),
    async run({ dataset: name, sql }, { services }) {
      const dataset = await getDataset(services.catalog, name);
      const definition = { ...dataset.definition, afterImport: sql };
      await checkAfterImport(
        services.store,
        definition,
        (await bindingLayout(services.store, dataset))?.columns ?? null,
      );
      await saveEdit(services, dataset, definition);
      return { sql };
    },
  }),
  "POST /datasets/:dataset/after-import/retry": defineUseCase({
    summary: "Run the afterImport SQL of the imports that wait for it, as a job",
    role: "operator",
    input: byName,
    output: jobViewSchema,
    audit: ({ dataset }) => ({ action: "afterImport.retry", subject: dataset }),
    async run({ dataset: given }, { services, caller }) {
      const { name: dataset } = await getDataset(services.catalog, given);
      return jobView(await queueDelivery(services, dataset, { retry: true, requested: true }, caller.name));
    },
  }),
};
