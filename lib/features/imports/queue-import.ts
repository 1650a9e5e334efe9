import { mkdtemp, rm } from "node:fs/promises";
import path from "node:path";
import { isMillraceError } from "@/lib/core/errors";
import { invalidInput } from "@/lib/core/request-errors";
import { getDataset } from "@/lib/features/datasets/datasets";
import { unpackArchive } from "@/lib/formats/archive";
import { isTransient } from "@/lib/runtime/jobs/faults";
import { datasetLane, type Job, unfinishedStates } from "@/lib/runtime/jobs/job";
import type { Services } from "@/lib/runtime/services";
import { splitAnswers } from "./answers";
import type { FollowedPart } from "./followed";
import { importJob } from "./jobs";
import { prepareDataset } from "./prepare-dataset";
import type { ImportOptions } from "./schemas";
import { hashFileHead } from "./spool/file-head";
import { keepIfWhole, removeSpooled, type Spooled, spoolFile, spoolPath } from "./spool/spool";

export interface ImportRequest {
  dataset: string;
  fileName: string;
  options: ImportOptions;
  startedBy: string;
  source?: string;
  /** A second request with the same key returns the first one's imports. Up to 240 characters. */
  requestKey?: string;
  /** The dataset is prepared already, and the options were chosen in a preview, which shows only a zip's first file. */
  previewed?: boolean;
  followed?: FollowedPart;
}

async function queueOne(
  services: Services<"catalog" | "coordination" | "folder">,
  file: Spooled,
  request: ImportRequest,
): Promise<Job> {
  const { dataset, fileName, options, startedBy, source, requestKey } = request;
  const fields = { lane: datasetLane(dataset), dataset, file: fileName, fileHash: file.fileHash };
  // Running an interrupted command again resumes its import, which has the same file and the same JSON text as input.
  const sameImport = { ...fields, kind: importJob.kind, input: JSON.stringify(options), parentId: null };
  const unfinished = { state: { in: unfinishedStates }, cancelling: false };
  const found = requestKey ? null : await services.catalog.job.findFirst({ where: { ...sameImport, ...unfinished } });
  // A command that was killed while it copied the file left an import that can never end.
  const interrupted = found && (await keepIfWhole(services.folder, found)) ? found : null;
  const followed = request.followed && JSON.stringify(request.followed);
  // A later part of a followed file has that file's head, but is not its beginning.
  const fileHead = request.followed?.headLines
    ? ""
    : await hashFileHead({ path: spoolPath(services.folder, file.spooled), name: fileName });
  const origin = { startedBy, source, requestKey, followed, fileHead };
  const job = interrupted ?? (await importJob.enqueue(services, { ...fields, ...file, ...origin, input: options }));
  if (job.spooled !== file.spooled) await removeSpooled(services.folder, file.spooled);
  return job;
}

async function queueArchive(
  services: Services<"catalog" | "coordination" | "folder">,
  archive: Spooled,
  request: ImportRequest,
): Promise<Job[] | undefined> {
  const folder = await mkdtemp(path.join(services.folder.temp, "unpacked-"));
  try {
    const entries = await unpackArchive(
      { path: spoolPath(services.folder, archive.spooled), name: request.fileName },
      folder,
    );
    if (!entries) return undefined;
    if (entries.length > 1 && request.options.replaces)
      throw invalidInput({
        en: "Only a single file can replace an earlier import, and this zip holds several.",
        zh: "只有单个文件才能替换先前的导入，而此 zip 中有多个文件。",
      });
    const { answers, others } = splitAnswers(request.options);
    const unpreviewed = { ...others, ifAsked: { ...others.ifAsked, ...answers } };
    const jobs: Job[] = [];
    for (const [index, entry] of entries.entries()) {
      const requestKey = request.requestKey && `${request.requestKey}#${index}`;
      jobs.push(
        await queueOne(services, await spoolFile(services.folder, entry.path), {
          ...request,
          fileName: entry.name,
          options: request.previewed && index > 0 ? unpreviewed : request.options,
          requestKey,
        }),
      );
    }
    await removeSpooled(services.folder, archive.spooled);
    return jobs;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Queues an import of the spooled file or, for a zip, of each file in it. The caller must not remove the file. */
export async function queueImport(
  services: Services<"catalog" | "coordination" | "folder" | "store" | "worker">,
  file: Spooled,
  request: ImportRequest,
): Promise<Job[]> {
  try {
    // A source's dataset was made when the source was saved. Made again here, it would lack its key, zone and SQL.
    if (request.source || request.previewed) await getDataset(services.catalog, request.dataset);
    else await prepareDataset(services, request.dataset, request.options);
    return (await queueArchive(services, file, request)) ?? [await queueOne(services, file, request)];
  } catch (error) {
    // After a fault the job may exist all the same, so housekeeping decides whether its file is removed.
    if (isMillraceError(error) && !isTransient(error)) await removeSpooled(services.folder, file.spooled);
    throw error;
  }
}
