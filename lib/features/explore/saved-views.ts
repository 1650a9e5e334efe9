import { z } from "zod";
import { idSchema } from "@/lib/core/fields";
import { tooManyViews, viewTaken } from "@/lib/core/query/errors";
import { type Caller, hasRole } from "@/lib/core/roles";
import { getDataset } from "@/lib/features/datasets/datasets";
import { defineUseCase } from "@/lib/runtime/use-case";
import { viewExists } from "./errors";
import { viewInputSchema } from "./view-input";

const MAX_VIEWS = 500;

const viewSchema = z
  .object({ id: z.int(), name: z.string(), search: z.string(), savedBy: z.string(), mayChange: z.boolean() })
  .meta({ id: "SavedView" });

type Row = { id: number; name: string; search: string; ownerId: string; ownerName: string };

function viewOf({ id, name, search, ownerId, ownerName }: Row, caller: Caller): z.output<typeof viewSchema> {
  return { id, name, search, savedBy: ownerName, mayChange: ownerId === caller.id || hasRole(caller, "admin") };
}

function assertMayChange(row: Row | null, caller: Caller): void {
  if (row && !viewOf(row, caller).mayChange) throw viewTaken(row.name, row.ownerName);
}

export const listViews = defineUseCase({
  summary: "List a dataset's saved views",
  role: "viewer",
  input: z.object({ dataset: z.string() }),
  output: z.object({ views: z.array(viewSchema) }),
  async run({ dataset }, { services, caller }) {
    const { id } = await getDataset(services.catalog, dataset);
    const rows = await services.catalog.savedView.findMany({ where: { datasetId: id }, orderBy: { name: "asc" } });
    return { views: rows.map((row) => viewOf(row, caller)) };
  },
});

export const saveView = defineUseCase({
  summary: "Save a view of the explorer for everyone, or replace one's own of that name",
  role: "viewer",
  input: viewInputSchema,
  output: viewSchema,
  async run({ dataset, name, search, replace }, { services, caller }) {
    const { savedView } = services.catalog;
    const datasetId = (await getDataset(services.catalog, dataset)).id;
    const old = await savedView.findFirst({ where: { datasetId, name } });
    assertMayChange(old, caller);
    if (old && !replace) throw viewExists(name);
    if (old) return viewOf(await savedView.update({ where: { id: old.id }, data: { search } }), caller);
    if ((await savedView.count({ where: { datasetId } })) >= MAX_VIEWS) throw tooManyViews(MAX_VIEWS);
    const data = { datasetId, name, search, ownerId: caller.id, ownerName: caller.name };
    return viewOf(await savedView.create({ data }), caller);
  },
});

export const deleteView = defineUseCase({
  summary: "Delete a saved view: one's own or, for an admin, any",
  role: "viewer",
  input: z.object({ dataset: z.string(), id: idSchema }),
  output: z.void(),
  async run({ dataset, id }, { services, caller }) {
    const where = { id, datasetId: (await getDataset(services.catalog, dataset)).id };
    assertMayChange(await services.catalog.savedView.findFirst({ where }), caller);
    await services.catalog.savedView.deleteMany({ where });
  },
});
