import { toFailure } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format-count";
import { isSettled } from "@/lib/features/imports/after-import/settled";
import type { ImportView } from "@/lib/features/imports/import-view";
import { cancelled } from "@/lib/runtime/jobs/errors";
import type { ApiClient } from "@/server/api/client";
import { print, warn } from "./output";
import { withRemedies } from "./remedies";
import { printable } from "./terminal-text";
import { waitUntilEnded } from "./wait";

const BAR_CELLS = 24;

function progressLine({ state, progress, bytes, delivery }: ImportView): string {
  if (delivery === "waiting") return "waiting for lookups, and then for its afterImport SQL";
  if (state === "queued" || !progress) return "waiting for its turn";
  const share = Math.min(progress.bytesRead / Math.max(bytes, 1), 1);
  const bar = "█".repeat(Math.round(share * BAR_CELLS)).padEnd(BAR_CELLS, "░");
  const speed =
    progress.secondsLeft === null
      ? progress.stages.at(-1)?.stage
      : `${formatCount(progress.rowsPerSecond)}/s  ${progress.secondsLeft} s left`;
  return `${bar} ${Math.floor(share * 100)}%  ${formatCount(progress.rows)} rows  ${speed ?? ""}`;
}

function inWords({ id, file, dataset, state, counts, skippedLines, error, delivery }: ImportView): string {
  const parts = Object.entries(counts).filter(([name, value]) => value > 0 || name === "read");
  if (skippedLines > 0)
    parts.push([`title, footer or blank ${skippedLines === 1 ? "line" : "lines"} skipped`, skippedLines]);
  const detail =
    (error && withRemedies(error)) ??
    (state === "done" ? parts.map(([name, value]) => `${formatCount(value)} ${name}`).join(", ") : "");
  const outcome = delivery && !error ? `${state}, ${delivery === "done" ? "and" : "but not"} delivered` : state;
  return printable(`Import ${id}, ${file} into ${dataset}: ${outcome}.${detail && ` ${detail}`}`);
}

/** An ended import's progress holds a timeline and a chart, which only the web pages show. */
export const withoutProgress = (view: ImportView): ImportView =>
  view.state === "running" ? view : { ...view, progress: undefined };

export function printImport(view: ImportView): Promise<void> {
  return print(withoutProgress(view), inWords);
}

/** Waits for an import, prints how it ended, and sets the exit status. */
export async function followImport(api: ApiClient, id: number): Promise<void> {
  const view = await waitUntilEnded((waitMs) => api("GET /imports/:id", { id, waitMs }), progressLine, isSettled);
  const error = view.state === "cancelled" ? toFailure(cancelled()) : view.error;
  for (const warning of view.warnings) warn(warning);
  await printImport({ ...view, error });
  if (error || (view.delivery ?? "done") !== "done") process.exitCode = 1;
}
