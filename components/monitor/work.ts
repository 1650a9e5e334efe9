import { useTranslations } from "next-intl";
import { z } from "zod";
import { useApi } from "@/components/api";
import type { ImportDetail } from "@/lib/features/admin/monitor/imports";
import type { Work } from "@/lib/features/admin/monitor/overview";
import { isSettled } from "@/lib/features/imports/after-import/settled";
import type { ImportView } from "@/lib/features/imports/import-view";
import { isFinished } from "@/lib/runtime/jobs/job";

const ENDING_REFRESH_MS = 200;
/** Planning and publishing take less, and so does all of a small import. */
const SHORT_STAGE_MS = 1500;

export function isImport(work: Work): work is ImportView {
  return "file" in work;
}

/** How often to ask again: each second while something moves. */
export function refreshMs(moving: boolean): number {
  return moving ? 1000 : 4000;
}

/** The same for one import, and more often when it may be about to end, so that its end shows without delay. */
export function importRefreshMs(detail: ImportDetail): number {
  const { progress, nowMs, createdAt } = detail;
  const stageMs = nowMs - (progress?.stages.at(-1)?.at ?? Date.parse(createdAt));
  const secondsLeft = progress?.secondsLeft ?? null;
  const mayEnd = secondsLeft === null ? stageMs < SHORT_STAGE_MS : secondsLeft <= 1;
  return mayEnd && !isFinished(detail) ? ENDING_REFRESH_MS : refreshMs(!isSettled(detail));
}

/** What jobs other than imports report, if they can tell. */
const stepsSchema = z.object({ done: z.number(), total: z.number().positive() });

/** From 0 to 1, where the work can tell. */
export function fractionDone(work: Work): number | undefined {
  if (isImport(work)) return (work.progress?.bytesRead ?? 0) / Math.max(work.bytes, 1);
  const steps = stepsSchema.safeParse(work.progress).data;
  return steps && steps.done / steps.total;
}

/** Jobs that earlier versions ran have no `workedMs`. */
export function tookMs({ startedAt, finishedAt, workedMs }: Work): number | undefined {
  return startedAt && finishedAt ? (workedMs ?? Date.parse(finishedAt) - Date.parse(startedAt)) : undefined;
}

/** Whether the upload wizard can take an import's file again. A replay has no file of its own to show. */
export function canReopen(work: Work): boolean {
  return isImport(work) && ["failed", "cancelled"].includes(work.state) && work.fileKept && work.parentId === null;
}

/** A smaller import's time is mostly start-up, so its rate would mislead. */
const MIN_ROWS_FOR_RATE = 10_000;

export function rateOf({ progress }: ImportView): number | undefined {
  return progress && progress.rows >= MIN_ROWS_FOR_RATE ? progress.rowsPerSecond : undefined;
}

/** A dataset that was dropped, or whose only imports have failed, has no page to lead to. */
export function useHasDatasetPage({ dataset, state }: ImportView): boolean {
  const { data } = useApi("GET /datasets", {}, { enabled: state !== "done" });
  return state === "done" || Boolean(data?.datasets.some(({ name }) => name === dataset));
}

export function useKindName(): (kind: string) => string {
  const t = useTranslations("monitor.kinds");
  return (kind) => (t.has(kind) ? t(kind) : kind);
}
