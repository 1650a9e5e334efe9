import path from "node:path";
import { pipeline } from "node:stream/promises";
import { type Command, Option } from "commander";
import { isMillraceError, messageOf, MillraceError } from "@/lib/core/errors";
import { type ExportFormat, exportFormats } from "@/lib/core/query/types";
import { wrongInput } from "@/lib/core/request-errors";
import type { ApiClient, Input } from "@/server/api/client";
import { apiCommand } from "../connection";
import { saveWhole } from "../save-whole";
import { orderOption, withSelectionOptions, repeated, sortOption } from "../selection";

type Options = Omit<Input<"GET /datasets/:dataset/export">, "dataset"> & { output?: string };

const brokenOff = (cause: unknown): MillraceError =>
  new MillraceError("EXPORT_BROKEN", {
    en: `The export broke off (${messageOf(cause)}), so its output is incomplete. Run it again; the server's log may say why.`,
    zh: `导出中断（${messageOf(cause)}），输出不完整。请重新导出；原因可查看服务器日志。`,
  });

/** Writes a download to `output`, or else to standard output. */
export async function writeDownload(
  { output, format: given }: { output?: string; format?: ExportFormat },
  ask: (format: ExportFormat | undefined) => Promise<Response>,
): Promise<void> {
  const format = given ?? exportFormats.find((each) => path.extname(output ?? "").toLowerCase() === `.${each}`);
  if (format === "xlsx" && !output && process.stdout.isTTY) throw wrongInput("A workbook needs a file: give --output.");
  const { body } = await ask(format);
  try {
    await (output ? saveWhole(body!, output) : pipeline(body!, process.stdout, { end: false }));
  } catch (error) {
    throw isMillraceError(error) ? error : brokenOff(error);
  }
}

export function withFileOptions(command: Command, formatHelp: string): Command {
  return command
    .addOption(new Option("--format <format>", formatHelp).choices(exportFormats))
    .option("--raw", "CSV for programs: no ' before a formula, and no byte-order mark")
    .option("--output <file>", "write to this file, which appears only when it is whole");
}

function exportRows(api: ApiClient, dataset: string, { output, ...options }: Options): Promise<void> {
  return writeDownload({ ...options, output }, (format) =>
    api("GET /datasets/:dataset/export", { ...options, format, dataset }),
  );
}

export function addExportCommand(program: Command): void {
  const command = apiCommand(program, "export <dataset>", "write every matching row", exportRows);
  withFileOptions(withSelectionOptions(command), "default: as --output ends, or csv")
    .addOption(orderOption())
    .addOption(sortOption())
    .option("--column <name>", "write only these columns, in this order; repeatable", repeated);
}
