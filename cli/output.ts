import { once } from "node:events";
import { isMillraceError, type Notice, toFailure } from "@/lib/core/errors";
import { asTransientFault } from "@/lib/runtime/jobs/faults";
import { withRemedies } from "./remedies";
import { printable, tableOf } from "./terminal-text";

export const wantsJson = process.argv.includes("--json");

const hasRemedies = (value: unknown): value is Notice =>
  typeof value === "object" && value !== null && "remedies" in value && Array.isArray(value.remedies);

/** Errors and warnings name their flags in JSON too, wherever they stand in the result. */
const toJson = (result: unknown): string =>
  JSON.stringify(result, (_, value: unknown) =>
    hasRemedies(value) ? { ...value, message: withRemedies(value) } : value,
  );

export async function printLine(text: string): Promise<void> {
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, "drain");
}

/** A result: one line of JSON with `--json`, and otherwise words for a person. */
export function print<T>(value: T, inWords: (value: T) => string): Promise<void> {
  return printLine(wantsJson ? toJson(value) : inWords(value));
}

/** For a definition, which a person may want to save and edit. */
export function printIndented(value: unknown): Promise<void> {
  return print(value, () => JSON.stringify(value, null, 2));
}

export function warn(notice: Pick<Notice, "message" | "remedies">): void {
  process.stderr.write(`warning: ${printable(withRemedies(notice))}\n`);
}

export function printFailure(thrown: unknown): void {
  const error = asTransientFault(thrown);
  const { code, message, kind, details, remedies, fields } = toFailure(error);
  if (!isMillraceError(error)) console.error(error);
  if (wantsJson) process.stdout.write(`${toJson({ error: { code, message, details, remedies, fields } })}\n`);
  else process.stderr.write(`millrace: ${printable(withRemedies({ message, remedies }))}\n`);
  process.exitCode = kind === "usage" ? 2 : 1;
}

/** A list: a line of JSON for each item with `--json`, and otherwise a table with a column for each key of `toRow`. */
export async function printList<T>(items: T[], toRow: (item: T) => Record<string, unknown>): Promise<void> {
  if (wantsJson) for (const item of items) await printLine(toJson(item));
  else if (items.length > 0) {
    const rows = items.map(toRow);
    await printLine(tableOf(Object.keys(rows[0]!), rows.map(Object.values)));
  }
}
