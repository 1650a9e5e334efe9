import { writeFile } from "node:fs/promises";
import type { Command } from "commander";
import type { Reject } from "@/lib/convert/types";
import { MAX_LIST_SIZE } from "@/lib/core/fields";
import { wrongInput } from "@/lib/core/request-errors";
import type { Selection } from "@/lib/features/imports/rejects/selection";
import type { ApiClient } from "@/server/api/client";
import { importId, wholeNumber } from "../arguments";
import { apiCommand } from "../connection";
import { followImport } from "../import-report";
import { fileBody } from "../input-files";
import { print, printList } from "../output";

type Filters = Omit<Selection, "dataset" | "import">;
type ListOptions = Filters & { sheet?: string };

const toRow = ({ row, reason, column, text }: Reject): Record<string, unknown> => ({ row, reason, column, text });

async function saveSheet(api: ApiClient, selection: Selection, file: string): Promise<void> {
  if (!/\.xlsx$/i.test(file)) throw wrongInput("--sheet writes an Excel workbook; give it a name that ends in .xlsx.");
  const { body } = await api("GET /datasets/:dataset/rejects/sheet", selection);
  // An earlier sheet of this name may hold somebody's corrections.
  await writeFile(file, body!, { flag: "wx" }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EEXIST"
      ? wrongInput(`${file} exists already. Give another name, or remove it.`)
      : error.path
        ? wrongInput(error.message)
        : error;
  });
  await print({ sheet: file }, () => `Wrote ${file}. Fix its cells, then replay it.`);
}

async function listOfDataset(api: ApiClient, { sheet, ...selection }: Selection & ListOptions): Promise<void> {
  if (sheet) return saveSheet(api, selection, sheet);
  for (let page = 1; ; page++) {
    const { rejects } = await api("GET /datasets/:dataset/rejects", { ...selection, page, size: MAX_LIST_SIZE });
    await printList(rejects, (reject) => ({ import: String(reject.import), ...toRow(reject) }));
    if (rejects.length < MAX_LIST_SIZE) return;
  }
}

async function ofImport(api: ApiClient, id: number): Promise<Selection> {
  return { dataset: (await api("GET /imports/:id", { id })).dataset, import: id };
}

async function listOfImport(api: ApiClient, id: number, options: ListOptions): Promise<void> {
  if (Object.keys(options).length > 0) return listOfDataset(api, { ...(await ofImport(api, id)), ...options });
  for (let afterRow = 0; ;) {
    const { rejects } = await api("GET /imports/:id/rejects", { id, afterRow, size: MAX_LIST_SIZE });
    await printList(rejects, toRow);
    if (rejects.length < MAX_LIST_SIZE) return;
    afterRow = rejects.at(-1)!.row;
  }
}

async function replay(api: ApiClient, selection: Selection, file: string | undefined, filters: Filters): Promise<void> {
  if (file && Object.keys(filters).length > 0)
    throw wrongInput("A corrected file is replayed whole. Leave the filters out, or delete lines from it.");
  const fixed = file === undefined ? undefined : await fileBody(file);
  const { imports } = fixed
    ? await api("POST /datasets/:dataset/rejects/sheet", { ...selection, file: fixed.name }, { body: fixed.body })
    : await api("POST /datasets/:dataset/rejects/replay", { ...selection, ...filters });
  if (imports.length === 0) process.stderr.write("There is no open reject to replay.\n");
  for (const { id } of imports) await followImport(api, id);
}

const byKind = (command: Command): Command =>
  command
    .option("--reason <reason>", "only those with this reason")
    .option("--column <name>", "only those of this column");
const byDate = (command: Command): Command =>
  byKind(command)
    .option("--from <day>", "only those imported from this day")
    .option("--to <day>", "and up to this day");
const SHEET = ["--sheet <file.xlsx>", "write them to a sheet that can be corrected and replayed"] as const;
const FIXED_SHEET = ["[file]", "the corrected sheet; without it, they are tried as they are"] as const;

async function dismiss(api: ApiClient, id: number, rows: number[]): Promise<void> {
  const result = await api("POST /imports/:id/rejects/dismiss", { id, rows });
  await print(result, () => `Dismissed ${result.dismissed} of ${rows.length}.`);
}

export function addImportRejectCommands(imports: Command): void {
  byKind(apiCommand(imports, "rejects", "list an import's open rejects", listOfImport))
    .addArgument(importId())
    .option(...SHEET);
  const replayImport = async (api: ApiClient, id: number, file: string | undefined, filters: Filters): Promise<void> =>
    replay(api, await ofImport(api, id), file, filters);
  byKind(apiCommand(imports, "replay", "import those records again, and wait", replayImport))
    .addArgument(importId())
    .argument(...FIXED_SHEET);
  apiCommand(imports, "dismiss", "close rejects permanently, without importing them", dismiss)
    .addArgument(importId())
    .argument("<rows...>", "their rows", (row, rows: number[] = []) => [...rows, wholeNumber(row)]);
}

export function addDatasetRejectCommands(dataset: Command): void {
  const list = (api: ApiClient, name: string, options: ListOptions): Promise<void> =>
    listOfDataset(api, { dataset: name, ...options });
  const replayDataset = (api: ApiClient, name: string, file: string | undefined, filters: Filters): Promise<void> =>
    replay(api, { dataset: name }, file, filters);
  byDate(apiCommand(dataset, "rejects <name>", "list the open rejects, newest import first", list)).option(...SHEET);
  byDate(apiCommand(dataset, "replay <name>", "import those records again, and wait", replayDataset)).argument(
    ...FIXED_SHEET,
  );
}
