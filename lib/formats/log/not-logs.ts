import { TimeCursor } from "@/lib/core/values/time-cursor";
import { scanTime } from "@/lib/core/values/times";
import type { Hit } from "./find-time";

export const TABLE_NAME = /\.(csv|tsv|tab|psv)(\.\d+)?(\.gz)?$/i;
export const LOG_NAME = /(^|[._-])(log|out|err)([._-][\d._-]+)?(\.txt)?(\.gz)?$|^(syslog|messages)\b/i;

/** A comma or semicolon before a space is as likely to be punctuation. */
const TIGHT_DELIMITERS = [/,(?! )/, /;(?! )/, /\t/, /\|/, /\p{Cc}/u];
const ALL_DELIMITERS = [...TIGHT_DELIMITERS, /,/, /;/];
const WIDE = /[\u2e80-\uffff]/g;
/** A shorter line is a code, or a name such as `SKU2026`. */
const SHORTEST_RECORD = 10;
const CELL_BEFORE = /(^|[,;|\p{Cc}])[ "'`=]*$/u;
const CELL_AFTER = /^(["']?([,;|@~\p{Cc}]|$)|["'] )/u;

function countCells(line: string, delimiter: RegExp): number {
  return line.replace(/"[^"]*"/g, "").split(delimiter).length;
}

/** The share of the lines that have the commonest number of cells above one. */
function evenness(lines: string[], delimiter: RegExp): number {
  const counts = lines.map((line) => countCells(line, delimiter)).filter((cells) => cells > 1);
  return Math.max(0, ...counts.map((cells) => counts.filter((other) => other === cells).length)) / lines.length;
}

/** Whether a line above the first time names the cells of the lines that have one. */
export function hasHeader(lines: string[], hits: Hit[]): boolean {
  return lines.slice(0, hits[0]!.line).some((header) =>
    TIGHT_DELIMITERS.some((delimiter) => {
      const cells = countCells(header, delimiter);
      const alike = hits.filter(({ line }) => countCells(lines[line]!, delimiter) === cells);
      return cells > 1 && !/^\s/.test(header) && alike.length >= 0.8 * hits.length;
    }),
  );
}

/** Whether lines with a time in them are the rows of a table. A file that is named like a log needs more to show it. */
export function isTable(fileName: string, lines: string[], hits: Hit[]): boolean {
  const asCells = hits.filter(({ before, after }) => CELL_BEFORE.test(before) && CELL_AFTER.test(after));
  const timeIsCell = asCells.length >= 0.8 * hits.length;
  const rests = hits.map(({ before, after }) => before + after);
  // What looked like milliseconds after a comma was then the only other cell.
  if (rests.every((rest) => rest === "")) return true;
  const isEven = (delimiters: RegExp[]): boolean => delimiters.some((delimiter) => evenness(rests, delimiter) >= 0.9);
  const hasStackTraces = hits.length < 0.9 * (lines.length - hits[0]!.line);
  if (LOG_NAME.test(fileName)) return timeIsCell && !hasStackTraces && isEven(ALL_DELIMITERS);
  return timeIsCell || (hits.length > 2 && isEven(TIGHT_DELIMITERS));
}

/** Letters and digits that are neither a time nor the name of a column. */
function mayBeRecord(line: string): boolean {
  const bytes = Buffer.from(line.trim());
  return /\p{L}/u.test(line) && /\d\d/.test(line) && !scanTime(new TimeCursor(), bytes, 0, bytes.length);
}

/** Short lines that may have fixed widths. Read as one column, they would lose their first record to its name. */
function mayHaveWidths(lines: string[]): boolean {
  const first = lines[0]!;
  const areMost = (fits: (line: string) => boolean): boolean => lines.filter(fits).length >= 0.8 * lines.length;
  // A Chinese character takes two bytes in GBK and three in UTF-8.
  const isAsLong = (line: string): boolean =>
    ["..", "..."].some((wide) => line.replace(WIDE, wide).length === first.replace(WIDE, wide).length);
  if (mayBeRecord(first))
    return first.length >= SHORTEST_RECORD && areMost((line) => mayBeRecord(line) && isAsLong(line));
  // Under a header, the names start where the values do, and some values are numbers.
  const startsOf = (line: string): string =>
    [...line.replace(WIDE, "..").matchAll(/\S+/g)].map(({ index }) => index).join();
  const hasNumber = (line: string): boolean => /(^| )-?[\d.]+( |$)/.test(line);
  return (
    !/\d/.test(first) &&
    first.trim().includes(" ") &&
    areMost((line) => startsOf(line) === startsOf(first) && (line === first || hasNumber(line)))
  );
}

/** Sentences or columns of spaces: no delimiter divides the lines alike, and they are no list of single values. */
export function isUnstructured(fileName: string, lines: string[]): boolean {
  if (TABLE_NAME.test(fileName) || lines.length < 2 || lines[0]!.startsWith('"')) return false;
  const isWordy = (line: string): boolean => line.trim().split(/\s+|[，。；]/).length >= 4 || /\S {2,}\S/.test(line);
  // A list of one column starts with a short header.
  const isList = !isWordy(lines[0]!) && !LOG_NAME.test(fileName) && lines[0]!.trim().split(/\s+/).length === 1;
  if (!((!isList && lines.filter(isWordy).length * 2 > lines.length) || mayHaveWidths(lines))) return false;
  const isDelimited =
    TIGHT_DELIMITERS.some((delimiter) => evenness(lines, delimiter) >= 0.4) ||
    ALL_DELIMITERS.some((delimiter) => evenness(lines, delimiter) >= 0.9);
  return !isDelimited;
}
