import { z } from "zod";
import { datasetNameSchema, definitionSchema } from "@/lib/core/dataset/definition";
import { fromFailure } from "@/lib/core/errors";
import { idSchema, pagingFields, waitMsSchema } from "@/lib/core/fields";
import { wrongInput } from "@/lib/core/request-errors";
import { localCaller } from "@/lib/core/roles";
import { recordAudit } from "@/lib/features/auth/audit";
import { withWaits } from "@/lib/runtime/jobs/activity";
import { wrongState } from "@/lib/runtime/jobs/errors";
import { type Job, jobStates } from "@/lib/runtime/jobs/job";
import { pageOfJobs } from "@/lib/runtime/jobs/job-page";
import { cancelJob, retryJob, waitForJob } from "@/lib/runtime/jobs/queue";
import { type CallContext, defineUseCase } from "@/lib/runtime/use-case";
import { withDelivery } from "./after-import/status";
import { waitForDelivery } from "./after-import/wait";
import { fileGone } from "./errors";
import {
  findImport,
  importView,
  type ImportView,
  importViewSchema,
  startedImportsSchema,
  withoutHistory,
} from "./import-view";
import { importJob, undoJob } from "./jobs";
import { checkSettings, prepareRetry } from "./prepare-dataset";
import { queueImport } from "./queue-import";
import { importOptionsSchema, trialSchema } from "./schemas";
import { removeSpooled, spoolBytes, spooledSchema } from "./spool/spool";

const byId = z.object({ id: idSchema });

/** Called as soon as the work is accepted, since its caller may hang up before it ends. */
function audit(
  { services, caller }: CallContext,
  action: string,
  { id, dataset, file }: Job,
  job?: number,
): Promise<void> {
  return recordAudit(services, caller, { action, subject: dataset!, details: { import: id, file, job } });
}

async function showImport(
  id: number,
  { services, signal }: Pick<CallContext, "services" | "signal">,
  waitMs: number,
): Promise<ImportView> {
  await findImport(services.catalog, id);
  await waitForDelivery(services, id, signal, waitMs);
  const views = await withDelivery(services.catalog, [importView(await findImport(services.catalog, id))]);
  return (await withWaits(services, views))[0]!;
}

export const importRoutes = {
  "POST /datasets/:dataset/imports": defineUseCase({
    summary: "Import the request's body, creating the dataset if it is new",
    role: "operator",
    takesBody: true,
    input: z.strictObject({
      dataset: datasetNameSchema,
      file: z.string().max(255).default("upload"),
      /** Answer only when the import has ended. */
      wait: z.boolean().default(false),
      handedOver: spooledSchema.optional().describe("For commands on the server's machine, in place of a body"),
      ...importOptionsSchema.shape,
    }),
    output: startedImportsSchema,
    async run({ dataset, file, wait, handedOver, ...options }, { services, caller, body, signal }) {
      const local = caller.id === localCaller.id;
      if (handedOver && !local) throw wrongInput("handedOver is for commands on the server's machine.");
      // A wrong option is refused before the bytes are taken.
      await checkSettings(services, dataset, options).catch(async (error: unknown) => {
        if (handedOver) await removeSpooled(services.folder, handedOver.spooled);
        throw error;
      });
      const spooled = handedOver ?? (await spoolBytes(services.folder, body ?? [], { durable: !local }));
      const jobs = await queueImport(services, spooled, { dataset, fileName: file, options, startedBy: caller.name });
      const details = { file, imports: jobs.map(({ id }) => id) };
      await recordAudit(services, caller, { action: "import.start", subject: dataset, details });
      const imports: ImportView[] = [];
      for (const job of jobs)
        imports.push(wait ? await showImport(job.id, { services, signal }, Infinity) : importView(job));
      return { imports };
    },
  }),
  "GET /imports": defineUseCase({
    summary: "List imports, newest first",
    role: "viewer",
    input: z.object({
      dataset: z.string().optional(),
      source: z.string().optional(),
      state: z.array(z.enum(jobStates)).optional(),
      /** Only imports with a lower id. Unlike a page, it does not shift as imports arrive. */
      before: idSchema.optional(),
      ...pagingFields,
    }),
    output: z.object({ total: z.int(), imports: z.array(importViewSchema) }).meta({ id: "ImportList" }),
    async run({ dataset, source, state, before, page, size }, { services }) {
      const where = { kind: importJob.kind, dataset, source, state: state && { in: state }, id: { lt: before } };
      const { total, jobs } = await pageOfJobs(services.catalog, where, { page, size });
      const views = await withDelivery(
        services.catalog,
        jobs.map((job) => withoutHistory(importView(job))),
      );
      return { total, imports: await withWaits(services, views) };
    },
  }),
  "GET /imports/:id": defineUseCase({
    summary: "Show an import, or wait for it to end",
    role: "viewer",
    input: byId.extend({ waitMs: waitMsSchema }),
    output: importViewSchema,
    run: ({ id, waitMs }, context) => showImport(id, context, waitMs),
  }),
  "POST /imports/:id/cancel": defineUseCase({
    summary: "Cancel an import",
    role: "operator",
    input: byId,
    output: importViewSchema,
    async run({ id }, context) {
      const found = await findImport(context.services.catalog, id);
      await cancelJob(context.services, id);
      await audit(context, "import.cancel", found);
      return showImport(id, context, 3000);
    },
  }),
  "POST /imports/:id/retry": defineUseCase({
    summary: "Queue a failed or cancelled import again, to go on from where it stopped",
    role: "operator",
    input: byId,
    output: importViewSchema,
    async run({ id }, context) {
      const found = await findImport(context.services.catalog, id);
      if (found.state === "failed" || found.state === "cancelled") {
        if (found.spooled === null) throw fileGone(found.file!);
        await prepareRetry(context.services, found);
      }
      await retryJob(context.services, id);
      await audit(context, "import.retry", found);
      return showImport(id, context, 0);
    },
  }),
  "POST /imports/:id/undo": defineUseCase({
    summary: "Take an import's rows away, and restore those that it replaced",
    role: "operator",
    input: byId,
    output: importViewSchema,
    async run({ id }, context) {
      const { services, caller, signal } = context;
      const found = await findImport(services.catalog, id);
      const { state, dataset } = found;
      if (state === "undone") return showImport(id, context, 0);
      if (state !== "done") throw wrongState(id, state, { en: "undone", zh: "撤销" });
      const undo = { dataset: dataset!, urgent: true, startedBy: caller.name };
      const queued = await undoJob.enqueue(services, { ...undo, input: { importId: id } });
      await audit(context, "import.undo", found, queued.id);
      const { error } = undoJob.view(await waitForJob(services, queued.id, signal));
      if (error) throw fromFailure(error);
      const { replaces } = importJob.inputOf(found);
      if (replaces) await waitForDelivery(services, replaces, signal);
      return showImport(id, context, 0);
    },
  }),
  "POST /datasets/:dataset/trial": defineUseCase({
    summary: "Try rules and lookups, or a computed column, on a few records, and store nothing",
    role: "admin",
    input: z.object({
      dataset: z.string(),
      ...definitionSchema.pick({ rules: true, lookups: true }).shape,
      columns: definitionSchema.shape.columns.unwrap().optional(),
      computed: z.string().optional().describe("A computed column, whose results are shown in place of the rules'"),
      sample: z.string().max(200_000).optional().describe("The start of a file; by default, the newest stored rows"),
    }),
    output: trialSchema,
    run: async (input, context) => (await import("./trial")).tryOut(input, context),
  }),
};
