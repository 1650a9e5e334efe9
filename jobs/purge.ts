import { findDataset, openDataset } from "@/lib/features/datasets/datasets";
import { purgeJob } from "@/lib/features/imports/jobs";
import { findLeftovers } from "@/lib/features/imports/leftovers";
import type { Services } from "@/lib/runtime/services";
import { finishSwap, hiddenLoads, purgeLeftover, reshape } from "@/lib/store";

export async function queuePurge(services: Services<"catalog" | "coordination">, dataset: string): Promise<void> {
  await purgeJob.enqueueOnce(services, { dataset, input: {} });
}

export const purgeHandler = purgeJob.handle(async (context) => {
  if (!(await findDataset(context.services.catalog, context.job.dataset!))) return;
  const { dataset, writer } = await openDataset(context);
  // Until a change that was cut short is finished, the tables are not those that the loads describe.
  await finishSwap(writer);
  for (const { importId, dataset: name } of await findLeftovers(context.services)) {
    if (name !== dataset.name) continue;
    await purgeLeftover(writer, importId);
    context.advanced();
  }
  const hidden = await writer.read((session) => hiddenLoads(session, dataset.id));
  // An import that never published may have added or widened columns.
  if (writer.state.layout && !hidden.some((load) => load.state === "loading"))
    await reshape(writer, writer.state.layout);
});
