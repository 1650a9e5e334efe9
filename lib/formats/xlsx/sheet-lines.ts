import { MAX_FIELDS, MAX_RECORD_BYTES } from "@/lib/core/limits";
import { COMMA, isDigit, LF, MINUS, POINT, SPACE, ZERO } from "@/lib/core/values/ascii";
import { Output } from "@/lib/core/values/output";
import { recordTooLarge } from "../errors";
import { numberCell, quoted } from "../sheets";
import { DateCells } from "./date-cells";
import type { MergeFiller } from "./merges";
import { type NumberStyle, numberText, plainWhole } from "./numbers";
import { columnAt } from "./outline";
import { PHONETICS_TAG, type SharedTexts, TEXT_TAG, unescapeText } from "./texts";
import { MORE, OPEN, REFERENCE, shortName, STYLE, TYPE, type XmlScanner } from "./xml-scanner";

export const ROW_TAG = shortName("row");
export const VALUE_TAG = shortName("v");
const CELL_TAG = shortName("c");

// A cell's type is a letter, or else a word that means text of some kind.
const NUMBER = 110;
const SHARED = 115;
const BOOLEAN = 98;
const WORD = 0;

const MAX_SHEET_ROWS = 2 ** 24;
const BLOCK_BYTES = 256 << 10;
/** A longer number may hold the noise of a binary fraction. */
const SHORT_NUMBER_BYTES = 15;

/** What a sheet's cells need from the rest of their workbook. */
export interface SheetContext {
  fileName: string;
  styles: NumberStyle[];
  shared: SharedTexts;
  from1904: boolean;
  merges: MergeFiller;
  /** `1001.0` is read as `1001`. */
  dropsZeroFraction: boolean;
}

/** As `Number` reads the text. Plain digits, which is nearly always what it is, need no string. */
function numberAt(bytes: Buffer, start: number, end: number): number {
  let value = 0;
  let at = start;
  for (; at < end && isDigit(bytes[at]!); at++) value = value * 10 + bytes[at]! - ZERO;
  return at === end ? value : Number(bytes.toString("utf8", start, end));
}

/** Whether a number is written as a person would write it, as `-12.5` is and `012`, `12.0` and `1E3` are not. */
function isPlainNumber({ bytes, length }: Output): boolean {
  const first = bytes[0] === MINUS ? 1 : 0;
  let at = first;
  while (at < length && isDigit(bytes[at]!)) at++;
  if (at === first || length > SHORT_NUMBER_BYTES || (bytes[first] === ZERO && at > first + 1)) return false;
  if (at === length) return true;
  if (bytes[at++] !== POINT || at === length) return false;
  while (at < length && isDigit(bytes[at]!)) at++;
  return at === length && bytes[at - 1] !== ZERO;
}

/** True for every character that `trim` removes, and for few others. */
function mayBeSpace(bytes: Buffer, at: number): boolean {
  const lead = bytes[at]!;
  if (lead < 0x80) return lead <= SPACE;
  if (lead === 0xe3) return bytes[at + 1] === 0x80 && bytes[at + 2] === 0x80;
  return lead === 0xef ? bytes[at + 1] === 0xbb : lead === 0xc2 || lead === 0xe1 || lead === 0xe2;
}

/** Turns a sheet's XML into CSV, with one line for each of its rows. */
export class SheetLines {
  private readonly lines: Output;
  private readonly dates: DateCells;
  /** What is in `lines` before this place is whole rows. */
  private lineStart = 0;
  private row = 0;
  /** The columns up to the last cell that the row has had. */
  private width = 0;
  /** The row's cells so far. They are kept only if a merged range may reach the row. */
  private cells: string[] | null = null;
  private column = -1;
  private type = NUMBER;
  private style: NumberStyle | undefined = undefined;
  private readonly value = new Output(1024);
  private inPhonetics = false;

  constructor(
    private readonly xml: XmlScanner,
    private readonly context: SheetContext,
  ) {
    this.lines = new Output(2 * BLOCK_BYTES, context.shared.bytes);
    this.dates = new DateCells(context.from1904);
  }

  /** Reads on until the scanner needs more, or until there is a block's worth of lines. True in the latter case. */
  fill(): boolean {
    const { xml } = this;
    for (let found; (found = xml.next()) !== MORE;) {
      const { name } = xml;
      if (found === OPEN) {
        if (name === CELL_TAG) this.openCell();
        else if (name === ROW_TAG) this.openRow();
        else if (name === PHONETICS_TAG) this.inPhonetics = true;
        xml.text = name === VALUE_TAG || (name === TEXT_TAG && !this.inPhonetics) ? this.value : null;
        continue;
      }
      xml.text = null;
      if (name === CELL_TAG) this.closeCell();
      else if (name === PHONETICS_TAG) this.inPhonetics = false;
      else if (name === ROW_TAG && this.closeRow() >= BLOCK_BYTES) return true;
    }
    this.checkLength();
    return false;
  }

  /** The lines so far, which stay valid until the next `fill`. Call it after a row, or at the end. */
  takeLines(): Buffer {
    const whole = this.lines.bytes.subarray(0, this.lineStart);
    this.lines.length = this.lineStart = 0;
    return whole;
  }

  private checkLength(): void {
    if (this.value.length + this.lines.length - this.lineStart > MAX_RECORD_BYTES)
      throw recordTooLarge(this.context.fileName, this.row);
  }

  private numberIn(attribute: number, ifAbsent: number): number {
    const { bytes, starts, ends } = this.xml;
    return starts[attribute] === 0 ? ifAbsent : numberAt(bytes, starts[attribute]!, ends[attribute]!);
  }

  private openRow(): void {
    const { lines } = this;
    const row = this.numberIn(REFERENCE, this.row + 1);
    if (!(Number.isInteger(row) && row > this.row && row <= MAX_SHEET_ROWS)) this.xml.refuse("rows out of order");
    lines.length = this.lineStart;
    // Empty rows are left out of the XML, but count for the numbers of the lines.
    lines.reserve(row - this.row);
    for (let empty = this.row + 1; empty < row; empty++) lines.byte(LF);
    this.lineStart = lines.length;
    this.row = row;
    this.column = -1;
    this.width = 0;
    this.cells = this.context.merges.mayReach(row) ? [] : null;
  }

  /** Returns the length of the lines so far. */
  private closeRow(): number {
    const { lines, cells } = this;
    if (cells !== null) {
      this.context.merges.fill(this.row, cells);
      lines.length = this.lineStart;
      lines.text(cells.join(","));
    }
    lines.reserve(1);
    lines.byte(LF);
    return (this.lineStart = lines.length);
  }

  private openCell(): void {
    const { bytes, starts, ends } = this.xml;
    if (starts[REFERENCE] === 0) this.column++;
    else this.column = columnAt(bytes, starts[REFERENCE]!, ends[REFERENCE]!);
    const typeStart = starts[TYPE]!;
    this.type = typeStart === 0 ? NUMBER : ends[TYPE] === typeStart + 1 ? bytes[typeStart]! : WORD;
    this.style = this.type === NUMBER ? this.context.styles[this.numberIn(STYLE, 0)] : undefined;
    this.value.length = 0;
  }

  private closeCell(): void {
    const { lines, column, value } = this;
    if (value.length === 0) return;
    if (column >= MAX_FIELDS || column < this.width) this.xml.refuse("cells out of order");
    lines.reserve(column + 1);
    for (let gap = Math.max(this.width, 1); gap <= column; gap++) lines.byte(COMMA);
    this.width = column + 1;
    const start = lines.length;
    this.writeValue();
    value.length = 0;
    this.checkLength();
    if (this.cells !== null) this.cells[column] = lines.bytes.toString("utf8", start, lines.length);
  }

  private writeValue(): void {
    const { type, value, lines } = this;
    if (type === NUMBER) this.writeNumber();
    else if (type === SHARED) {
      const { bytes, ends } = this.context.shared;
      const index = numberAt(value.bytes, 0, value.length);
      if (!(Number.isInteger(index) && index >= 0 && index < ends.length - 1)) this.xml.refuse("no such text");
      this.writeText(bytes, ends[index]!, ends[index + 1]!);
    } else if (type === BOOLEAN) lines.text(quoted(String(["1", "true"].includes(value.written().toString()))));
    else {
      unescapeText(value, 0);
      this.writeText(value.bytes, 0, value.length);
    }
  }

  private writeNumber(): void {
    const { value, lines, style, context } = this;
    const shows = style?.shows ?? "number";
    if ((shows === "timestamp" || shows === "date") && this.dates.write(value, shows === "date", lines)) return;
    if (shows === "number" && isPlainNumber(value)) {
      lines.reserve(value.length);
      return lines.copy(value.bytes, 0, value.length);
    }
    const stored = value.bytes.toString("utf8", 0, value.length).trim();
    lines.text(
      numberCell(numberText(context.dropsZeroFraction ? plainWhole(stored) : stored, style, context.from1904)),
    );
  }

  private writeText(bytes: Buffer, start: number, end: number): void {
    const { lines } = this;
    let last = end - 1;
    while (last > start && bytes[last]! >> 6 === 2) last--;
    if (start < end && (mayBeSpace(bytes, start) || mayBeSpace(bytes, last)))
      return lines.text(quoted(bytes.toString("utf8", start, end)));
    lines.reserve(2 * (end - start) + 6);
    lines.quoted(bytes, start, end);
  }
}
