// A job may take several runs. Its history says when it stopped and resumed, and how long it has worked.
import { z } from "zod";
import { fromJson } from "@/lib/core/json";
import type { Job } from "./job";

const MAX_EVENTS = 50;

export const jobEventSchema = z.object({
  event: z
    .enum(["cancelled", "failed", "retried", "paused", "crashed", "resumed"])
    .describe("A job is paused by urgent work, a shutdown or a transient fault"),
  at: z.int().describe("Milliseconds from 1970"),
});
export type JobEvent = z.output<typeof jobEventSchema>;

const historySchema = z.object({
  /** The present state is not among them, if it is a final one. */
  events: z.array(jobEventSchema),
  workedMs: z.int().optional(),
  /** When its worker last wrote this, which dates a crash. */
  aliveAt: z.int().optional(),
});
type History = z.output<typeof historySchema>;

export const historyOf = (job: Pick<Job, "history">): History => fromJson(historySchema, job.history) ?? { events: [] };

const stored = (history: History): string => JSON.stringify({ ...history, events: history.events.slice(-MAX_EVENTS) });

/** The history of a failed or cancelled job that is being queued again. */
export function historyAfterRetry(job: Job): string {
  const history = historyOf(job);
  const end: JobEvent = { event: job.state === "failed" ? "failed" : "cancelled", at: job.finishedAt!.getTime() };
  return stored({ ...history, events: [...history.events, end, { event: "retried", at: Date.now() }] });
}

/** Records one run of a job, which is given as it was before that run claimed it. */
export class RunHistory {
  private readonly startMs = Date.now();
  private readonly before: History;
  private readonly events: JobEvent[];

  constructor(job: Job) {
    this.before = historyOf(job);
    this.events = [...this.before.events];
    if (job.state === "running") this.events.push({ event: "crashed", at: this.before.aliveAt ?? this.startMs });
    if (job.startedAt && !job.cancelling) this.events.push({ event: "resumed", at: this.startMs });
  }

  soFar(): string {
    return this.with(this.events);
  }

  /** An outage causes a try every few seconds. Tries that got no further belong to the pause before them. */
  paused(advanced: boolean): string {
    if (!advanced && this.before.events.at(-1)?.event === "paused" && this.events.at(-2)?.event === "paused")
      return stored(this.before);
    return this.with([...this.events, { event: "paused", at: Date.now() }]);
  }

  private with(events: JobEvent[]): string {
    const aliveAt = Date.now();
    return stored({ events, workedMs: (this.before.workedMs ?? 0) + aliveAt - this.startMs, aliveAt });
  }
}
