import type { Command } from "commander";
import { formatCount } from "@/lib/core/format-count";
import { enrichJob } from "@/lib/features/lookups/jobs";
import type { JobView } from "@/lib/runtime/jobs/job-view";
import type { ApiClient } from "@/server/api/client";
import { apiCommand } from "../connection";
import { print } from "../output";
import { printable } from "../terminal-text";
import { finishJob } from "../wait";

function progressLine(job: JobView): string {
  const { progress } = enrichJob.viewSchema.parse(job);
  if (!progress?.total) return "waiting for its turn";
  const { columns, done, total, asked } = progress;
  return printable(
    `${columns.join(", ")}: ${formatCount(done)} of ${formatCount(total)} rows, ${formatCount(asked)} values asked`,
  );
}

async function enrich(
  api: ApiClient,
  dataset: string,
  { afresh, cancel }: { afresh?: boolean; cancel?: boolean },
): Promise<void> {
  if (cancel) {
    const reply = await api("DELETE /datasets/:dataset/enrich", { dataset });
    return print(reply, ({ cancelled }) => (cancelled ? "Cancelled. What is filled stays." : "No pass was running."));
  }
  const queued = await api("POST /datasets/:dataset/enrich", { dataset, afresh });
  const { id, state, result } = enrichJob.viewSchema.parse(await finishJob(api, queued.id, progressLine));
  await print(
    { id, dataset, state, ...result! },
    ({ asked, notFound }) =>
      `${dataset} is filled: ${formatCount(asked)} values asked, ${formatCount(notFound)} not found.`,
  );
}

export function addEnrichCommand(program: Command): void {
  apiCommand(program, "enrich <dataset>", "fill lookup columns that are still open, and wait", enrich)
    .option("--afresh", "ask again for every value, and overwrite what lookups filled before")
    .option("--cancel", "stop the pass that is running");
}
