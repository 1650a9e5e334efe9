import { fromFailure, isMillraceError } from "@/lib/core/errors";
import { cancelled } from "@/lib/runtime/jobs/errors";
import { isFinished } from "@/lib/runtime/jobs/job";
import type { JobView } from "@/lib/runtime/jobs/job-view";
import { api } from "./api";

const POLL_MS = 1000;

/** The request or its reply was lost, here or at a proxy, so the server may or may not have acted on it. */
export const gotNoAnswer = (error: unknown): boolean =>
  !isMillraceError(error) || (error.code === "SERVER_ERROR" && error.kind === "unavailable");

/** Resolves when a job has ended, and throws if it failed. The job keeps running if the page is left. */
export async function awaitJob(id: number, onProgress?: (job: JobView) => void): Promise<JobView> {
  for (;;) {
    const job = await api("GET /jobs/:id", { id, waitMs: POLL_MS }).catch(async (error: unknown) => {
      // A lost connection does not stop the job, so it does not end the wait either.
      if (!gotNoAnswer(error)) throw error;
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    });
    if (!job) continue;
    if (job.error) throw fromFailure(job.error);
    if (job.state === "cancelled") throw cancelled();
    if (isFinished(job)) return job;
    onProgress?.(job);
  }
}
