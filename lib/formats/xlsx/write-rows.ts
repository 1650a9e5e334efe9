// A sheet's rows are made from CSV, since the databases write that several times faster than they return values.
import { cellTooLong } from "@/lib/core/query/errors";
import { COMMA, isDigit, LF, POINT, QUOTE, TAB, ZERO } from "@/lib/core/values/ascii";
import { DAY_MS, daysOf, SERIAL_OF_1970 } from "@/lib/core/values/calendar";
import { FOUR_DIGITS, type Output } from "@/lib/core/values/output";
import type { ColumnType } from "@/lib/core/values/types";

export const MAX_CELL_LENGTH = 32_767;
/** A control character takes this many bytes, as in `_x000D_`, and no other character takes more. */
export const MAX_CHARACTER_BYTES = 7;
/** Excel keeps this many digits of a number, and turns the rest into zeros. */
const EXACT_DIGITS = 15;
/** Excel's calendar is wrong before this day. */
const FIRST_DAY = daysOf(1900, 3, 1);
/** Room for the markup of a cell and of its row. */
const MARKUP_BYTES = 160;
const UNDERSCORE = 95;
const LETTER_T = 116;
const LETTER_X = 120;

/** Markup that is written millions of times, and so is copied four bytes at a time. */
class Markup {
  private readonly words: Int32Array;
  private readonly length: number;

  constructor(text: string) {
    const padded = Buffer.from(`${text}   `);
    this.length = text.length;
    this.words = Int32Array.from({ length: padded.length >> 2 }, (_, word) => padded.readInt32LE(4 * word));
  }

  writeTo(out: Output): void {
    const { words } = this;
    const { view, length } = out;
    for (let word = 0; word < words.length; word++) view.setInt32(length + 4 * word, words[word]!, true);
    out.length = length + this.length;
  }
}

const ROW_START = new Markup('<row r="');
const ROW_START_END = new Markup('">');
const ROW_END = new Markup("</row>");
const VALUE_END = new Markup("</v></c>");
const TEXT_END = new Markup("</t></is></c>");
const [FALSE, TRUE] = [0, 1].map((value) => new Markup(`" t="b"><v>${value}</v></c>`)) as [Markup, Markup];

/** How a spreadsheet reads a character that XML cannot hold. */
const asCode = (code: number): string => `_x${code.toString(16).toUpperCase().padStart(4, "0")}_`;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };
/** By byte. */
const ESCAPES = Array.from({ length: 256 }, (_, byte) => {
  const escape = byte < 32 && byte !== TAB && byte !== LF ? asCode(byte) : ENTITIES[String.fromCharCode(byte)];
  return escape === undefined ? undefined : new Markup(escape);
});
const ESCAPED_UNDERSCORE = new Markup(asCode(UNDERSCORE));
/** U+FFFE and U+FFFF, which a spreadsheet refuses, are these two bytes and then BE or BF. */
const NONCHARACTER = [0xef, 0xbf] as const;
const NEEDS_A_LOOK = Uint8Array.from(ESCAPES, (escape, byte) =>
  Number(escape !== undefined || [QUOTE, UNDERSCORE, NONCHARACTER[0]].includes(byte)),
);

export interface RowColumn {
  name: string;
  type: ColumnType;
  /** The index of its cells' style. */
  style: number;
}

const lettersOf = (column: number): string =>
  (column >= 26 ? lettersOf(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));

function twoDigits(csv: Buffer, at: number): number {
  return isDigit(csv[at]!) && isDigit(csv[at + 1]!) ? (csv[at]! - ZERO) * 10 + csv[at + 1]! - ZERO : NaN;
}

function hasTooManyDigits(csv: Buffer, start: number, end: number): boolean {
  if (end - start <= EXACT_DIGITS) return false;
  const number = csv.toString("latin1", start, end);
  return number.replace(/\.0*$|(?<=\.\d*)0+$/, "").replace(/^[-0.]+|\./g, "").length > EXACT_DIGITS;
}

/** Writes the cells of one column. What Excel cannot hold exactly as a number or a date, it gets as text. */
class CellWriter {
  private readonly name: string;
  private readonly type: ColumnType;
  /** What comes before the row's number in a cell's reference, and after it for each kind of value. */
  private readonly start: Markup;
  private readonly valueStart: Markup;
  private readonly textStart: Markup;
  private readonly spacedTextStart: Markup;

  constructor({ name, type, style }: RowColumn, column: number) {
    const styled = style === 0 ? '"' : `" s="${style}"`;
    this.name = name;
    this.type = type;
    this.start = new Markup(`<c r="${lettersOf(column)}`);
    this.valueStart = new Markup(`${styled}><v>`);
    this.textStart = new Markup(`${styled} t="inlineStr"><is><t>`);
    this.spacedTextStart = new Markup(`${styled} t="inlineStr"><is><t xml:space="preserve">`);
  }

  write(csv: Buffer, start: number, end: number, row: number, out: Output): void {
    const { type } = this;
    out.reserve(MAX_CHARACTER_BYTES * (end - start) + MARKUP_BYTES);
    this.start.writeTo(out);
    out.integer(row);
    if (type === "boolean") (csv[start] === LETTER_T ? TRUE : FALSE).writeTo(out);
    else if (type === "date" || type === "timestamp") {
      if (!this.writeTime(csv, start, end, out)) this.writeText(csv, start, end, out);
    } else if (type === "text" || (type !== "float" && hasTooManyDigits(csv, start, end)))
      this.writeText(csv, start, end, out);
    else {
      this.valueStart.writeTo(out);
      out.copy(csv, start, end);
      VALUE_END.writeTo(out);
    }
  }

  /** Reads ISO 8601 and passes over its offset: a sheet has no zones, and shows what the dataset's clocks showed. */
  private writeTime(csv: Buffer, start: number, end: number, out: Output): boolean {
    const year = twoDigits(csv, start) * 100 + twoDigits(csv, start + 2);
    const month = twoDigits(csv, start + 5);
    const day = daysOf(year, month, twoDigits(csv, start + 8));
    let ms = 0;
    if (end - start > 10) {
      ms = (twoDigits(csv, start + 11) * 3600 + twoDigits(csv, start + 14) * 60 + twoDigits(csv, start + 17)) * 1000;
      if (csv[start + 19] === POINT)
        ms += isDigit(csv[start + 23]!) ? NaN : twoDigits(csv, start + 20) * 10 + csv[start + 22]! - ZERO;
    }
    if (!(day >= FIRST_DAY && month > 0 && ms < DAY_MS)) return false;
    this.valueStart.writeTo(out);
    out.integer(day + SERIAL_OF_1970);
    if (ms > 0) {
      // Twelve places are as many as a double has left after the day.
      const fraction = Math.round((ms / DAY_MS) * 1e12);
      const high = Math.floor(fraction / 1e8);
      const low = (fraction - high * 1e8) | 0;
      out.byte(POINT);
      out.view.setInt32(out.length, FOUR_DIGITS[high]!, true);
      out.view.setInt32(out.length + 4, FOUR_DIGITS[(low / 1e4) | 0]!, true);
      out.view.setInt32(out.length + 8, FOUR_DIGITS[low % 1e4]!, true);
      out.length += 12;
    }
    VALUE_END.writeTo(out);
    return true;
  }

  private writeText(csv: Buffer, start: number, end: number, out: Output): void {
    // Excel counts an emoji twice, which the databases do not.
    if (
      end - start > MAX_CELL_LENGTH &&
      csv.toString("utf8", start, end).replaceAll('""', '"').length > MAX_CELL_LENGTH
    )
      throw cellTooLong(this.name, MAX_CELL_LENGTH);
    // Text with a line break, or with space at an end, is always in quotes.
    (csv[start - 1] === QUOTE ? this.spacedTextStart : this.textStart).writeTo(out);
    const { bytes } = out;
    for (let at = start; at < end;) {
      let { length } = out;
      for (; at < end && NEEDS_A_LOOK[csv[at]!] === 0; at++) bytes[length++] = csv[at]!;
      out.length = length;
      if (at < end) at += writeEscaped(csv, at, end, out);
    }
    TEXT_END.writeTo(out);
  }
}

/** Writes what begins at `at`, and returns how many bytes that took up. */
function writeEscaped(csv: Buffer, at: number, end: number, out: Output): number {
  const byte = csv[at]!;
  if (byte === NONCHARACTER[0] && csv[at + 1] === NONCHARACTER[1] && csv[at + 2]! >= 0xbe) {
    out.text(asCode(csv[at + 2] === 0xbe ? 0xfffe : 0xffff));
    return 3;
  }
  // A spreadsheet would read `_x0041_` as "A".
  const looksEscaped =
    byte === UNDERSCORE &&
    csv[at + 1] === LETTER_X &&
    /^[\da-f]{4}/i.test(csv.toString("latin1", at + 2, Math.min(at + 6, end)));
  const escape = looksEscaped ? ESCAPED_UNDERSCORE : ESCAPES[byte];
  if (escape) escape.writeTo(out);
  else out.byte(byte);
  // CSV doubles a quote.
  return byte === QUOTE ? 2 : 1;
}

/** Turns lines of CSV into the XML of a sheet's rows. */
export class RowWriter {
  private readonly cells: CellWriter[];

  /** `row` is the number of the next row, from 1. */
  constructor(
    columns: RowColumn[],
    private row: number,
  ) {
    this.cells = columns.map((column, index) => new CellWriter(column, index));
  }

  /** Writes the line that begins at `start`, and returns where the next begins. */
  write(csv: Buffer, start: number, out: Output): number {
    const { cells } = this;
    const { length } = csv;
    const row = this.row++;
    out.reserve(MARKUP_BYTES);
    ROW_START.writeTo(out);
    out.integer(row);
    ROW_START_END.writeTo(out);
    let at = start;
    for (let column = 0; column < cells.length; column++) {
      const quotes = csv[at] === QUOTE ? 1 : 0;
      const from = (at += quotes);
      if (quotes) while (at < length && (csv[at] !== QUOTE || csv[at + 1] === QUOTE)) at += csv[at] === QUOTE ? 2 : 1;
      else while (at < length && csv[at] !== COMMA && csv[at] !== LF) at++;
      if (at > from) cells[column]!.write(csv, from, at, row, out);
      at += quotes + 1;
    }
    if (csv[at - 1] !== LF) throw new Error("a line of CSV does not have one cell for each column");
    ROW_END.writeTo(out);
    return at;
  }
}
