import { open } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { forbidden } from "@/lib/api/errors";
import { type CallContext, hasRole } from "@/lib/api/use-case";
import { knownTargets } from "@/lib/conversion/match";
import { bindingLayout, findDataset, getDataset, saveDefinition } from "@/lib/datasets/datasets";
import { definitionFor } from "@/lib/imports/import-run";
import { prepareDataset, queueImport } from "@/lib/imports/queue-import";
import { spoolFile } from "@/lib/imports/spool";
import type { Job } from "@/lib/jobs/job";
import { type Choices, withChoices } from "./choices";
import { uploadUnfinished } from "./errors";
import { assertOwner, findUpload, removeUpload } from "./uploads";

interface Request extends Choices {
  id: string;
  dataset: string;
  /** Stores the reading settings in the dataset, for later files. */
  remember: boolean;
}

async function storeChoices(
  { dataset: name, options, columns, remember }: Request,
  { services, caller }: CallContext,
): Promise<void> {
  const known = await findDataset(services, name);
  const changesReading =
    remember && known && !isDeepStrictEqual(definitionFor(known, options).read, known.definition.read);
  if (changesReading && !hasRole(caller, "admin")) throw forbidden("admin");
  await prepareDataset(services, name, options);
  if (columns.length === 0 && !remember) return;
  const dataset = await getDataset(services, name);
  const layout = await bindingLayout(services, dataset);
  const read = remember ? definitionFor(dataset, options).read : dataset.definition.read;
  const definition = { ...dataset.definition, read, columns: withChoices(dataset.definition, layout, columns, caller) };
  // It throws for a name that no column can have, which must not be stored.
  knownTargets(definition, layout);
  await saveDefinition(services, dataset, definition);
}

/** Queues a finished upload. Asking again, as after an answer that was lost, gives the same imports. */
export async function importUpload(request: Request, context: CallContext): Promise<Job[]> {
  const { id, dataset, options } = request;
  const { services, caller } = context;
  const requestKey = `upload:${id}`;
  assertOwner(id, caller);
  const upload = await findUpload(services, id, caller).catch(async (error: unknown) => {
    const jobs = await services.catalog.job.findMany({
      where: { requestKey: { startsWith: requestKey } },
      orderBy: { id: "asc" },
    });
    return jobs.length > 0 ? jobs : Promise.reject(error);
  });
  if (Array.isArray(upload)) return upload;
  if (upload.partial) throw uploadUnfinished(upload.name);
  await storeChoices(request, context);
  const handle = await open(upload.path, "r+");
  const [spooled] = await Promise.all([spoolFile(services, upload.path), handle.sync()]).finally(() => handle.close());
  const jobs = await queueImport(services, spooled, {
    dataset,
    fileName: upload.name,
    options,
    startedBy: caller.name,
    requestKey,
  });
  await removeUpload(upload.path);
  return jobs;
}
