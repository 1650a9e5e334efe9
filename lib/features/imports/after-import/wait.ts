import { type Failure, toFailure } from "@/lib/core/errors";
import { enrichLane } from "@/lib/features/lookups/pass/enrich";
import type { Catalog } from "@/lib/runtime/catalog/catalog";
import { datasetLane, isFinished, type Job, unfinishedStates } from "@/lib/runtime/jobs/job";
import { findJob, waitForJob } from "@/lib/runtime/jobs/queue";
import type { Services } from "@/lib/runtime/services";
import { importView } from "../import-view";
import { afterImportJob, importJob } from "../jobs";
import { importUndone } from "./errors";
import { heldBy, isSettled } from "./settled";
import { withDelivery } from "./status";

const POLL_MS = 200;

type Waiting = Services<"catalog" | "coordination" | "worker">;

export function queueDelivery(
  services: Services<"catalog" | "coordination">,
  dataset: string,
  input: { retry?: boolean; requested?: boolean } = {},
  startedBy = "Millrace",
): Promise<Job> {
  return (input.retry ? afterImportJob.enqueue : afterImportJob.enqueueOnce)(services, { dataset, startedBy, input });
}

/**
 * Waits until an import has ended and is delivered or held up, and returns false if `waitMs` is up first. Meanwhile
 * this process does the lookup pass and the delivery if nobody else does.
 */
export async function waitForDelivery(
  services: Waiting,
  id: number,
  signal: AbortSignal,
  waitMs = Infinity,
): Promise<boolean> {
  const { catalog, worker } = services;
  for (const deadline = Date.now() + waitMs; ;) {
    const job = await waitForJob(services, id, signal, deadline - Date.now());
    if (!isFinished(job)) return false;
    const [view] = await withDelivery(catalog, [importView(job)]);
    // A delivery that failed meanwhile may have changed the job, and deleted the row that said it was waiting.
    if (isSettled(view!) && (view!.delivery || (await findJob(catalog, id)).state === job.state)) return true;
    if (Date.now() >= deadline) return false;
    const lanes = [datasetLane(job.dataset!), enrichLane(job.dataset!)];
    const busy = await catalog.job.count({ where: { lane: { in: lanes }, state: { in: unfinishedStates } } });
    if (!busy) await queueDelivery(services, job.dataset!);
    for (const lane of lanes) worker.attend(lane);
    await worker.nextEnd(Math.min(POLL_MS, deadline - Date.now()));
  }
}

/** Why an import that was published is not delivered: a failure holds it up, or somebody has undone it. */
export async function deliveryHold(catalog: Catalog, job: Job): Promise<Failure | undefined> {
  if (job.state === "undone") return toFailure(importUndone(job.id));
  const [view] = await withDelivery(catalog, [importView(job)]);
  const hold = heldBy(view!);
  return hold && { ...hold, kind: "invalid" };
}

/** Tries the failed delivery that holds these imports up once more, unless that was done after `since`. */
export async function retryDelivery(services: Waiting, ids: number[], since: Date, signal: AbortSignal): Promise<void> {
  const { catalog } = services;
  for (const job of await catalog.job.findMany({ where: { id: { in: ids }, kind: importJob.kind } })) {
    if (!(await deliveryHold(catalog, job))) continue;
    const recent = { dataset: job.dataset, kind: afterImportJob.kind, createdAt: { gte: since } };
    if (await catalog.job.count({ where: recent })) return;
    await waitForJob(services, (await queueDelivery(services, job.dataset!, { retry: true })).id, signal);
  }
}
