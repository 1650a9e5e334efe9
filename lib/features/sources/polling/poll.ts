import { fromFailure, isMillraceError, toFailure } from "@/lib/core/errors";
import { failureSchema } from "@/lib/core/failure";
import { fromJson } from "@/lib/core/json";
import { AFTER_IMPORT_FAILED } from "@/lib/features/imports/after-import/settled";
import type { Job } from "@/lib/runtime/jobs/job";
import type { RawPath } from "../connections/connection";
import { CHANGED, DATASET_GONE, leavesFileInInbox, listingCutShort, REFUSED } from "../errors";
import { alertFileRefused, recordFileArrived } from "../health";
import { pollJob } from "../jobs";
import { importIdsOf } from "../sources";
import { takenStates, waitingStates } from "../states";
import type { FailedFile, PollProgress } from "../views";
import { archiveFile } from "./archive";
import { type InboxFile, scanInbox } from "./scan";
import { assertDatasetExists, type Poll, takeFile, updateFile } from "./take-file";

function errorNoteOf({ row }: InboxFile): string | undefined {
  if (row.state !== "failed") return undefined;
  const { code, message, messageZh } = fromJson(failureSchema, row.problem!);
  const imports = importIdsOf(row)?.map((id) => `import ${id}`) ?? [];
  // Notepad needs the byte order mark and CRLF line ends.
  return `\uFEFF${[[row.name, ...imports, code].join(", "), message, messageZh].join("\r\n\r\n")}\r\n`;
}

async function archive(poll: Poll, file: InboxFile, markers: RawPath[]): Promise<void> {
  const { inbox, done, error } = poll.source.folders;
  const connection = await poll.connection.open();
  // A new file may have taken the name during the import, and must stay to be imported in its turn.
  await poll.changes.assertUnchanged(connection, file);
  const note = errorNoteOf(file);
  await archiveFile(connection, { from: inbox, to: note ? error : done, file: file.raw, markers, note });
  await poll.services.catalog.sourceFile.deleteMany({ where: { id: file.row.id } });
}

/** Gives a marker that several files share, as a.csv and a.json do, to the last of them. */
function sharedMarkers(files: InboxFile[]): { own(file: InboxFile): RawPath[]; release(file: InboxFile): void } {
  const users = new Map<RawPath, number>();
  const count = ({ markers }: InboxFile, change: number): void =>
    markers.forEach((marker) => users.set(marker, (users.get(marker) ?? 0) + change));
  for (const file of files) count(file, 1);
  return {
    own: ({ markers }) => markers.filter((marker) => users.get(marker) === 1),
    release: (file) => count(file, -1),
  };
}

export interface PollOutcome {
  failedFiles: FailedFile[];
  /** When the next waiting file will have settled. */
  lookAgainAt: Date | null;
}

export function settlesAt({ settleSeconds }: Poll["source"], files: InboxFile[]): Date | null {
  const settling = files.filter(({ row }) => row.state === "settling");
  const firstMs = settling.reduce((first, { row }) => Math.min(first, row.sinceMs), Infinity);
  return settling.length > 0 ? new Date(firstMs + settleSeconds * 1000) : null;
}

/** Looks at the inbox once, and imports and moves what is ready. */
export async function pollInbox(poll: Poll, sourceId: number): Promise<PollOutcome> {
  const { services, source, job } = poll;
  const connection = await poll.connection.open();
  const all = await scanInbox(services.catalog, sourceId, source, connection);
  const files = all.filter(({ row }) => row.state !== "unmatched");
  const settling = files.filter(({ row }) => row.state === "settling");
  const progress: PollProgress = {
    ...(pollJob.view(job).progress ?? { imported: 0, repeated: 0, failed: 0, imports: [] }),
    waiting: files.filter(({ row }) => waitingStates.includes(row.state)).length,
    settling: settling.length,
  };
  // A poll that was interrupted tries again the files that it could not download or move.
  progress.failedFiles &&= progress.failedFiles.filter(({ error }) => !leavesFileInInbox(error));
  poll.report(progress);
  await assertDatasetExists(poll, files);

  const recordFailure = (failure: FailedFile): void => void (progress.failedFiles ??= []).push(failure);

  /** The poll in which it failed may have crashed before it could store that. */
  function recordIfUnlisted({ row: { name, problem } }: InboxFile): void {
    if (progress.failedFiles?.some(({ file }) => file === name || file.startsWith(`${name}/`))) return;
    recordFailure({ file: name, importId: null, error: fromJson(failureSchema, problem!) });
  }

  async function take(file: InboxFile): Promise<void> {
    const ended: Job[] = [];
    const failures = await takeFile(poll, file, (each) => {
      ended.push(each);
      if (!progress.imports.includes(each.id)) progress.imports.push(each.id);
    });
    failures.forEach(recordFailure);
    if (ended.length === 0) await alertFileRefused(services.catalog, source, file.row);
    await recordFileArrived(services.catalog, sourceId);
    const repeated = ended.every(({ state }) => state === "skipped");
    progress[file.row.state === "failed" ? "failed" : repeated ? "repeated" : "imported"]++;
    progress.waiting--;
    poll.advanced();
  }

  const markers = sharedMarkers(files);
  let refusal = connection.listingCutShort?.() ? toFailure(listingCutShort()) : undefined;
  for (const file of files.filter(({ row }) => row.state === "ready" || takenStates.includes(row.state))) {
    try {
      if (waitingStates.includes(file.row.state)) await take(file);
      if (source.readOnly) continue;
      if (file.row.state === "failed") recordIfUnlisted(file);
      await archive(poll, file, markers.own(file));
      markers.release(file);
    } catch (error) {
      if (poll.signal.aborted || !isMillraceError(error)) throw error;
      if (error.code === DATASET_GONE) throw error;
      if (error.code !== CHANGED && error.kind !== "unavailable")
        recordFailure({ file: file.row.name, importId: null, error: toFailure(error) });
      // A failed file keeps the reason that its import gave, which its error note will quote.
      if (file.row.state !== "failed") await updateFile(poll, file, { problem: JSON.stringify(toFailure(error)) });
      if (error.code === REFUSED || error.code === AFTER_IMPORT_FAILED) refusal ??= toFailure(error);
      else if (error.code !== CHANGED) throw error;
    }
  }
  if (refusal) throw fromFailure({ ...refusal, details: { othersWentOn: true } });
  return { failedFiles: progress.failedFiles ?? [], lookAgainAt: settlesAt(source, files) };
}
