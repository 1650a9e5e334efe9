import { z } from "zod";
import { idSchema, pagingFields, waitMsSchema } from "@/lib/core/fields";
import { forbidden } from "@/lib/core/request-errors";
import { hasRole } from "@/lib/core/roles";
import { changeJob, dropJob } from "@/lib/features/datasets/jobs";
import { importJob } from "@/lib/features/imports/jobs";
import { pollJob } from "@/lib/features/sources/jobs";
import { withWaits } from "@/lib/runtime/jobs/activity";
import { jobStates } from "@/lib/runtime/jobs/job";
import { pageOfJobs } from "@/lib/runtime/jobs/job-page";
import { jobView, type JobView, jobViewSchema } from "@/lib/runtime/jobs/job-view";
import { cancelJob, findJob, retryJob, waitForJob } from "@/lib/runtime/jobs/queue";
import type { Services } from "@/lib/runtime/services";
import { defineUseCase, type UseCase } from "@/lib/runtime/use-case";
import { jobOutdated, noSuchAction } from "./errors";
import { type JobAction, jobActions } from "./job-actions";

/** Imports and polls have lists of their own. A change that only asked for confirmation is no failure. */
export const otherJobsFilter = {
  kind: { notIn: [importJob.kind, pollJob.kind] },
  OR: [{ error: null }, { error: { not: { contains: '"code":"CONFIRMATION_NEEDED"' } } }],
};

export const listJobs = defineUseCase({
  summary: "List background work other than imports and polls, newest first",
  role: "viewer",
  input: z.object({
    dataset: z.string().optional(),
    state: z.enum(jobStates).optional(),
    ...pagingFields,
  }),
  output: z.object({ total: z.int(), jobs: z.array(jobViewSchema) }),
  async run({ dataset, state, page, size }, { services }) {
    const { total, jobs } = await pageOfJobs(services.catalog, { ...otherJobsFilter, dataset, state }, { page, size });
    return { total, jobs: await withWaits(services, jobs.map(jobView)) };
  },
});

const byId = z.object({ id: idSchema });

export const showJob = defineUseCase({
  summary: "Show a background job, or wait for it to end",
  role: "viewer",
  input: byId.extend({ waitMs: waitMsSchema }),
  output: jobViewSchema,
  run: async ({ id, waitMs }, { services, signal }) =>
    (await withWaits(services, [jobView(await waitForJob(services, id, signal, waitMs))]))[0]!,
});

/** Retrying a change or a drop would silently overrule any change made to the dataset since it was queued. */
async function retryUnlessOutdated(services: Services<"catalog" | "coordination">, id: number): Promise<void> {
  const { kind, dataset, createdAt } = await findJob(services.catalog, id);
  if (kind === changeJob.kind || kind === dropJob.kind) {
    const changes = await services.catalog.dataset.count({ where: { name: dataset!, changedAt: { gt: createdAt } } });
    if (changes > 0) throw jobOutdated(dataset!);
  }
  await retryJob(services, id);
}

const actions = {
  retry: { act: retryUnlessOutdated, summary: "Queue a failed or cancelled background job again" },
  cancel: { act: cancelJob, summary: "Cancel a background job" },
};

export function actOnJob(action: JobAction): UseCase<typeof byId, JobView> {
  const { act, summary } = actions[action];
  return defineUseCase({
    summary,
    role: "operator",
    input: byId,
    output: jobViewSchema,
    audit: (_, { id, kind, dataset }) => ({
      action: `job.${action}`,
      subject: dataset ?? kind,
      details: { job: id, kind },
    }),
    async run({ id }, { services, caller }) {
      const { kind } = await findJob(services.catalog, id);
      const role = jobActions[kind]?.[action];
      if (!role) throw noSuchAction(id, kind);
      if (!hasRole(caller, role)) throw forbidden(role);
      await act(services, id);
      return jobView(await findJob(services.catalog, id));
    },
  });
}
