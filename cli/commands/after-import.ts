import type { Command } from "commander";
import { z } from "zod";
import type { ApiClient } from "@/server/api/client";
import { apiCommand } from "../connection";
import { followImport } from "../import-report";
import { print, printList } from "../output";
import { withRemedies } from "../remedies";
import { finishJob } from "../wait";

async function listFailedRuns(api: ApiClient): Promise<void> {
  await printList((await api("GET /after-import")).holds, ({ dataset, importId, waiting, error }) => ({
    dataset,
    import: String(importId),
    waiting,
    error: withRemedies(error),
  }));
}

async function retry(api: ApiClient, dataset: string): Promise<void> {
  const { id } = await api("POST /datasets/:dataset/after-import/retry", { dataset });
  const job = await finishJob(api, id);
  const { awaitsLookups } = z.object({ awaitsLookups: z.int().optional() }).parse(job.result);
  if (awaitsLookups) return followImport(api, awaitsLookups);
  await print(job, () => `No import of ${dataset} waits for its SQL any more.`);
}

export function addAfterImportCommands(program: Command): void {
  const group = program.command("after-import").description("manage the SQL that datasets run for each import");
  apiCommand(group, "list", "list the runs that have failed", listFailedRuns);
  apiCommand(group, "retry <dataset>", "run it for the imports that wait, and wait", retry);
}
