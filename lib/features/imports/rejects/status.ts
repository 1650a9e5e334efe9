import { isTransient } from "@/lib/runtime/jobs/faults";
import type { Services } from "@/lib/runtime/services";
import { type ImportRejects, readImportRejects } from "@/lib/store";
import { REJECTS_WARNING, someRejected } from "../errors";
import type { ImportView } from "../import-view";

function withCounts(view: ImportView, rejectSet: ImportRejects | undefined): ImportView {
  // An import answers for its replays' rejects too, and a replay only for its own.
  const groups = rejectSet?.groups.filter(({ holder }) => rejectSet.id === view.id || holder === view.id) ?? [];
  const sum = (chosen: typeof groups): number => chosen.reduce((total, { count }) => total + count, 0);
  const unreadable = sum(groups.filter(({ cause }) => cause === "unreadable"));
  const warnings = view.warnings.flatMap((warning) =>
    warning.code !== REJECTS_WARNING ? warning : unreadable > 0 ? someRejected(unreadable) : [],
  );
  return { ...view, warnings, openRejects: sum(groups) };
}

/** Adds `openRejects`, and brings the warning about rejects up to date, so that it ends when the last one is closed. */
export async function withOpenRejects(
  { catalog, store }: Services<"catalog" | "store">,
  views: ImportView[],
  signal: AbortSignal,
): Promise<ImportView[]> {
  const rejecting = views.filter(({ counts }) => counts.rejected > 0);
  if (rejecting.length === 0) return views;
  const where = { name: { in: rejecting.map(({ dataset }) => dataset) } };
  const isShown = ({ loadIds }: ImportRejects): boolean => rejecting.some(({ id }) => loadIds.includes(id));
  const rejectSets: ImportRejects[] = [];
  try {
    for (const { id } of await catalog.dataset.findMany({ where, select: { id: true } }))
      rejectSets.push(...(await readImportRejects(store, id, signal, isShown)));
  } catch (error) {
    // The monitor is where people look during an outage of the store, so it must do without.
    if (isTransient(error)) return views;
    throw error;
  }
  const rejectSetOf = ({ id }: ImportView) => rejectSets.find(({ loadIds }) => loadIds.includes(id));
  return views.map((view) => (rejecting.includes(view) ? withCounts(view, rejectSetOf(view)) : view));
}
