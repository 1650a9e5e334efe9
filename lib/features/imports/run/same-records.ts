import { inspectFor } from "@/lib/convert/plan/plan";
import type { ReadSettings } from "@/lib/core/dataset/read-settings";
import { handlerOf } from "@/lib/formats/registry";
import type { Reading } from "@/lib/formats/types";
import type { Job } from "@/lib/runtime/jobs/job";
import type { Load } from "@/lib/store";
import { importJob } from "../jobs";
import type { LoadReader } from "../loads";
import type { ImportRun } from "./import-run";

/** What it takes to compare a file with earlier imports. A preview has this much too, with no job and no lock. */
export interface IncomingFile extends Pick<ImportRun, "services" | "file" | "options" | "definition"> {
  job: Pick<Job, "id" | "dataset" | "file" | "fileBytes" | "fileHash" | "fileHead" | "followed" | "parentId">;
  writer: LoadReader;
}

/** The settings that choose which of a file's records are read. */
const CHOOSING = ["sheet", "table", "records", "skipLines", "skipAfterHeader", "skipFooter", "header"] as const;

const chooses = (settings: ReadSettings): boolean => CHOOSING.some((setting) => settings[setting] !== undefined);

/** Which part of the file holds the records, however it was chosen: a sheet is the same by name and by number. */
function placeOf({ packing, format, start }: Reading): string {
  const sheet = "sheet" in packing ? packing.sheet : null;
  return JSON.stringify([sheet, start.row, handlerOf(format).selectionOf(format)]);
}

/** Of the imports of the same bytes, those that read the same part of the file. */
export async function withSameRecords(
  { services, file, definition, writer }: IncomingFile,
  loads: Load[],
): Promise<Load[]> {
  if (loads.length === 0) return loads;
  const jobs = await services.catalog.job.findMany({ where: { id: { in: loads.map(({ id }) => id) } } });
  // A guess may come out otherwise once the dataset knows its columns, and that does not make the file a new one.
  if (![definition.read, ...jobs.map((job) => importJob.inputOf(job))].some(chooses)) return loads;
  const { maxColumns } = services.store.capabilities;
  const place = placeOf(await inspectFor({ file, definition, layout: writer.state.layout, maxColumns }));
  return loads.filter(({ attempt }) => placeOf(attempt.plan.reading) === place);
}
