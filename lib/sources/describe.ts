import { nextRuns } from "@/lib/cron";
import type { Failure, Notice } from "@/lib/errors";
import { datasetLane, type Job, parseJson, unfinishedStates } from "@/lib/jobs/job";
import type { Services } from "@/lib/services";
import type { SourceFile } from "@/prisma/generated/sqlite/client";
import { definitionOf, isLate, type Source, sourceLane } from "./sources";
import {
  type FileState,
  type InboxFileView,
  type PollProgress,
  type PollView,
  type SourceHealth,
  type SourceView,
  waitingStates,
} from "./views";

const timeOf = (date: Date | null | undefined): string | null => date?.toISOString() ?? null;

function healthOf(source: Source): SourceHealth {
  if (source.paused) return "paused";
  if (source.error) return "failing";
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

export async function describeSource({ catalog }: Services, source: Source): Promise<SourceView> {
  const polls = await catalog.job.count({ where: { lane: sourceLane(source.name), state: { in: unfinishedStates } } });
  return {
    ...definitionOf(source),
    status: {
      health: healthOf(source),
      paused: source.paused,
      polling: polls > 0,
      error: parseJson<Failure>(source.error) ?? null,
      lastPollAt: timeOf(source.lastPollAt),
      lastFileAt: timeOf(source.lastFileAt),
      nextPollAt: timeOf(nextPollOf(source)),
      waiting: await catalog.sourceFile.count({ where: { sourceId: source.id, state: { in: waitingStates } } }),
    },
  };
}

export function describePoll(job: Job): PollView {
  const progress = parseJson<PollProgress>(job.progress);
  const { imports: _, ...tally } = progress ?? ({} as PollProgress);
  return {
    id: job.id,
    state: job.state,
    startedBy: job.startedBy,
    createdAt: job.createdAt.toISOString(),
    finishedAt: timeOf(job.finishedAt),
    tally: progress ? tally : null,
    error: parseJson<Notice>(job.error) ?? null,
  };
}

export async function describeFiles(
  { catalog }: Services,
  source: Source,
  rows: SourceFile[],
): Promise<InboxFileView[]> {
  const { dataset, settleSeconds } = definitionOf(source);
  const ahead = await catalog.job.findFirst({
    where: { lane: datasetLane(dataset), kind: "import", state: { in: unfinishedStates } },
    orderBy: { id: "asc" },
  });
  return rows.map(({ name, size, modifiedMs, sinceMs, state, importIds, problem }) => {
    const own = parseJson<number[]>(importIds) ?? [];
    const queued = state === "ready" || (state === "taken" && own.length > 0);
    return {
      name,
      size,
      modifiedAt: modifiedMs ? timeOf(new Date(modifiedMs)) : null,
      state: state as FileState,
      readyAt: state === "settling" ? timeOf(new Date(sinceMs + settleSeconds * 1000)) : null,
      importId: own[0] ?? null,
      behind: queued && ahead && !own.includes(ahead.id) ? ahead.id : null,
      problem: parseJson<Notice>(problem) ?? null,
    };
  });
}
