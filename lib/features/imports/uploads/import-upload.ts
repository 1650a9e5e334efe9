import { hash } from "node:crypto";
import { open } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { isMillraceError } from "@/lib/core/errors";
import { forbidden } from "@/lib/core/request-errors";
import { hasRole } from "@/lib/core/roles";
import { checkDefinition } from "@/lib/features/datasets/check";
import { bindingLayout, saveEdit, versionOf } from "@/lib/features/datasets/datasets";
import { definitionChanged } from "@/lib/features/datasets/errors";
import { findShownDataset } from "@/lib/features/datasets/provisional";
import type { InputFile } from "@/lib/formats/types";
import type { DataFolder } from "@/lib/runtime/data-folder";
import type { Job } from "@/lib/runtime/jobs/job";
import type { CallContext } from "@/lib/runtime/use-case";
import { type DefinitionEdit, editBetween } from "../definition-edit";
import { findImport } from "../import-view";
import { checkSettings, prepareDataset } from "../prepare-dataset";
import { queueImport } from "../queue-import";
import { definitionFor } from "../run/import-run";
import type { ImportOptions } from "../schemas";
import { type Spooled, spoolFile } from "../spool/spool";
import { withChoices } from "./choices";
import { withEntry } from "./entries";
import { uploadUnfinished } from "./errors";
import { isStopped, retryWith } from "./reopen";
import type { ImportRequest } from "./requests";
import { assertOwner, removeUpload, reopenedUploadId, type Upload, withUpload } from "./uploads";

async function storeChoices(
  { dataset: name, options, columns, remember, version }: ImportRequest,
  { services, caller }: CallContext,
): Promise<DefinitionEdit | undefined> {
  const known = await findShownDataset(services.catalog, name);
  const kept = remember === true ? options : remember;
  const changesReading = kept && known && !isDeepStrictEqual(definitionFor(known, kept).read, known.definition.read);
  if (changesReading && !hasRole(caller, "admin")) throw forbidden("admin");
  await checkSettings(services, name, options);
  const dataset = await prepareDataset(services, name, options);
  if (columns.length === 0 && !kept) return undefined;
  const layout = dataset.definition.table ? null : await bindingLayout(services.store, dataset);
  const read = kept ? definitionFor(dataset, kept).read : dataset.definition.read;
  const definition = { ...dataset.definition, read, columns: withChoices(dataset.definition, layout, columns, caller) };
  // Files that share their choices name one version, and only the first of them has anything to change.
  if (isDeepStrictEqual(definition, dataset.definition)) return undefined;
  if (known && version !== undefined && version !== versionOf(known)) throw definitionChanged(name);
  await checkDefinition(services, definition, layout);
  await saveEdit(services, dataset, definition);
  return editBetween(dataset.definition, definition, layout);
}

/** Each file, sheet, table or list of an upload is imported once. No key is the beginning of another. */
function requestKeyOf({ id, entry, options: { sheet, table, records } }: ImportRequest): string {
  return `upload:${id}:${hash("sha256", JSON.stringify([entry, sheet, table, records])).slice(0, 16)}`;
}

async function spoolDurably(folder: DataFolder, file: InputFile): Promise<Spooled> {
  const handle = await open(file.path, "r+");
  const [spooled] = await Promise.all([spoolFile(folder, file.path), handle.sync()]).finally(() => handle.close());
  return spooled;
}

/** The import that `request` runs again. Into another dataset, or without its own file, it makes a new one instead. */
async function findRetried({ id, dataset, retries }: ImportRequest, context: CallContext): Promise<Job | undefined> {
  const job = retries === undefined ? undefined : await findImport(context.services.catalog, retries);
  if (job?.dataset !== dataset) return undefined;
  return !isStopped(job) || (job.spooled && reopenedUploadId(context.caller, job.spooled) === id) ? job : undefined;
}

async function queueUpload(upload: Upload, request: ImportRequest, context: CallContext): Promise<Job[]> {
  const { dataset, entry, ifAsked } = request;
  const { services, caller } = context;
  if (upload.partial) throw uploadUnfinished(upload.name);
  const retried = await findRetried(request, context);
  if (retried && !isStopped(retried)) return [retried];
  const options: ImportOptions = { ...request.options, ifAsked, taught: await storeChoices(request, context) };
  if (retried) return [await retryWith(services, retried, options)];
  const origin = { previewed: true, startedBy: caller.name, requestKey: requestKeyOf(request) };
  const queue = async (file: InputFile): Promise<Job[]> =>
    queueImport(services, await spoolDurably(services.folder, file), {
      ...origin,
      dataset,
      fileName: file.name,
      options,
    });
  return entry === undefined
    ? queue(upload)
    : withEntry(services.folder, upload, { index: entry, extent: "whole" }, queue);
}

/** Queues a finished upload. Asking again, as after an answer that was lost, gives the same imports. */
export async function importUpload(request: ImportRequest, context: CallContext): Promise<Job[]> {
  const { services, caller } = context;
  assertOwner(request.id, caller);
  try {
    const { jobs, path } = await withUpload(services.folder, request.id, caller, async (upload) => ({
      jobs: await queueUpload(upload, request, context),
      path: upload.path,
    }));
    if (!request.keep) await removeUpload(path);
    return jobs;
  } catch (error) {
    if (!isMillraceError(error) || error.code !== "UPLOAD_NOT_FOUND") throw error;
    const retried = await findRetried(request, context);
    if (retried && !isStopped(retried)) return [retried];
    const where = { requestKey: { startsWith: requestKeyOf(request) } };
    const jobs = await services.catalog.job.findMany({ where, orderBy: { id: "asc" } });
    if (jobs.length === 0) throw error;
    return jobs;
  }
}
