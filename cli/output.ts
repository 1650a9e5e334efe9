import { once } from "node:events";
import { isMillraceError, type Notice, toFailure } from "@/lib/errors";

export const wantsJson = process.argv.includes("--json");

/** A file's name or cell could otherwise steer the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => JSON.stringify(character).slice(1, -1).replace(character, "?"));
}

export async function printLine(text: string): Promise<void> {
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, "drain");
}

/** A result: one line of JSON with `--json`, and otherwise words for a person. */
export function print<T>(value: T, inWords: (value: T) => string): Promise<void> {
  return printLine(wantsJson ? JSON.stringify(value) : inWords(value));
}

/** For a definition, which a person may want to save and edit. */
export function printIndented(value: unknown): Promise<void> {
  return print(value, () => JSON.stringify(value, null, 2));
}

export function warn({ message }: Pick<Notice, "message">): void {
  process.stderr.write(`warning: ${printable(message)}\n`);
}

export function printFailure(error: unknown): void {
  const { code, message, kind, details } = toFailure(error);
  if (!isMillraceError(error)) console.error(error);
  if (wantsJson) process.stdout.write(`${JSON.stringify({ error: { code, message, details } })}\n`);
  else process.stderr.write(`millrace: ${printable(message)}\n`);
  process.exitCode = kind === "usage" ? 2 : 1;
}

/** East Asian characters and emoji take two cells of a terminal. */
const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/gu;
const widthOf = (text: string): number => [...text].length + (text.match(WIDE)?.length ?? 0);

/** Aligned columns under a header. Numbers go to the right, as do the columns that `isFigure` picks. */
export function tableOf(
  header: string[],
  rows: unknown[][],
  isFigure = (column: number): boolean => typeof rows[0]?.[column] === "number",
): string {
  const cell = (value: unknown): string =>
    printable(typeof value === "number" ? value.toLocaleString("en") : String(value ?? ""));
  const lines = [header, ...rows].map((row) => row.map(cell));
  const widths = header.map((_, column) =>
    lines.reduce((width, line) => Math.max(width, widthOf(line[column] ?? "")), 0),
  );
  const align = (text: string, column: number): string => {
    const gap = " ".repeat(widths[column]! - widthOf(text));
    return isFigure(column) ? gap + text : text + gap;
  };
  return lines.map((line) => line.map(align).join("  ").trimEnd()).join("\n");
}

/** A list: a line of JSON for each item with `--json`, and otherwise a table. */
export async function printList<T>(items: T[], columns: Record<string, (item: T) => unknown>): Promise<void> {
  if (wantsJson) for (const item of items) await printLine(JSON.stringify(item));
  else if (items.length)
    await printLine(
      tableOf(
        Object.keys(columns),
        items.map((item) => Object.values(columns).map((read) => read(item))),
      ),
    );
}
