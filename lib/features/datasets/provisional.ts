// A dataset that an import creates is provisional until it has rows or somebody saves its definition. If its imports
// all fail, it is abandoned: it is not shown and its name is free, but it stays for their rejects and for a retry.
import { DAY_MS } from "@/lib/core/values/calendar";
import type { Catalog } from "@/lib/runtime/catalog/catalog";
import { unfinishedStates } from "@/lib/runtime/jobs/job";
import { waitForJob } from "@/lib/runtime/jobs/queue";
import type { Services } from "@/lib/runtime/services";
import { type Dataset, findDataset } from "./datasets";
import { dropJob, unfinishedImports } from "./jobs";

export async function abandonedDatasets(catalog: Catalog): Promise<string[]> {
  // Jobs are read first: an import that ends between the two reads has by then confirmed its dataset.
  const importing = await catalog.job.groupBy({ by: ["dataset"], where: unfinishedImports });
  const provisional = await catalog.dataset.findMany({ where: { provisional: true }, select: { name: true } });
  return provisional.map(({ name }) => name).filter((name) => !importing.some(({ dataset }) => dataset === name));
}

export async function isAbandoned(catalog: Catalog, name: string): Promise<boolean> {
  return (await abandonedDatasets(catalog)).includes(name);
}

export async function findShownDataset(catalog: Catalog, name: string): Promise<Dataset | undefined> {
  return (await isAbandoned(catalog, name)) ? undefined : findDataset(catalog, name);
}

export async function confirmDataset(catalog: Catalog, name: string): Promise<void> {
  await catalog.dataset.updateMany({ where: { name, provisional: true }, data: { provisional: false } });
}

/** Drops an abandoned dataset whose name differs only in letter case, since the two cannot both exist. */
export async function freeName(services: Services<"catalog" | "coordination" | "worker">, name: string): Promise<void> {
  const other = await services.catalog.dataset.findUnique({ where: { foldedName: name.toLowerCase() } });
  if (!other || other.name === name || !(await isAbandoned(services.catalog, other.name))) return;
  const drop = await dropJob.enqueue(services, { dataset: other.name, input: { datasetId: other.id } });
  await waitForJob(services, drop.id, new AbortController().signal);
}

/** Housekeeping: an abandoned dataset goes once none of its imports can be retried. */
export async function dropAbandoned(services: Services<"catalog" | "coordination">): Promise<void> {
  const { catalog } = services;
  // The day's grace spares a dataset that has just been created, and whose first import is not yet queued.
  const changedAt = { lt: new Date(Date.now() - DAY_MS) };
  const where = { name: { in: await abandonedDatasets(catalog) }, changedAt };
  for (const dataset of await catalog.dataset.findMany({ where })) {
    const retryable = { dataset: dataset.name, OR: [{ spooled: { not: null } }, { state: { in: unfinishedStates } }] };
    if (await catalog.job.count({ where: retryable })) continue;
    await dropJob.enqueue(services, { dataset: dataset.name, input: { datasetId: dataset.id } });
  }
}
