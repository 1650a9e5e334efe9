import { z } from "zod";
import { fromJson } from "@/lib/core/json";
import { isUniqueViolation } from "../catalog/unique-violation";
import type { Services } from "../services";
import { datasetLane, type Job, type JobContext, type JobEnd, type JobHandler } from "./job";
import { jobView, type JobView, jobViewSchema } from "./job-view";

/** Unless told otherwise, a job runs in its dataset's lane, and Millrace itself has started it. */
type NewJob = ({ dataset: string } | Pick<Job, "lane">) & Partial<Pick<Job, Origin | Scheduling | ImportedFile>>;
type Origin = "lane" | "dataset" | "parentId" | "startedBy";
type Scheduling = "urgent" | "requestKey" | "notBefore";
type ImportedFile =
  "file" | "fileHash" | "fileHead" | "followed" | "fileBytes" | "fileChangedAt" | "spooled" | "source";

type Queue<Input> = (services: Services<"catalog" | "coordination">, job: NewJob & { input: Input }) => Promise<Job>;

/** One kind of job. Its schemas type whoever queues it, runs it or shows it. */
export interface JobDefinition<Input, Progress, Result> {
  kind: string;
  /** With a `requestKey` that is known already, returns the job that has it. */
  enqueue: Queue<Input>;
  /** For work that finds out for itself what there is to do, of which one waiting job is enough. */
  enqueueOnce: Queue<Input>;
  inputOf(job: Pick<Job, "input">): Input;
  view(this: void, job: Job): JobView<Progress, Result>;
  viewSchema: z.ZodType<JobView<Progress, Result>>;
  /** Gives the entry for the registry in jobs/index.ts. */
  handle(
    run: (context: JobContext<Progress>, input: Input) => Promise<JobEnd<Result> | void>,
  ): Record<string, JobHandler>;
}

interface JobSchemas<Input, Progress, Result> {
  input: z.ZodType<Input>;
  progress?: z.ZodType<Progress>;
  result?: z.ZodType<Result>;
}

const laneOf = (job: NewJob): string => job.lane ?? datasetLane(job.dataset!);

/** Jobs outlive upgrades, so each schema must still accept what released versions stored. */
export function defineJob<Input, Progress = never, Result = never>(
  kind: string,
  { input, progress = z.never(), result = z.never() }: JobSchemas<Input, Progress, Result>,
): JobDefinition<Input, Progress, Result> {
  const enqueue: Queue<Input> = async ({ catalog, coordination }, fields) => {
    const data = {
      startedBy: "Millrace",
      ...fields,
      lane: laneOf(fields),
      kind,
      input: JSON.stringify(fields.input ?? {}),
    };
    const job = await catalog.job.create({ data }).catch((error: unknown) => {
      if (!fields.requestKey || !isUniqueViolation(error)) throw error;
      return catalog.job.findUniqueOrThrow({ where: { requestKey: fields.requestKey } });
    });
    coordination.announce(job.lane);
    return job;
  };
  return {
    kind,
    enqueue,
    async enqueueOnce(services, job) {
      const waiting = await services.catalog.job.findFirst({ where: { state: "queued", lane: laneOf(job), kind } });
      return waiting ?? enqueue(services, job);
    },
    inputOf: (job) => fromJson(input, job.input),
    view: (job) => ({
      ...jobView(job),
      progress: fromJson(progress, job.progress),
      result: fromJson(result, job.result),
    }),
    viewSchema: jobViewSchema.extend({ progress: progress.optional(), result: result.optional() }),
    handle: (run) => ({ [kind]: async (context) => run(context, fromJson(input, context.job.input)) }),
  };
}
