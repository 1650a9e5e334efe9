import { randomUUID } from "node:crypto";
import { type Failure, fromFailure, isMillraceError, toFailure } from "@/lib/core/errors";
import { failureSchema } from "@/lib/core/failure";
import { fromJson } from "@/lib/core/json";
import type { LazyConnection } from "@/lib/core/lazy-connection";
import { MAX_FILE_BYTES } from "@/lib/core/limits";
import { findShownDataset } from "@/lib/features/datasets/provisional";
import { deliveryHold, retryDelivery, waitForDelivery } from "@/lib/features/imports/after-import/wait";
import { fileTooLarge } from "@/lib/features/imports/errors";
import { queueImport } from "@/lib/features/imports/queue-import";
import { spoolBytes } from "@/lib/features/imports/spool/spool";
import { cancelled } from "@/lib/runtime/jobs/errors";
import type { Job, JobContext } from "@/lib/runtime/jobs/job";
import { findJob, retryJob } from "@/lib/runtime/jobs/queue";
import type { SourceFile } from "@/prisma/generated/sqlite/client";
import { type Connection, toRaw } from "../connections/connection";
import type { SourceDefinition } from "../definition";
import { datasetGone, leavesFileInInbox, shortDownload } from "../errors";
import { importIdsOf } from "../sources";
import type { FailedFile, PollProgress } from "../views";
import type { ChangeCheck } from "./change-check";
import type { InboxFile } from "./scan";

/** Servers drop an idle connection, so it is closed once an import has run this long. */
const IDLE_MS = 2000;

export interface Poll extends JobContext<PollProgress> {
  source: SourceDefinition;
  connection: LazyConnection<Connection>;
  changes: ChangeCheck;
}

export async function updateFile({ services }: Poll, { row }: InboxFile, change: Partial<SourceFile>): Promise<void> {
  // A worker that has lost the source's lock may find the row gone.
  await services.catalog.sourceFile.updateMany({ where: { id: row.id }, data: change });
  Object.assign(row, change);
}

/**
 * A source waits for a dataset that was dropped: if recreated from a file, it would lack its key, zone and SQL. The drop has cancelled
 * the imports of taken files, which get a new request key so that they start over.
 */
export async function assertDatasetExists(poll: Poll, files: InboxFile[]): Promise<void> {
  if (await findShownDataset(poll.services.catalog, poll.source.dataset)) return;
  for (const file of files.filter(({ row }) => row.state === "taken"))
    await updateFile(poll, file, { id: randomUUID(), state: "ready", importIds: null });
  throw datasetGone(poll.source.dataset);
}

/** Throws at the end, before anything is queued, unless the bytes are all of the file that was judged ready. */
async function* download(poll: Poll, file: InboxFile): AsyncGenerator<Uint8Array> {
  const { name, size } = file.row;
  const connection = await poll.connection.open();
  await poll.changes.assertUnchanged(connection, file);
  if (size > MAX_FILE_BYTES) throw fileTooLarge(MAX_FILE_BYTES / 2 ** 30);
  let received = 0;
  for await (const bytes of connection.read(`${toRaw(poll.source.folders.inbox)}/${file.raw}`)) {
    poll.signal.throwIfAborted();
    received += bytes.length;
    yield bytes;
  }
  await poll.changes.assertUnchanged(connection, file);
  if (received !== size) throw shortDownload(name, received, size);
}

async function queueFile(poll: Poll, file: InboxFile): Promise<number[]> {
  const { services, source, job } = poll;
  const { id: requestKey, name: fileName } = file.row;
  await updateFile(poll, file, { state: "taken", problem: null });
  const spooled = await spoolBytes(services.folder, download(poll, file));
  const request = { dataset: source.dataset, source: source.name, fileName, options: {}, startedBy: job.startedBy };
  const ids = (await queueImport(services, spooled, { ...request, requestKey })).map(({ id }) => id);
  await updateFile(poll, file, { importIds: JSON.stringify(ids) });
  return ids;
}

export function failureOf(job: Job): Failure | undefined {
  if (job.state === "cancelled") return toFailure(cancelled());
  return job.state === "failed" ? fromJson(failureSchema, job.error) : undefined;
}

/** Imports that an earlier poll saw fail through no fault of the file are resumed. */
async function retryImports(poll: Poll, file: InboxFile, ids: number[]): Promise<number[]> {
  const { services } = poll;
  await retryDelivery(services, ids, poll.job.createdAt, poll.signal);
  const failed = await services.catalog.job.findMany({ where: { id: { in: ids }, state: "failed" } });
  const retryable = failed.filter((job) => leavesFileInInbox(failureOf(job)!));
  const lost = retryable.filter((job) => job.spooled === null || failureOf(job)!.code === "FILE_GONE");
  for (const job of retryable) {
    if (lost.includes(job)) await services.catalog.job.update({ where: { id: job.id }, data: { requestKey: null } });
    else await retryJob(services, job.id);
  }
  return lost.length > 0 ? queueFile(poll, file) : ids;
}

export async function waitForImport({ services, signal, connection }: Poll, id: number): Promise<Job> {
  if (!(await waitForDelivery(services, id, signal, IDLE_MS))) {
    await connection.close();
    await waitForDelivery(services, id, signal);
  }
  return findJob(services.catalog, id);
}

/** Takes a file, from wherever an earlier poll left it, to `imported` or `failed`. Returns what failed of it. */
export async function takeFile(poll: Poll, file: InboxFile, onEnded: (job: Job) => void): Promise<FailedFile[]> {
  const { name } = file.row;
  const failures: FailedFile[] = [];
  try {
    const known = importIdsOf(file.row);
    for (const id of known ? await retryImports(poll, file, known) : await queueFile(poll, file)) {
      const job = await waitForImport(poll, id);
      onEnded(job);
      const error = failureOf(job) ?? (await deliveryHold(poll.services.catalog, job));
      if (error) failures.push({ file: job.file === name ? name : `${name}/${job.file}`, importId: id, error });
    }
  } catch (error) {
    if (!isMillraceError(error) || poll.signal.aborted) throw error;
    // Some files, such as a damaged zip, are refused before they have an import.
    failures.push({ file: name, importId: null, error: toFailure(error) });
  }
  if (failures.length > 0) await assertDatasetExists(poll, [file]);
  const errors = failures.map(({ error }) => error);
  const transient = errors.find(leavesFileInInbox);
  if (transient) throw fromFailure(transient);
  await updateFile(poll, file, {
    state: errors.length ? "failed" : "imported",
    problem: JSON.stringify(errors[0]) ?? null,
  });
  return failures;
}
