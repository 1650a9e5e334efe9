import type { Plan } from "@/lib/convert/types";
import type { Format, InputFile } from "@/lib/formats/types";
import type { Catalog } from "@/lib/runtime/catalog/catalog";
import type { Job } from "@/lib/runtime/jobs/job";
import type { CallContext } from "@/lib/runtime/use-case";
import { countOf, type ImportRejects, walkOpenRejects } from "@/lib/store";
import { findImport } from "../import-view";
import { importJob } from "../jobs";
import { removeSpooled, spoolBytes, spoolPath } from "../spool/spool";
import { commaFieldsOf } from "./decimal-separators";
import {
  correctionCountDiffers,
  correctionForeign,
  correctionUnlike,
  correctionUnplaced,
  notReplayable,
} from "./errors";
import type { CorrectedLine } from "./read-corrected";
import { type Cells, splitRecord } from "./record-cells";
import type { ReplayRequest } from "./replay-request";
import { resembles } from "./resembles";
import { layoutOf, planOf, type Selection, selectRejects } from "./selection";

/** The import that first read the records: this one or, if it is a replay, its parent. */
export async function originalImport(catalog: Catalog, id: number): Promise<Job> {
  const job = await findImport(catalog, id);
  const original = job.parentId === null ? job : await findImport(catalog, job.parentId);
  if (original.state !== "done") throw notReplayable(original.id, original.state);
  return original;
}

export async function queueReplay(
  { services, caller }: CallContext,
  parentId: number,
  request: ReplayRequest,
): Promise<Job> {
  const { dataset, file, input } = await findImport(services.catalog, parentId);
  const { onDuplicate } = importJob.inputOf({ input });
  const spooled = await spoolBytes(services.folder, [Buffer.from(JSON.stringify({ parentId, ...request }))]);
  const job = { dataset: dataset!, file, parentId, startedBy: caller.name };
  return importJob.enqueue(services, { ...job, ...spooled, input: { onDuplicate } });
}

/** Queues a replay, oldest first, for each import that has such rejects, and in any case for one that is named. */
export async function replayAsTheyAre(context: CallContext, selection: Selection): Promise<Job[]> {
  const request = { reason: selection.reason, column: selection.column };
  const { dataset, rejectSets } = await selectRejects(context.services, selection, context.signal);
  if (selection.import !== undefined) {
    const original = await originalImport(context.services.catalog, selection.import);
    return original.dataset === dataset.name ? [await queueReplay(context, original.id, request)] : [];
  }
  const jobs: Job[] = [];
  for (const rejectSet of rejectSets.reverse())
    if (countOf(rejectSet, request) > 0) jobs.push(await queueReplay(context, rejectSet.id, request));
  return jobs;
}

/** The file that rejects came from. */
interface Original {
  plan: Plan;
  format: Format;
  recordOf(this: void, line: CorrectedLine): Cells | string;
}

type Placed = Map<ImportRejects, Map<number, CorrectedLine>>;

function placeByRow(
  file: InputFile,
  lines: CorrectedLine[],
  rejectSets: ImportRejects[],
  only: ImportRejects | undefined,
): Placed {
  const placed: Placed = new Map();
  for (const line of lines) {
    const [importId, row] = [Number(line.cells.get("_import") ?? only?.id), Number(line.cells.get("_row"))];
    if (!Number.isInteger(importId) || !Number.isInteger(row)) throw correctionUnplaced(file.name, line.line);
    const rejectSet = rejectSets.find(({ id }) => id === importId);
    if (!rejectSet) throw correctionForeign(file.name, importId);
    const rows = placed.get(rejectSet) ?? new Map<number, CorrectedLine>();
    if (rows.has(row)) throw correctionUnplaced(file.name, line.line);
    placed.set(rejectSet, rows.set(row, line));
  }
  return placed;
}

/** Pairs the lines of a file without `_row` with the open rejects, in order. Each must resemble its reject. */
async function placeInOrder(
  { services, signal }: CallContext,
  file: InputFile,
  lines: CorrectedLine[],
  rejectSet: ImportRejects,
  { plan, format, recordOf }: Original,
): Promise<Placed> {
  const open = countOf(rejectSet, {});
  if (open > 0 && open !== lines.length) throw correctionCountDiffers(file.name, lines.length, open);
  const cellsOf = (record: Cells | string): Cells =>
    Array.isArray(record) ? record : splitRecord(format, record).cells;
  const rows = new Map<number, CorrectedLine>();
  for await (const batch of walkOpenRejects(services.store, rejectSet, {}, signal)) {
    for (const { row, text, column } of batch) {
      const line = lines[rows.size]!;
      const faulty = plan.columns[plan.layout.columns.findIndex(({ name }) => name === column)]?.fields ?? [];
      if (!resembles(cellsOf(text), cellsOf(recordOf(line)), faulty)) throw correctionUnlike(file.name, line.line, row);
      rows.set(row, line);
    }
  }
  return new Map([[rejectSet, rows]]);
}

/** Queues a replay for each import with lines in the request's body. The whole body is checked before any is queued. */
export async function replayCorrected(context: CallContext, selection: Selection, fileName: string): Promise<Job[]> {
  const { services, signal, body } = context;
  const { readCorrected, recordMaker } = await import("./read-corrected");
  const original =
    selection.import === undefined ? undefined : await originalImport(services.catalog, selection.import);
  const { dataset, rejectSets } = await selectRejects(services, { ...selection, import: original?.id }, signal);
  const only = original && rejectSets[0];
  const { spooled } = await spoolBytes(services.folder, body ?? [], { durable: false });
  const file = { path: spoolPath(services.folder, spooled), name: fileName };
  const known = only ? (await layoutOf(services.store, dataset, only, signal)).format.fields : [];
  const lines = await readCorrected(file, known, signal).finally(() => removeSpooled(services.folder, spooled));
  if (original && (!only || lines.length === 0)) return [await queueReplay(context, original.id, { mended: [] })];

  async function originalOf(rejectSet: ImportRejects): Promise<Original> {
    const plan = await planOf(services.store, dataset, rejectSet.id, signal);
    const { format } = await layoutOf(services.store, dataset, rejectSet, signal);
    return { plan, format, recordOf: recordMaker(file, format, commaFieldsOf(plan, dataset.definition.read)) };
  }
  const numbered = !only || lines.some(({ cells }) => cells.has("_row"));
  const placed = numbered
    ? placeByRow(file, lines, rejectSets, only)
    : await placeInOrder(context, file, lines, only, await originalOf(only));
  const requests: Array<[parentId: number, request: ReplayRequest]> = [];
  for (const [rejectSet, rows] of placed) {
    const { recordOf } = await originalOf(rejectSet);
    requests.push([rejectSet.id, { mended: [...rows].map(([row, line]) => [row, recordOf(line)]) }]);
  }
  const jobs: Job[] = [];
  for (const [parentId, request] of requests.sort(([a], [b]) => a - b))
    jobs.push(await queueReplay(context, parentId, request));
  return jobs;
}
