import { z } from "zod";
import { fromJson } from "@/lib/core/json";
import { failureSchema } from "@/lib/core/failure";
import type { Caller } from "@/lib/core/roles";
import { getDataset } from "@/lib/features/datasets/datasets";
import { isAbandoned } from "@/lib/features/datasets/provisional";
import { wrongState } from "@/lib/runtime/jobs/errors";
import type { Job } from "@/lib/runtime/jobs/job";
import { findJob, retryJob } from "@/lib/runtime/jobs/queue";
import type { Services } from "@/lib/runtime/services";
import { fileGone } from "../errors";
import { followedPartOf } from "../followed";
import { findImport } from "../import-view";
import { importJob } from "../jobs";
import { saveOptions } from "../prepare-dataset";
import type { ImportOptions } from "../schemas";
import { spooledFileOf } from "../spool/spool";
import { type Choices, choicesSchema } from "./choices";
import { addUpload, reopenedUploadId } from "./uploads";

export const reopenedSchema = choicesSchema.extend({
  id: z.string().describe("The upload's"),
  file: z.string(),
  bytes: z.int(),
  dataset: z.string(),
  error: failureSchema.optional(),
});

export const isStopped = ({ state }: Job): boolean => state === "failed" || state === "cancelled";

/** What was chosen for the import. An abandoned dataset will be defined afresh, so its definition is a choice too. */
async function choicesOf({ catalog }: Services<"catalog">, job: Job): Promise<Choices> {
  const { ifAsked: _, taught: __, formerDefinition, ...given } = importJob.inputOf(job);
  // A later part of a followed file begins with lines that were loaded before, and that its import passes over.
  const options = followedPartOf(job)?.headLines ? { ...given, force: true } : given;
  if (!(await isAbandoned(catalog, job.dataset!))) return { options, columns: [] };
  const { read, columns } = formerDefinition ?? (await getDataset(catalog, job.dataset!)).definition;
  return {
    options: { ...read, ...options },
    columns: columns.map(({ name, from = name, type, format, year, ignore }) => ({
      name,
      from,
      type,
      format,
      year,
      ignore,
    })),
  };
}

/** Gives the caller a finished upload of a stopped import's file. Asking again gives the same upload. */
export async function reopenImport(
  services: Services<"catalog" | "folder">,
  importId: number,
  caller: Caller,
): Promise<z.output<typeof reopenedSchema>> {
  const job = await findImport(services.catalog, importId);
  if (!isStopped(job)) throw wrongState(importId, job.state, { en: "retried", zh: "重试" });
  if (job.spooled === null || job.parentId !== null) throw fileGone(job.file!);
  const id = reopenedUploadId(caller, job.spooled);
  await addUpload(services.folder, id, await spooledFileOf(services, job), job.fileBytes!);
  return {
    id,
    file: job.file!,
    bytes: job.fileBytes!,
    dataset: job.dataset!,
    error: fromJson(failureSchema, job.error),
    ...(await choicesOf(services, job)),
  };
}

/** Runs a stopped import again with other options. It keeps its chunks if the options do not change them. */
export async function retryWith(
  services: Services<"catalog" | "coordination">,
  job: Job,
  options: ImportOptions,
): Promise<Job> {
  const [earlier, now] = [importJob.inputOf(job).taught, options.taught];
  // An undo takes back what either try changed in the definition.
  const taught =
    earlier && now
      ? { mappings: [...earlier.mappings, ...now.mappings], read: { ...now.read, before: earlier.read.before } }
      : (now ?? earlier);
  await saveOptions(services.catalog, job.id, { ...options, taught });
  await retryJob(services, job.id);
  return findJob(services.catalog, job.id);
}
