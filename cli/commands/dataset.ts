import type { Command } from "commander";
import { messageOf } from "@/lib/core/errors";
import { lossNeedsYes } from "@/lib/features/datasets/changes/errors";
import type { Unconfirmed } from "@/lib/features/datasets/jobs";
import type { ApiClient } from "@/server/api/client";
import { viaApi } from "../connection";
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
  await printList((await api("GET /datasets")).datasets, ({ name, rows, shards, time, zone, key }) => ({
    name,
    rows,
    shards,
    time,
    zone,
    key: key.join(","),
  }));
}

async function applyDataset(api: ApiClient, file: string, { yes }: { yes?: boolean }): Promise<void> {
  const { job, ...stored } = await api("POST /datasets", {
    definition: await readJsonFile(file),
    yes,
    wait: false,
  });
  if (job === undefined) return printIndented(stored);
  const { state, result } = await finishJob(api, job, () => "changing the stored rows");
  if (state === "skipped") throw lossNeedsYes(result as Unconfirmed);
  await printIndented(await api("GET /datasets/:dataset", { dataset: stored.name }));
}

async function listShards(api: ApiClient, dataset: string): Promise<void> {
  await printList((await api("GET /datasets/:dataset/shards", { dataset })).shards, ({ table, rows, bytes }) => ({
    table,
    rows,
    bytes,
  }));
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
  dataset.command("list").description("list the datasets").action(viaApi(listDatasets));
  dataset
    .command("show <name>")
    .description("print a dataset's definition")
    .action(viaApi(async (api, name: string) => printIndented(await api("GET /datasets/:dataset", { dataset: name }))));
  dataset
    .command("apply <file>")
    .description("create or change a dataset from a JSON definition")
    .option("--yes", "continue although stored data is lost")
    .action(viaApi(applyDataset));
  dataset
    .command("shards <name>")
    .description("list a dataset's tables with their rows and size")
    .action(viaApi(listShards));
  dataset
    .command("index <name> <column>")
    .description("on MySQL, index a column in all shards, present and future")
    .option("--drop", "remove the index")
    .action(viaApi(indexColumn));
  dataset
    .command("drop <name>")
    .description("delete a dataset with all its rows; attached tables stay")
    .option("--yes", "confirm")
    .action(viaApi(dropDataset));
  addDatasetRejectCommands(dataset);
}
