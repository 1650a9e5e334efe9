import { z } from "zod";
import type { Failure } from "@/lib/core/errors";
import { failureSchema } from "@/lib/core/failure";
import { fromJson } from "@/lib/core/json";
import { datasetOfRow } from "@/lib/features/datasets/datasets";
import type { Catalog } from "@/lib/runtime/catalog/catalog";
import type { ImportView } from "../import-view";
import { AFTER_IMPORT_FAILED, DELIVERY_FAILED } from "./settled";

/** A failed delivery, for which the later ones of its dataset wait. */
export interface Hold {
  importId: number;
  datasetId: number;
  error: Failure;
}

export async function findHolds(catalog: Catalog, datasetId?: number): Promise<Hold[]> {
  const where = { datasetId, processed: false, error: { contains: `"${AFTER_IMPORT_FAILED}"` } };
  const rows = await catalog.afterImport.findMany({ where, orderBy: { publishNo: "asc" } });
  return rows.map((row) => ({ ...row, error: fromJson(failureSchema, row.error!) }));
}

/** A failed run of a dataset's SQL, and how many imports wait for it, its own among them. */
export const failedRunSchema = z.object({
  dataset: z.string(),
  importId: z.int(),
  waiting: z.int(),
  error: failureSchema,
});

export type FailedRun = z.output<typeof failedRunSchema>;

export async function findFailedRuns(catalog: Catalog): Promise<FailedRun[]> {
  const runs: FailedRun[] = [];
  for (const { importId, datasetId, error } of await findHolds(catalog)) {
    const dataset = await catalog.dataset.findUnique({ where: { id: datasetId } });
    // Once its SQL is removed nothing is held up, though the rows stay until housekeeping deletes them.
    if (!dataset || !datasetOfRow(dataset).definition.afterImport) continue;
    const waiting = await catalog.afterImport.count({ where: { datasetId, processed: false } });
    runs.push({ dataset: dataset.name, importId, waiting, error });
  }
  return runs;
}

/** A skipped file is as far as the import that brought the same bytes. */
const deliveredAs = ({ id, sameAs }: ImportView): number => sameAs ?? id;

/**
 * Adds `delivery`, and as a warning the failure that holds it up. Both are read from the row that the SQL's own
 * transaction changes, so no crash can leave them out of date.
 */
export async function withDelivery(catalog: Catalog, views: ImportView[]): Promise<ImportView[]> {
  const ids = views.filter(({ state }) => state === "done" || state === "skipped").map(deliveredAs);
  const rows = ids.length ? await catalog.afterImport.findMany({ where: { importId: { in: ids } } }) : [];
  const holds = rows.some(({ processed }) => !processed) ? await findHolds(catalog) : [];
  return views.map((view): ImportView => {
    if (view.error?.code === DELIVERY_FAILED) return { ...view, delivery: "failed" };
    // A stored result may hold a copy of a failure that has since been fixed.
    const warnings = view.warnings.filter(({ code }) => code !== AFTER_IMPORT_FAILED);
    const row = rows.find(({ importId }) => importId === deliveredAs(view));
    if (!row) return { ...view, warnings };
    if (row.processed) return { ...view, warnings, delivery: "done" };
    const hold = holds.find(({ datasetId }) => datasetId === row.datasetId);
    if (hold) warnings.push(hold.error);
    return { ...view, warnings, delivery: hold?.importId === row.importId ? "failed" : "waiting" };
  });
}
