import path from "node:path";
import { type Command, Option } from "commander";
import { isMillraceError } from "@/lib/core/errors";
import { wrongInput } from "@/lib/core/request-errors";
import type { ImportOptions } from "@/lib/features/imports/schemas";
import { transferFile } from "@/lib/features/imports/spool/transfer-file";
import type { ApiClient, Input } from "@/server/api/client";
import { commaList, wholeNumber } from "../arguments";
import { withApi } from "../connection";
import { destinationOf } from "../destination";
import { followImport } from "../import-report";
import { fileBody } from "../input-files";
import { printFailure } from "../output";
import { readingOptions } from "../reading-options";

/** Commander folds `--no-time` into `time`. */
type Flags = Omit<ImportOptions, "time"> & { into: string; time?: string | false };

/** Any failure shows again in the import's own request. */
const isAttached = (api: ApiClient, dataset: string): Promise<boolean> =>
  api("GET /datasets/:dataset", { dataset }).then(
    ({ table }) => table !== undefined,
    () => false,
  );

/** `dataFolder` is given if the data is on this machine, where a large file need not be sent. */
async function importFile(
  api: ApiClient,
  file: string,
  input: Input<"POST /datasets/:dataset/imports">,
  dataFolder: string | undefined,
): Promise<void> {
  // The first call opens the data and starts Prisma, which takes about as long as hashing a large file does.
  const [transfer] = dataFolder
    ? await Promise.all([transferFile(dataFolder, file), api("GET /imports", { size: 1 })])
    : [];
  // An attached table is filled by one thread of its server, and every moment that this waits for a core is lost.
  if (transfer && !(await isAttached(api, input.dataset))) void transfer.finish();
  const { name, body } = transfer ? { name: path.basename(file), body: "" } : await fileBody(file);
  const request = { ...input, file: name, handedOver: transfer?.handedOver };
  try {
    const { imports } = await api("POST /datasets/:dataset/imports", request, { body });
    for (const { id } of imports) await followImport(api, id);
  } finally {
    // An import that failed early needs all of its file for a retry.
    await transfer?.finish();
  }
}

async function importFiles(this: Command, files: string[], { into, time, ...flags }: Flags): Promise<void> {
  if (flags.replaces && files.length > 1) throw wrongInput("--replaces takes one file.");
  const input = { ...flags, dataset: into, time: time || undefined, noTime: time === false || undefined };
  const destination = destinationOf(this);
  await withApi(destination, async (api) => {
    for (const file of files) {
      await importFile(api, file, input, destination.settings?.dataFolder).catch((error: unknown) => {
        // One bad file does not keep the others out; a wrong call would fail them all.
        if (!isMillraceError(error) || (error.kind !== "invalid" && error.kind !== "tooLarge")) throw error;
        printFailure(error);
      });
    }
  });
}

export function addImportCommand(program: Command): void {
  const command = program
    .command("import")
    .description("load files into a dataset, and wait; creates the dataset if it is new")
    .argument("<file...>", "CSV, TSV, JSON, JSON Lines or .xlsx, also in gzip or zip; - is standard input")
    .requiredOption("--into <dataset>", "the dataset")
    .option("--time <column>", "the column that orders rows and picks their month")
    .option("--no-time", "keep the rows in file order, in one table")
    .option("--key <columns>", "the columns that identify a row, with commas between", commaList)
    .addOption(
      new Option("--on-duplicate <policy>", "what a record does to a row with its key").choices([
        "replace",
        "skip",
        "reject",
      ]),
    )
    .option("--zone <name>", "the zone of times that name none, such as Asia/Shanghai")
    .option("--max-rejects <limit>", "the unreadable records to allow, as a count or as N%")
    .option("--replaces <id>", "swap an earlier import for this one", wholeNumber)
    .option(
      "--force",
      "load the file even if the dataset has it already, or replace a delivered import without afterUndo",
    )
    .action(importFiles);
  for (const option of readingOptions())
    command.addOption(option.helpGroup("Reading (worked out from the file unless given):"));
}
