import { z } from "zod";
import { forbidden } from "@/lib/api/errors";
import { defineUseCase, hasRole, type Role, type UseCase } from "@/lib/api/use-case";
import { wrongState } from "@/lib/jobs/errors";
import { jobStates } from "@/lib/jobs/job";
import { type JobView, jobView } from "@/lib/jobs/job-view";
import { cancelJob, findJob, retryJob } from "@/lib/jobs/queue";
import { idSchema } from "@/lib/jobs/routes";
import { type Wait, withWaits } from "./activity";
import { type JobAction, jobActions } from "./job-actions";

export type WatchedJob = JobView & { wait?: Wait };

/** Imports have their own list, and so has each source for its polls. */
export const otherWork = { kind: { notIn: ["import", "poll"] } };

export const listJobs = defineUseCase({
  summary: "List background work other than imports and polls, newest first",
  role: "viewer",
  input: z.object({
    dataset: z.string().optional(),
    state: z.enum(jobStates).optional(),
    page: z.int().min(1).max(1e6).default(1),
    size: z.int().min(1).max(1000).default(50),
  }),
  async run({ dataset, state, page, size }, { services }): Promise<{ total: number; jobs: WatchedJob[] }> {
    const where = { ...otherWork, dataset, state };
    const jobs = await services.catalog.job.findMany({
      where,
      orderBy: { id: "desc" },
      skip: (page - 1) * size,
      take: size,
    });
    return {
      total: await services.catalog.job.count({ where }),
      jobs: await withWaits(
        services,
        jobs.map((job) => jobView(job)),
      ),
    };
  },
});

const byId = z.object({ id: idSchema });

const actions = {
  retry: {
    act: retryJob,
    summary: "Queue a failed or cancelled background job again",
    done: { en: "retried here", zh: "在此重试" },
  },
  cancel: { act: cancelJob, summary: "Cancel a background job", done: { en: "cancelled here", zh: "在此取消" } },
};

export function actOnJob(action: JobAction): UseCase<typeof byId, JobView> {
  const { act, summary, done } = actions[action];
  return defineUseCase({
    summary,
    role: "operator",
    input: byId,
    audit: (_, { id, kind, dataset }: JobView) => ({
      action: `job.${action}`,
      subject: dataset ?? kind,
      details: { job: id, kind },
    }),
    async run({ id }, { services, caller }): Promise<JobView> {
      const { kind, state } = await findJob(services, id);
      const role: Role | undefined = jobActions[kind]?.[action];
      if (!role) throw wrongState(id, state, done);
      if (!hasRole(caller, role)) throw forbidden(role);
      await act(services, id);
      return jobView(await findJob(services, id));
    },
  });
}
