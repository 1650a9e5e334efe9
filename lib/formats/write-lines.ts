import type { Field } from "@/lib/core/query/fields";
import type { Cell } from "@/lib/core/query/types";
import { quoteCell } from "@/lib/core/values/output";
import { isNumeric } from "@/lib/core/values/types";

/** A spreadsheet runs a cell that begins with one of these. */
export const FORMULA_STARTS = "=+-@\t\r＝＋－＠";
/** Spaces at the ends would be trimmed from an unquoted cell, and an empty one would be read as no value. */
export const NEEDS_QUOTES = /[",\r\n]|^[ \t]|[ \t]$|^$/;

/** A text file with one line for each row. */
export interface LineFormat {
  name: "csv" | "jsonl";
  /** Text is left as it is, even where a spreadsheet would run it. */
  raw: boolean;
  head: string;
  /** What stands for NULL. */
  nothing: string;
  /** What stands before each cell, and last what ends the line. */
  joints: string[];
  cells: Array<(value: Cell) => string>;
}

/** Quotes a cell if it needs it. Unless `raw`, a ' keeps a spreadsheet from running it as a formula. */
function csvCell(text: string, raw: boolean): string {
  const safe = !raw && text !== "" && FORMULA_STARTS.includes(text[0]!) ? `'${text}` : text;
  return NEEDS_QUOTES.test(safe) ? quoteCell(safe) : safe;
}

export function csvFormat(fields: readonly Field[], raw: boolean): LineFormat {
  // With one column it would make a blank line, which readers skip.
  const nothing = fields.length === 1 ? '""' : "";
  const text = (value: Cell): string => (value === null ? nothing : csvCell(value as string, raw));
  const plain = (value: Cell): string => (value === null ? nothing : String(value));
  return {
    name: "csv",
    raw,
    nothing,
    // Without the byte-order mark, Excel reads the file in the computer's own code page.
    head: `${raw ? "" : "\uFEFF"}${fields.map(({ name }) => text(name)).join(",")}\n`,
    joints: [...fields.map((_, index) => (index === 0 ? "" : ",")), "\n"],
    cells: fields.map(({ type }) => (type === "text" ? text : plain)),
  };
}

export function jsonLinesFormat(fields: readonly Field[]): LineFormat {
  return {
    name: "jsonl",
    raw: true,
    head: "",
    nothing: "null",
    joints: [...fields.map(({ name }, index) => `${index === 0 ? "{" : ","}${JSON.stringify(name)}:`), "}\n"],
    // A number's digits go in as they are, so none is lost.
    cells: fields.map(({ type }) => (isNumeric(type) ? String : (value) => JSON.stringify(value))),
  };
}

export function writeLines({ joints, cells }: LineFormat, rows: readonly Cell[][]): Uint8Array {
  const lines = rows.map((row) => {
    let line = "";
    for (let index = 0; index < cells.length; index++) line += joints[index] + cells[index]!(row[index] as Cell);
    return line;
  });
  return Buffer.from(rows.length > 0 ? lines.join(joints.at(-1)) + joints.at(-1) : "");
}
