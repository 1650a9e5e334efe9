import { datasetOfRow, findDataset, openDataset } from "@/lib/datasets/datasets";
import { applyRetention, expiredMonths } from "@/lib/datasets/retention";
import { datasetLane, type JobContext } from "@/lib/jobs/job";
import { enqueueOnce } from "@/lib/jobs/queue";
import type { Services } from "@/lib/services";
import { readState } from "@/lib/store/snapshot";

export async function retainJob(context: JobContext): Promise<void> {
  if (!(await findDataset(context.services, context.job.dataset!))) return;
  const { dataset, writer } = await openDataset(context);
  await applyRetention(writer, dataset.definition.retainMonths);
}

export async function queueRetention(services: Services): Promise<void> {
  for (const { name, definition } of (await services.catalog.dataset.findMany()).map(datasetOfRow)) {
    if (definition.retainMonths === null) continue;
    const state = await services.store.read(undefined, (session) => readState(session, name));
    if (!state || expiredMonths(state, definition.retainMonths).length === 0) continue;
    await enqueueOnce(services, { kind: "retain", lane: datasetLane(name), dataset: name, startedBy: "Millrace" });
  }
}
