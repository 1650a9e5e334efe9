import { hash } from "node:crypto";
import { type Definition, definitionSchema } from "@/lib/core/dataset/definition";
import type { Layout } from "@/lib/core/dataset/layout";
import { fromJson } from "@/lib/core/json";
import type { Catalog } from "@/lib/runtime/catalog/catalog";
import { isUniqueViolation } from "@/lib/runtime/catalog/unique-violation";
import { type JobContext, unfinishedStates } from "@/lib/runtime/jobs/job";
import type { Services } from "@/lib/runtime/services";
import { allSuffixes, assertTablesFree, holdsImports, readState, type Store, Writer } from "@/lib/store";
import { datasetNotFound, definitionChanged, nameClash } from "./errors";
import { changeJob } from "./jobs";

export interface Dataset {
  id: number;
  name: string;
  /** With its secrets sealed. */
  definition: Definition;
}

export function datasetOfRow({ id, name, definition }: { id: number; name: string; definition: string }): Dataset {
  return { id, name, definition: fromJson(definitionSchema, definition) };
}

export async function listDatasets(catalog: Catalog, except: string[] = []): Promise<Dataset[]> {
  const rows = await catalog.dataset.findMany({ where: { name: { notIn: except } }, orderBy: { foldedName: "asc" } });
  return rows.map(datasetOfRow);
}

export async function findDataset(catalog: Catalog, name: string): Promise<Dataset | undefined> {
  const row = await catalog.dataset.findUnique({ where: { name } });
  return row ? datasetOfRow(row) : undefined;
}

export async function getDataset(catalog: Catalog, name: string): Promise<Dataset> {
  const dataset = await findDataset(catalog, name);
  if (!dataset) throw datasetNotFound(name);
  return dataset;
}

/** If another call has just created it, returns that one. */
export async function createDataset(
  { catalog, store }: Services<"catalog" | "store">,
  definition: Definition,
  { provisional = false }: { provisional?: boolean } = {},
): Promise<Dataset> {
  const { name } = definition;
  const foldedName = name.toLowerCase();
  let row = await catalog.dataset.findUnique({ where: { foldedName } });
  if (!row) {
    // An attached dataset makes no tables of its own, and is often named after those that it reads.
    if (!definition.table) await store.read(undefined, (session) => assertTablesFree(session, name, allSuffixes));
    row = await catalog.dataset
      .create({ data: { name, foldedName, provisional, definition: JSON.stringify(definition) } })
      .catch((error: unknown) => {
        if (!isUniqueViolation(error)) throw error;
        return catalog.dataset.findUniqueOrThrow({ where: { foldedName } });
      });
  }
  if (row.name !== name) throw nameClash(name, row.name);
  return datasetOfRow(row);
}

function storedText(definition: Definition): string {
  // `was` asks for a rename, which has been made by the time the definition is stored.
  const columns = definition.columns.map((column) => ({ ...column, was: undefined }));
  return JSON.stringify({ ...definition, columns });
}

/** Overwrites whatever is stored. */
export async function saveDefinition(services: Services<"catalog">, { id }: Dataset, next: Definition): Promise<void> {
  await services.catalog.dataset.update({ where: { id }, data: { definition: storedText(next) } });
}

/** It changes with the stored definition, and not when an import adds or widens a column. */
export function versionOf({ id, definition }: Dataset): string {
  return hash("sha256", JSON.stringify([id, definition])).slice(0, 16);
}

/** Whether a job is still to store a definition, which would overwrite one that is saved now. */
export async function isChanging(catalog: Catalog, name: string): Promise<boolean> {
  const where = { kind: changeJob.kind, dataset: name, state: { in: unfinishedStates } };
  return (await catalog.job.count({ where })) > 0;
}

/** Stores an edit of `dataset`'s definition, unless another has been stored since it was read, or is about to be. */
export async function saveEdit(
  { catalog }: Services<"catalog">,
  dataset: Dataset,
  definition: Definition,
): Promise<void> {
  const { id, name } = dataset;
  const row = (await isChanging(catalog, name)) ? null : await catalog.dataset.findUnique({ where: { id } });
  if (!row || versionOf(datasetOfRow(row)) !== versionOf(dataset)) throw definitionChanged(name);
  const where = { id, definition: row.definition };
  const { count } = await catalog.dataset.updateMany({ where, data: { definition: storedText(definition) } });
  if (count === 0) throw definitionChanged(name);
}

/** The layout that the next import must fit. Null while there are no rows, when any layout will do. */
export function bindingLayout(store: Store, { id, name }: Dataset): Promise<Layout | null> {
  return store.read(undefined, async (session) =>
    (await holdsImports(session, id)) ? (await readState(session, name))!.layout : null,
  );
}

/** For a job in the dataset's lane, which holds its lock. */
export async function openDataset(context: JobContext): Promise<{ dataset: Dataset; writer: Writer }> {
  const { services, job, signal } = context;
  const dataset = await getDataset(services.catalog, job.dataset!);
  return { dataset, writer: await Writer.open(services.store, dataset, signal) };
}
