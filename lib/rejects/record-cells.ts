import { distinctHeaders } from "@/lib/columns/names";
import { CsvBoundaries } from "@/lib/reading/csv/boundaries";
import { openRecords } from "@/lib/reading/open-records";
import type { CsvFormat, Format } from "@/lib/reading/types";

/** A sheet's own columns: four before the file's, and one after them for what fitted into no cell. */
export const LEADING = ["_import", "_row", "_reason", "_column"];
export const REST = "_rest";

/** A record as the sheet shows it: a cell for each of its file's fields, and then the rest. */
export type Cells = string[];

/** The sheet's headers for a file's fields, and for the rest. */
export function sheetHeaders({ fields }: Format): string[] {
  return [...distinctHeaders([...LEADING, REST, ...fields]).slice(LEADING.length + 1), REST];
}

/** Such a record cannot stand before another, whose quote it might take for its own end. */
export function hasOpenQuote(format: Format, text: string): boolean {
  if (format.kind !== "csv" || format.quote === "" || !text.includes(format.quote)) return false;
  const boundaries = new CsvBoundaries(format);
  boundaries.next(Buffer.from(text), 0, true);
  return boundaries.broken;
}

function csvCells(format: CsvFormat, text: string): Cells {
  const width = format.fields.length;
  // Read with room for every cell that the text could hold, and its quotes as they stand if they are broken.
  const fields = Array<string>(Math.max(text.split(format.delimiter).length, width)).fill("");
  const roomy = { ...format, fields, headerText: null, minCells: 0, maxCells: Infinity };
  const records = openRecords(roomy, { bytes: Buffer.from(text), firstRow: 1 });
  const cells =
    records.next() && records.problem === null
      ? fields.map((_, field) => records.cell(field))
      : text.split(format.delimiter);
  const rest = cells.slice(width);
  while (rest.at(-1) === "") rest.pop();
  return [...format.fields.map((_, field) => cells[field] ?? ""), rest.join(format.delimiter)];
}

export function cellsOf(format: Format, text: string): Cells {
  if (format.kind === "csv") return csvCells(format, text);
  const records = openRecords({ ...format, kind: "json-sequence" }, { bytes: Buffer.from(text), firstRow: 1 });
  if (!records.next() || records.problem !== null) return [...format.fields.map(() => ""), text];
  const cells = format.fields.map((_, field) => records.cell(field));
  // Two objects on one line are one bad record.
  return records.next() ? [...cells.fill(""), text] : [...cells, ""];
}

function csvText({ delimiter, quote, backslash }: CsvFormat, cells: string[]): string {
  const escape = (cell: string): string =>
    backslash ? cell.replaceAll("\\", "\\\\").replaceAll(quote, `\\${quote}`) : cell.replaceAll(quote, quote + quote);
  const needsQuotes = (cell: string): boolean =>
    /^\s|\s$|[\r\n]/.test(cell) || cell.includes(delimiter) || cell.includes(quote);
  const write = (cell: string): string => {
    if (quote === "") return cell.replace(/[\r\n]+/g, " ");
    return needsQuotes(cell) ? quote + escape(cell) + quote : cell;
  };
  return cells.map(write).join(delimiter);
}

/**
 * The record, in its file's own format, that a line of the sheet stands for. A line that nobody touched gives the
 * original back: filled up to the sheet's width, a record that was cut short would otherwise pass for a sound one.
 */
export function mendedText(format: Format, original: string, mended: Cells): string {
  const before = cellsOf(format, original);
  // Spreadsheets and our own reader trim cells and change their line ends, which is no mending.
  const plain = (cell: string): string => cell.trim().replace(/\r\n?/g, "\n");
  const cells = before.map((cell, field) => (plain(cell) === plain(mended[field]!) ? cell : mended[field]!));
  if (cells.every((cell, field) => cell === before[field]) || cells.every((cell) => cell === "")) return original;
  const rest = cells.pop()!;
  if (format.kind === "csv") return csvText(format, rest === "" ? cells : [...cells, rest]);
  const members = format.fields.flatMap((path, field) => (cells[field] === "" ? [] : [[path, cells[field]]]));
  return members.length > 0 ? JSON.stringify(Object.fromEntries(members)) : rest;
}
