import { z } from "zod";
import { failureSchema } from "@/lib/core/failure";
import { fromJson } from "@/lib/core/json";
import { historyOf } from "./history";
import { isFinished, type Job, type JobState, jobStates } from "./job";
import { waitFields } from "./wait";

const time = z.iso.datetime();

/** A job of any kind, as the API shows it. */
export const jobViewSchema = z
  .object({
    id: z.int(),
    kind: z.string(),
    dataset: z.string().nullable(),
    state: z.enum(jobStates),
    error: failureSchema.optional().describe("Only when it has failed"),
    resolved: z.boolean().optional().describe("Only when it has failed: whether nobody need act on that"),
    resolvedBy: z.int().optional().describe("The later job that resolved its failure"),
    heldUpBy: failureSchema.optional().describe("The transient fault that it is waiting out"),
    ...waitFields,
    cancelling: z.boolean(),
    progress: z.unknown().optional(),
    result: z.unknown().optional(),
    startedBy: z.string(),
    worker: z.string().nullable(),
    createdAt: time,
    startedAt: time.nullable(),
    finishedAt: time.nullable(),
    workedMs: z.int().optional().describe("The time that it has run, without the waits between its runs"),
  })
  .meta({ id: "Job" });

export type JobView<Progress = unknown, Result = unknown> = Omit<
  z.output<typeof jobViewSchema>,
  "progress" | "result"
> & {
  progress?: Progress;
  result?: Result;
};

/** For a job of any kind. A definition's own `view` also types the progress and the result. */
export function jobView(job: Job): JobView {
  const failure = fromJson(failureSchema, job.error);
  return {
    id: job.id,
    kind: job.kind,
    dataset: job.dataset,
    state: job.state as JobState,
    error: job.state === "failed" ? failure : undefined,
    resolved: job.state === "failed" ? job.resolved : undefined,
    resolvedBy: job.resolvedBy ?? undefined,
    heldUpBy: isFinished(job) ? undefined : failure,
    cancelling: job.cancelling,
    progress: fromJson(z.unknown(), job.progress),
    result: fromJson(z.unknown(), job.result),
    startedBy: job.startedBy,
    worker: job.worker,
    createdAt: job.createdAt.toISOString(),
    startedAt: job.startedAt?.toISOString() ?? null,
    finishedAt: job.finishedAt?.toISOString() ?? null,
    workedMs: historyOf(job).workedMs,
  };
}
