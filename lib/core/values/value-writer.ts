import { COMMA, isDigit, MINUS, POINT, QUOTE, SPACE, ZERO } from "./ascii";
import type { Clock } from "./clock";
import { type DecimalSeparator, FLOAT_WHOLE_DIGITS, NumberParts } from "./numbers";
import type { Output } from "./output";
import type { DateOrder } from "./time-cursor";
import type { TimeSpelling } from "./time-format";
import { TimeWriter } from "./time-writer";
import type { ColumnType, ValueType } from "./types";
import { isPlaceholder, plainBoolean, spelledBoolean } from "./words";

/** How one file writes one column's values. */
export interface Spelling extends TimeSpelling {
  /** While this is unknown, a number with a point or a comma does not fit. */
  decimalMark?: DecimalSeparator;
  currency?: string;
  dateOrder?: DateOrder;
  /** For a guessed type. `codes` refuses `007` and `52e4`; `doubts` also refuses `(1)`, and `Y` as a boolean. */
  refuses?: "codes" | "doubts";
}

export const WRITTEN = 0;
export const EMPTY = 1;
export const UNFIT = 2;
export type WriteResult = typeof WRITTEN | typeof EMPTY | typeof UNFIT;

/** Room for any value but text, and for the separator after it. */
const VALUE_BYTES = 48;

/** Converts cells to one column's type, and writes them as both databases load them. */
export class ValueWriter {
  readonly type: ColumnType;
  readonly time: TimeWriter | null;
  /** Every cell is written as the text that it is. */
  readonly keepsText: boolean;
  private readonly number = new NumberParts();
  // A type's name that came from another thread is compared letter by letter, which is too slow for each cell.
  private readonly isText: boolean;
  private readonly isBoolean: boolean;
  private readonly wasInteger: boolean;
  private readonly separator: number;
  private readonly maxWhole: number;
  private readonly maxScale: number;

  constructor(
    type: ValueType,
    clock: Clock,
    private readonly spelling: Spelling,
  ) {
    this.type = type.type;
    this.isText = type.type === "text";
    this.isBoolean = type.type === "boolean";
    const isTime = type.type === "date" || type.type === "timestamp";
    this.time = isTime ? new TimeWriter(type.type === "date", clock, spelling, spelling.dateOrder) : null;
    this.wasInteger = type.type === "text" && type.wasInteger === true;
    this.keepsText = this.isText && !this.wasInteger;
    this.separator = spelling.decimalMark?.charCodeAt(0) ?? 0;
    this.maxScale = type.type === "decimal" ? type.scale : type.type === "float" ? 20 : 0;
    this.maxWhole =
      type.type === "decimal" ? type.precision - type.scale : type.type === "float" ? FLOAT_WHOLE_DIGITS : 18;
  }

  write(source: Buffer, start: number, end: number, out: Output): WriteResult {
    if (start === end) return EMPTY;
    if (this.isText) {
      out.reserve(2 * (end - start) + VALUE_BYTES);
      if (this.wasInteger) return this.writeIntegerOrText(source, start, end, out);
      out.quoted(source, start, end);
      return WRITTEN;
    }
    out.reserve(VALUE_BYTES);
    while (start < end && source[start]! <= SPACE) start++;
    while (start < end && source[end - 1]! <= SPACE) end--;
    if (start === end) return EMPTY;
    let fits: boolean;
    if (this.time !== null) fits = this.time.write(source, start, end, out);
    else if (this.isBoolean) fits = this.writeBoolean(source, start, end, out);
    else fits = this.copyPlainNumber(source, start, end, out) || this.writeNumber(source, start, end, out);
    return fits ? WRITTEN : isPlaceholder(source, start, end) ? EMPTY : UNFIT;
  }

  private writeIntegerOrText(source: Buffer, start: number, end: number, out: Output): WriteResult {
    let [from, to] = [start, end];
    while (from < to && source[from]! <= SPACE) from++;
    while (from < to && source[to - 1]! <= SPACE) to--;
    out.byte(QUOTE);
    if (this.copyPlainNumber(source, from, to, out) || this.writeNumber(source, from, to, out)) {
      out.byte(QUOTE);
      return WRITTEN;
    }
    out.length--;
    // Until the decimal separator is known, the key `1.234` could be 1234 or a fraction.
    const scans = (separator: number): boolean => this.number.scan(source, from, to, separator);
    if (this.separator === 0 && !scans(0) && (scans(POINT) || scans(COMMA))) return UNFIT;
    out.quoted(source, start, end);
    return WRITTEN;
  }

  private writeBoolean(source: Buffer, start: number, end: number, out: Output): boolean {
    const value =
      plainBoolean(source, start, end) ?? (this.spelling.refuses ? undefined : spelledBoolean(source, start, end));
    if (value !== undefined) out.byte(ZERO + Number(value));
    return value !== undefined;
  }

  /** `-12.50` and the like, which need no more than a check. */
  private copyPlainNumber(source: Buffer, start: number, end: number, out: Output): boolean {
    if (end - start >= VALUE_BYTES) return false;
    const { bytes } = out;
    let to = out.length;
    let at = start;
    if (source[at] === MINUS) bytes[to++] = source[at++]!;
    const first = at;
    while (at < end && isDigit(source[at]!)) bytes[to++] = source[at++]!;
    if (at === first || at - first > this.maxWhole) return false;
    if (source[first] === ZERO && (at - first > 1 || first > start)) return false;
    if (at < end) {
      if (this.separator === 0 || source[at++] !== this.separator || at === end || end - at > this.maxScale)
        return false;
      bytes[to++] = POINT;
      while (at < end && isDigit(source[at]!)) bytes[to++] = source[at++]!;
      if (at < end) return false;
    }
    out.length = to;
    return true;
  }

  private writeNumber(source: Buffer, start: number, end: number, out: Output): boolean {
    const { number, spelling } = this;
    if (!number.scan(source, start, end, this.separator)) return false;
    if (spelling.refuses && number.code) return false;
    // Among floats, 1e5 is no code.
    if (number.exponent === "bare" && spelling.refuses && (this.type !== "float" || spelling.refuses === "doubts"))
      return false;
    if (spelling.refuses === "doubts" && number.doubtful) return false;
    if (number.currency !== "" && number.currency !== spelling.currency) return false;
    if (this.type === "float") {
      if (number.exponent === "none" && number.whole > this.maxWhole && spelling.refuses) return false;
      if (!number.fitsFloatRange) return false;
      number.writeFloat(out);
      return true;
    }
    if (number.neededScale > this.maxScale || number.rounded) return false;
    if (this.type === "decimal" ? number.whole > this.maxWhole : !number.fits64Bits) return false;
    number.write(out, this.maxScale);
    return true;
  }
}
