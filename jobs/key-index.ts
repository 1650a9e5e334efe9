import { z } from "zod";
import { findDataset } from "@/lib/features/datasets/datasets";
import { defineJob } from "@/lib/runtime/jobs/define-job";
import { isTransient } from "@/lib/runtime/jobs/faults";
import type { JobContext } from "@/lib/runtime/jobs/job";
import type { Services } from "@/lib/runtime/services";
import { lacksKeyIndex, matchIndexes, readState, type Store, Writer } from "@/lib/store";

const keyIndexJob = defineJob("keyIndex", { input: z.object({}) });

async function needsIndex(store: Store, name: string): Promise<boolean> {
  if (!store.capabilities.hasSecondaryIndexes) return false;
  return store.read(undefined, async (session) => {
    const state = await readState(session, name);
    return state ? lacksKeyIndex(session, state) : false;
  });
}

async function buildIndex({ services: { catalog, store }, job, signal }: JobContext): Promise<void> {
  const dataset = (await needsIndex(store, job.dataset!)) && (await findDataset(catalog, job.dataset!));
  if (!dataset) return;
  const writer = await Writer.open(store, dataset, signal);
  await matchIndexes(writer, writer.state.shards.months);
}

export const keyIndexHandler = keyIndexJob.handle(buildIndex);

/** The import is published already, so it does not fail for want of an index. */
export async function indexKey(context: JobContext): Promise<void> {
  await buildIndex(context).catch((err: unknown) => {
    if (isTransient(err)) throw err;
    context.services.log.warn({ err, dataset: context.job.dataset }, "the key could not be indexed");
  });
}

/** For datasets that lack the index and may never get another import. One that failed is left for a retry. */
export async function queueKeyIndexes(services: Services<"catalog" | "coordination" | "store">): Promise<void> {
  const { catalog, store } = services;
  for (const { name: dataset } of await catalog.dataset.findMany({ select: { name: true } })) {
    if (!(await needsIndex(store, dataset))) continue;
    if (await catalog.job.count({ where: { dataset, kind: keyIndexJob.kind, state: { not: "done" } } })) continue;
    await keyIndexJob.enqueue(services, { dataset, input: {} });
  }
}
