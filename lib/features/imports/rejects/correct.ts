import type { Job } from "@/lib/runtime/jobs/job";
import type { CallContext } from "@/lib/runtime/use-case";
import { dismissRejects, readOpenRejects } from "@/lib/store";
import type { Correction } from "./correction";
import { cellUnknown, rejectClosed } from "./errors";
import { originalImport, queueReplay } from "./queue-replay";
import { splitRecord } from "./record-cells";
import { layoutOf, selectRejects } from "./selection";

/** The rejects of an import, which may be named by one of its replays. */
async function rejectsOf({ services, signal }: CallContext, importId: number): ReturnType<typeof selectRejects> {
  const { id, dataset } = await originalImport(services.catalog, importId);
  return selectRejects(services, { dataset: dataset!, import: id }, signal);
}

export async function correctReject(context: CallContext, { id, row, cells: changes }: Correction): Promise<Job> {
  const { services, signal } = context;
  const { dataset, rejectSets } = await rejectsOf(context, id);
  const [rejectSet] = rejectSets;
  if (!rejectSet) throw rejectClosed(id, row);
  const [reject] = await services.store.read(signal, (session) =>
    readOpenRejects(session, rejectSet, {}, { afterRow: row - 1, limit: 1 }),
  );
  if (reject?.row !== row) throw rejectClosed(id, row);
  const { format, names } = await layoutOf(services.store, dataset, rejectSet, signal);
  const { cells } = splitRecord(format, reject.text);
  for (const [name, cell] of Object.entries(changes)) {
    if (!names.includes(name)) throw cellUnknown(name, names);
    cells[names.indexOf(name)] = cell ?? "";
  }
  return queueReplay(context, rejectSet.id, { mended: [[row, cells]] });
}

export async function dismiss(context: CallContext, importId: number, rows: number[]): Promise<number> {
  const [rejectSet] = (await rejectsOf(context, importId)).rejectSets;
  return rejectSet ? dismissRejects(context.services.store, rejectSet, rows, context.signal) : 0;
}
