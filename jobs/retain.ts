import { findDataset, listDatasets, openDataset } from "@/lib/features/datasets/datasets";
import { retainJob } from "@/lib/features/datasets/jobs";
import { applyRetention, expiredMonths } from "@/lib/features/datasets/retention";
import type { Services } from "@/lib/runtime/services";
import { readState } from "@/lib/store";

export const retainHandler = retainJob.handle(async (context) => {
  if (!(await findDataset(context.services.catalog, context.job.dataset!))) return;
  const { dataset, writer } = await openDataset(context);
  await applyRetention(writer, dataset.definition.retainMonths);
});

export async function queueRetention(services: Services<"catalog" | "coordination" | "store">): Promise<void> {
  for (const { name, definition } of await listDatasets(services.catalog)) {
    if (definition.retainMonths === null) continue;
    const state = await services.store.read(undefined, (session) => readState(session, name));
    if (!state || expiredMonths(state, definition.retainMonths).length === 0) continue;
    await retainJob.enqueueOnce(services, { dataset: name, input: {} });
  }
}
