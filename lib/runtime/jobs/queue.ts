import type { Catalog } from "../catalog/catalog";
import type { Services } from "../services";
import { jobNotFound, wrongState } from "./errors";
import { historyAfterRetry } from "./history";
import { isFinished, type Job, unfinishedStates } from "./job";

export async function findJob(catalog: Catalog, id: number): Promise<Job> {
  const job = await catalog.job.findUnique({ where: { id } });
  if (!job) throw jobNotFound(id);
  return job;
}

const POLL_MS = 200;

/**
 * Returns the job when it has ended or `waitMs` is up. Meanwhile this process works the job's lane if nobody else
 * does, which is how a command gets its work done without a server.
 */
export async function waitForJob(
  services: Services<"catalog" | "worker">,
  id: number,
  signal: AbortSignal,
  waitMs: number = Infinity,
): Promise<Job> {
  for (const deadline = Date.now() + waitMs; ;) {
    signal.throwIfAborted();
    const ended = services.worker.nextEnd(Math.min(POLL_MS, deadline - Date.now()));
    const job = await findJob(services.catalog, id);
    if (isFinished(job) || Date.now() >= deadline) return job;
    services.worker.attend(job.lane);
    await ended;
  }
}

/** A job that has begun is ended by its worker, which alone can tell whether it is too late. */
export async function cancelJob(services: Services<"catalog" | "coordination">, id: number): Promise<void> {
  const { job } = services.catalog;
  const unstarted = await job.updateMany({
    where: { id, state: "queued", startedAt: null },
    data: { state: "cancelled", finishedAt: new Date() },
  });
  if (unstarted.count > 0) return;
  const started = await job.updateMany({
    where: { id, state: { in: unfinishedStates } },
    data: { cancelling: true, notBefore: null },
  });
  const { state, lane } = await findJob(services.catalog, id);
  if (started.count === 0 && state !== "cancelled") throw wrongState(id, state, { en: "cancelled", zh: "取消" });
  services.coordination.announce(lane);
}

export async function retryJob(services: Services<"catalog" | "coordination">, id: number): Promise<void> {
  const job = await findJob(services.catalog, id);
  if (job.state === "failed" || job.state === "cancelled") {
    const afresh = { cancelling: false, error: null, crashes: 0, faults: 0, notBefore: null, finishedAt: null };
    // If somebody else has retried it meanwhile, this changes nothing.
    await services.catalog.job.updateMany({
      where: { id, state: job.state, claim: job.claim },
      data: { ...afresh, state: "queued", resolved: false, resolvedBy: null, history: historyAfterRetry(job) },
    });
  } else if (isFinished(job)) throw wrongState(id, job.state, { en: "retried", zh: "重试" });
  services.coordination.announce(job.lane);
}
