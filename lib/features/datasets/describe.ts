import { z } from "zod";
import { type ColumnDefinition, type Definition, definitionSchema } from "@/lib/core/dataset/definition";
import type { Layout } from "@/lib/core/dataset/layout";
import { maskDefinition } from "@/lib/core/dataset/secrets";
import { tableSettingsSchema } from "@/lib/core/dataset/table";
import { readSnapshot } from "@/lib/store";
import { type AttachedServices, attachedTables } from "./attached-source";
import { currentLayout } from "./current-layout";
import { type Dataset, versionOf } from "./datasets";
import { fixedSettingsOf } from "./fixed-settings";

function describeColumns(declared: ColumnDefinition[], layout: Layout): ColumnDefinition[] {
  const stored = layout.columns.map(({ name, type, guessed, ...column }) => {
    const entry = declared.find((other) => other.name === name);
    const [label, from] = [entry?.label ?? column.label, entry?.from ?? column.from];
    return {
      ...entry,
      name,
      label: label === name ? undefined : label,
      from: from === name ? undefined : from,
      type,
      guessed: (guessed && !(entry?.type && !entry.guessed)) || undefined,
    };
  });
  return [...stored, ...declared.filter(({ name }) => !layout.columns.some((column) => column.name === name))];
}

function describe(dataset: Dataset, layout: Layout | null): Definition {
  const definition = maskDefinition(dataset.definition);
  if (!layout) return definition;
  // An attached definition has its time and zone written in when it is saved.
  const settled = definition.table ? {} : fixedSettingsOf(layout);
  return { ...definition, ...settled, columns: describeColumns(definition.columns, layout) };
}

/** The definition with what the files have settled filled in, and its secrets masked. Applying it changes nothing. */
export async function describeDataset(services: AttachedServices, dataset: Dataset): Promise<Definition> {
  return describe(dataset, await currentLayout(services, dataset));
}

export const versionedDefinitionSchema = z.object({
  definition: definitionSchema,
  version: z.string(),
  storedColumns: z.array(z.string()).describe("The columns that the rows have. Any other is only declared"),
});
export type VersionedDefinition = z.output<typeof versionedDefinitionSchema>;

export async function describeVersion(services: AttachedServices, dataset: Dataset): Promise<VersionedDefinition> {
  const layout = await currentLayout(services, dataset);
  const storedColumns = layout?.columns.map(({ name }) => name) ?? [];
  return { definition: describe(dataset, layout), version: versionOf(dataset), storedColumns };
}

export const datasetSummarySchema = z.object({
  name: z.string(),
  rows: z.int().nullable().describe("Null only for attached tables that have not been counted yet"),
  shards: z.int().nullable(),
  time: z.string().nullable(),
  zone: z.string(),
  key: z.array(z.string()),
  table: tableSettingsSchema.omit({ url: true }).nullable().describe("Null unless the dataset is attached"),
});
export type DatasetSummary = z.output<typeof datasetSummarySchema>;

/** Attached tables are given as last counted, so that their server's outage holds up no list. */
export async function summariseDataset(services: AttachedServices, dataset: Dataset): Promise<DatasetSummary> {
  const { name, definition } = dataset;
  const snapshot = definition.table ? undefined : await readSnapshot(services.store, name, { countsOnly: true });
  const { time = null, zone = "UTC", key } = snapshot ? fixedSettingsOf(snapshot.layout) : definition;
  const settings = { name, time, zone, key };
  if (!definition.table)
    return { ...settings, rows: snapshot?.total ?? 0, shards: snapshot?.shards.length ?? 0, table: null };
  const counted = await attachedTables(services, dataset).lastKnown();
  const table = { name: definition.table.name, writable: definition.table.writable };
  return { ...settings, rows: counted?.rows ?? null, shards: counted?.tables.length ?? null, table };
}
