import type { Command } from "commander";
import { messageOf } from "@/lib/core/errors";
import { lossNeedsYes } from "@/lib/features/datasets/changes/errors";
import { changeJob } from "@/lib/features/datasets/jobs";
import type { ApiClient } from "@/server/api/client";
import { apiCommand } from "../connection";
import { readJsonFile } from "../input-files";
import { print, printIndented, printList, warn } from "../output";
import { finishJob } from "../wait";
import { addDatasetRejectCommands } from "./rejects";

async function listDatasets(api: ApiClient): Promise<void> {
  // The list has attached tables as last counted, and listing them one by one counts them.
  for (const { name, table } of (await api("GET /datasets")).datasets) {
    if (!table) continue;
    await api("GET /datasets/:dataset/shards", { dataset: name }).catch((error: unknown) =>
      warn({ message: `${name}: ${messageOf(error)}` }),
    );
  }
  const { datasets } = await api("GET /datasets");
  await printList(datasets, ({ name, rows, shards, time, zone, key }) => ({
    name,
    rows,
    shards,
    time,
    zone,
    key: key.join(","),
  }));
}

async function showDataset(api: ApiClient, dataset: string): Promise<void> {
  await printIndented(await api("GET /datasets/:dataset", { dataset }));
}

async function applyDataset(api: ApiClient, file: string, { yes }: { yes?: boolean }): Promise<void> {
  const { job, ...stored } = await api("POST /datasets", { definition: await readJsonFile(file), yes, wait: false });
  if (job === undefined) return printIndented(stored);
  const ended = await finishJob(api, job, () => "changing the stored rows");
  if (ended.state === "skipped") throw lossNeedsYes(changeJob.viewSchema.parse(ended).result!);
  await showDataset(api, stored.name);
}

async function listShards(api: ApiClient, dataset: string): Promise<void> {
  const { shards } = await api("GET /datasets/:dataset/shards", { dataset });
  await printList(shards, ({ table, rows, bytes }) => ({ table, rows, bytes }));
}

async function dropDataset(api: ApiClient, dataset: string, { yes }: { yes?: boolean }): Promise<void> {
  // Without --yes the drop is refused, and that error names what depends on the dataset.
  if (yes)
    for (const { en } of (await api("GET /datasets/:dataset/drop", { dataset })).dependants) warn({ message: en });
  await finishJob(api, (await api("DELETE /datasets/:dataset", { dataset, yes })).id);
  await print({ dropped: dataset }, () => `Dropped ${dataset}.`);
}

async function indexColumn(
  api: ApiClient,
  dataset: string,
  column: string,
  { drop }: { drop?: boolean },
): Promise<void> {
  await finishJob(api, (await api("PUT /datasets/:dataset/index", { dataset, column, indexed: !drop })).id);
  await print({ dataset, column, indexed: !drop }, () => `${drop ? "Removed the index on" : "Indexed"} ${column}.`);
}

export function addDatasetCommands(program: Command): void {
  const dataset = program.command("dataset").description("define, show and drop datasets");
  apiCommand(dataset, "list", "list the datasets", listDatasets);
  apiCommand(dataset, "show <name>", "print a dataset's definition", showDataset);
  const apply = apiCommand(dataset, "apply <file>", "create or change a dataset from a JSON definition", applyDataset);
  apply.option("--yes", "continue although stored data is lost");
  apiCommand(dataset, "shards <name>", "list a dataset's tables with their rows and size", listShards);
  const index = apiCommand(dataset, "index <name> <column>", "on MySQL, index a column in every shard", indexColumn);
  index.option("--drop", "remove the index");
  const drop = apiCommand(
    dataset,
    "drop <name>",
    "delete a dataset with all its rows; attached tables stay",
    dropDataset,
  );
  drop.option("--yes", "confirm");
  addDatasetRejectCommands(dataset);
}
