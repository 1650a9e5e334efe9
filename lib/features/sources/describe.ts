import { nextRuns } from "@/lib/core/cron";
import { type Failure, toFailure } from "@/lib/core/errors";
import { failureSchema } from "@/lib/core/failure";
import { fromJson } from "@/lib/core/json";
import { findShownDataset } from "@/lib/features/datasets/provisional";
import { AFTER_IMPORT_FAILED } from "@/lib/features/imports/after-import/settled";
import { findFailedRuns } from "@/lib/features/imports/after-import/status";
import { importJob } from "@/lib/features/imports/jobs";
import type { Catalog } from "@/lib/runtime/catalog/catalog";
import { datasetLane, type Job, unfinishedStates } from "@/lib/runtime/jobs/job";
import type { SourceFile } from "@/prisma/generated/sqlite/client";
import { DATASET_GONE, datasetGone, leavesFileInInbox } from "./errors";
import { pollJob } from "./jobs";
import { countWaitingFiles, definitionOf, importIdsOf, isLate, type Source, sourceLane, versionOf } from "./sources";
import type { FileState } from "./states";
import { type FailedFile, type InboxFileView, pollCountsSchema, type PollView, type SourceView } from "./views";

const timeOf = (date: Date | null | undefined): string | null => date?.toISOString() ?? null;

function healthOf(source: Source, error: Failure | null): SourceView["status"]["health"] {
  if (source.paused) return "paused";
  if (error) return "failing";
  if (isLate(source)) return "late";
  return source.lastPollAt ? "ok" : "new";
}

function nextPollOf(source: Source): Date | undefined {
  const { schedule, zone } = definitionOf(source);
  if (!schedule || source.paused) return undefined;
  const from = new Date(Math.max(Date.now(), source.backOffUntil?.getTime() ?? 0));
  const [scheduled] = nextRuns({ cron: schedule, zone }, 1, from);
  return source.lookAgainAt && scheduled && source.lookAgainAt < scheduled ? source.lookAgainAt : scheduled;
}

/** The failed delivery that holds the dataset's imports up now. The one that a poll noted may be fixed by now. */
async function deliveryFailure(catalog: Catalog, dataset: string): Promise<Failure | null> {
  return (await findFailedRuns(catalog)).find((run) => run.dataset === dataset)?.error ?? null;
}

/** A missing dataset is looked up now, so that the error comes and goes without waiting for the next poll. */
async function errorOf(catalog: Catalog, source: Source): Promise<Failure | null> {
  const { dataset } = definitionOf(source);
  if (!(await findShownDataset(catalog, dataset))) return toFailure(datasetGone(dataset));
  const stored = fromJson(failureSchema, source.error);
  if (stored?.code === AFTER_IMPORT_FAILED) return deliveryFailure(catalog, dataset);
  return stored && stored.code !== DATASET_GONE ? stored : null;
}

/** Polls that find nothing come every few minutes, and must not push a failed file out of sight. */
async function latestFailedFiles(catalog: Catalog, { name, lastFileAt }: Source): Promise<FailedFile[]> {
  if (!lastFileAt) return [];
  const poll = await catalog.job.findFirst({
    where: { lane: sourceLane(name), startedAt: { lte: lastFileAt } },
    orderBy: { id: "desc" },
  });
  const failed = poll ? describePoll(poll).failedFiles.filter(({ error }) => !leavesFileInInbox(error)) : [];
  if (failed.length === 0) return [];
  // An import that has since been retried, made good by another or dismissed needs nobody's attention.
  const settled = await catalog.job.findMany({
    where: {
      id: { in: failed.flatMap(({ importId }) => importId ?? []) },
      OR: [{ resolved: true }, { state: "done" }],
    },
    select: { id: true },
  });
  const ids = new Set(settled.map(({ id }) => id));
  return failed.filter(({ importId }) => importId === null || !ids.has(importId));
}

export async function describeSource(catalog: Catalog, source: Source): Promise<SourceView> {
  const poll = await catalog.job.findFirst({
    where: { lane: sourceLane(source.name), state: { in: unfinishedStates } },
  });
  const error = await errorOf(catalog, source);
  return {
    ...definitionOf(source),
    status: {
      version: versionOf(source),
      health: healthOf(source, error),
      paused: source.paused,
      polling: poll !== null,
      error,
      heldUpBy: (poll && pollJob.view(poll).heldUpBy) ?? null,
      failedFiles: await latestFailedFiles(catalog, source),
      lastPollAt: timeOf(source.lastPollAt),
      lastFileAt: timeOf(source.lastFileAt),
      nextPollAt: timeOf(nextPollOf(source)),
      waiting: await countWaitingFiles(catalog, source),
    },
  };
}

export function describePoll(job: Job): PollView {
  const { id, state, startedBy, createdAt, finishedAt, progress } = pollJob.view(job);
  return {
    id,
    state,
    startedBy,
    createdAt,
    finishedAt,
    tally: progress ? pollCountsSchema.parse(progress) : null,
    failedFiles: progress?.failedFiles ?? [],
    error: fromJson(failureSchema, job.error) ?? null,
  };
}

export async function describeFiles(catalog: Catalog, source: Source, rows: SourceFile[]): Promise<InboxFileView[]> {
  const { dataset, settleSeconds } = definitionOf(source);
  const unfinished = { lane: datasetLane(dataset), state: { in: unfinishedStates } };
  const ahead = await catalog.job.findFirst({ where: { ...unfinished, kind: importJob.kind }, orderBy: { id: "asc" } });
  // A job that waits out a fault holds up all the others of its dataset.
  const held = await catalog.job.findFirst({ where: { ...unfinished, error: { not: null } } });
  const undelivered = await deliveryFailure(catalog, dataset);
  return rows.map((row) => {
    const { name, size, modifiedMs, sinceMs, state, problem } = row;
    const own = importIdsOf(row) ?? [];
    const queued = state === "ready" || (state === "taken" && own.length > 0);
    const noted = fromJson(failureSchema, problem ?? (queued && held ? held.error : null)) ?? null;
    const wasHeld = noted?.code === AFTER_IMPORT_FAILED;
    return {
      name,
      size,
      modifiedAt: modifiedMs ? timeOf(new Date(modifiedMs)) : null,
      state: wasHeld && !undelivered ? "imported" : (state as FileState),
      readyAt: state === "settling" ? timeOf(new Date(sinceMs + settleSeconds * 1000)) : null,
      importId: own[0] ?? null,
      behind: queued && ahead && !own.includes(ahead.id) ? ahead.id : null,
      problem: wasHeld ? undelivered : noted,
    };
  });
}
