import { getDataset } from "@/lib/datasets/datasets";
import type { JobContext, JobEnd } from "@/lib/jobs/job";
import { enrichDataset, queueEnrich } from "@/lib/lookups/pass/enrich";

export async function enrichJob(context: JobContext): Promise<JobEnd> {
  return { result: await enrichDataset(context) };
}

export async function enrichAfterImport({ services, job }: JobContext): Promise<void> {
  const { name, definition } = await getDataset(services, job.dataset!);
  if (definition.lookups.some(({ when }) => when === "after")) await queueEnrich(services, name, "Millrace");
}
