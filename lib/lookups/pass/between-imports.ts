import { withDatasetLock } from "@/lib/datasets/with-lock";
import { datasetLane, type JobContext, unfinishedStates } from "@/lib/jobs/job";
import { waitForJob } from "@/lib/jobs/queue";
import type { Writer } from "@/lib/store/writer";

/** Takes the dataset's lock for one write. Whatever waits in the dataset's own lane goes first. */
export async function betweenImports<T>(
  { services, job, signal }: JobContext,
  work: (writer: Writer) => Promise<T>,
): Promise<T> {
  const where = { lane: datasetLane(job.dataset!), state: { in: unfinishedStates } };
  const last = await services.catalog.job.findFirst({ where, orderBy: { id: "desc" }, select: { id: true } });
  if (last) await waitForJob(services, last.id, signal);
  return withDatasetLock(services, job.dataset!, signal, work);
}
