import { createRequire } from "node:module";
import type Iconv from "iconv-lite";
import { isJson } from "@/lib/core/json";
import { MINUS, POINT, viewOf, ZERO } from "@/lib/core/values/ascii";
import { DAY_SECONDS } from "@/lib/core/values/calendar";
import { type Clock, secondsOfSqlTime, sqlTime, wallOf } from "@/lib/core/values/clock";
import type { Output } from "@/lib/core/values/output";
import { withDetail } from "@/lib/formats/reasons";
import type { Limit, TableColumn } from "./schema";
import { copyBare, copyCell, copyDigits, TIME_LENGTH } from "./short-cells";

/** Copies a converted cell into a table's line, or gives the reason why the column cannot hold it. */
export type CellWriter = (cells: Output, start: number, end: number, out: Output) => string | null;
type LimitOf<Kind> = Extract<Limit, { kind: Kind }>;

const MAX_TIMESTAMP = 2 ** 31 - 1;
const MAX_DURATION_HOURS = 838;
const DURATION = /^-?(\d{1,3}):[0-5]\d(?::[0-5]\d(?:\.(\d*?)0*)?)?$/;
const HEX = /^0x(?:[\da-f]{2})*$/i;

function copy({ view }: Output, start: number, end: number, out: Output): null {
  copyCell(view, start, end, out);
  return null;
}

function written(cell: string, out: Output): null {
  out.text(cell);
  return null;
}

const textOf = ({ bytes }: Output, start: number, end: number): string =>
  bytes.toString("utf8", start + 1, end - 1).replaceAll('""', '"');

/** Where a number or a time ends without the zeros beyond `scale`, or -1 if other digits stand there. */
function endAtScale({ bytes }: Output, point: number, end: number, scale: number): number {
  const last = scale === 0 ? point : point + 1 + scale;
  for (let at = point + 1 + scale; at < end; at++) if (bytes[at] !== ZERO) return -1;
  return Math.min(last, end);
}

/** Loaded when first needed, because it would add 25 ms to the start of every command and thread. */
let iconv: typeof Iconv | undefined;

/** The bytes that a text takes in a character set, or -1 if it has other characters. Undefined leaves it to the server. */
function encodedLength(text: string, charset: string): number | undefined {
  if (charset === "utf8mb4") return Buffer.byteLength(text);
  if (charset.startsWith("utf8")) return /[\u{10000}-\u{10ffff}]/u.test(text) ? -1 : Buffer.byteLength(text);
  // What MySQL calls latin1 is the Windows code page.
  const encoding = charset === "latin1" ? "windows-1252" : charset;
  iconv ??= createRequire(import.meta.url)("iconv-lite") as typeof Iconv;
  if (!iconv.encodingExists(encoding)) return undefined;
  const encoded = iconv.encode(text, encoding, { addBOM: false });
  return iconv.decode(encoded, encoding) === text ? encoded.length : -1;
}

function textWriter({ maxLength, countsBytes, charset }: LimitOf<"text">, sqlType: string): CellWriter {
  const tooLong = withDetail("too long for the column", sqlType);
  const foreign = withDetail("not in the column's character set", charset);
  const firstSuspectByte = charset === "utf8mb4" ? 0x100 : charset.startsWith("utf8") ? 0xf0 : 0x80;
  return (cells, start, end, out) => {
    let plain = end - start - 2 <= maxLength;
    if (firstSuspectByte < 0x100)
      for (let at = start; plain && at < end; at++) plain = cells.bytes[at]! < firstSuspectByte;
    if (plain) return copyBare(cells.view, start, end, out) ? null : copy(cells, start, end, out);
    const text = textOf(cells, start, end);
    const size = encodedLength(text, charset) ?? 0;
    if (size < 0) return foreign;
    // The server counts code points, of which a string's length may count one as two.
    const fits = countsBytes ? size <= maxLength : text.length <= maxLength || Array.from(text).length <= maxLength;
    return fits ? copy(cells, start, end, out) : tooLong;
  };
}

/** The server would take a number for the place of a value in the list. */
function choiceTest({ values, many, ignoresCase }: LimitOf<"choice">): (text: string) => boolean {
  const fold = (text: string): string => (ignoresCase ? text.toLowerCase() : text);
  const known = new Set(values.map(fold));
  return (text) => known.has(text) || (many ? text.split(",") : [text]).every((value) => known.has(fold(value)));
}

function isDuration(text: string, scale: number): boolean {
  const [, hours, fraction = ""] = DURATION.exec(text) ?? [];
  return Number(hours) <= MAX_DURATION_HOURS && fraction.length <= scale;
}

function integerWriter({ min, max }: LimitOf<"integer">, unfit: string): CellWriter {
  const [low, high] = [BigInt(min), BigInt(max)];
  const isSigned = low < 0n;
  const safeDigits = low > 0n ? 0 : max.length - 1;
  return (cells, start, end, out) => {
    if (end - start <= safeDigits && (isSigned || cells.bytes[start] !== MINUS)) return copy(cells, start, end, out);
    const value = BigInt(cells.bytes.toString("latin1", start, end));
    return value >= low && value <= high ? copy(cells, start, end, out) : unfit;
  };
}

function decimalWriter({ precision, scale, unsigned }: LimitOf<"decimal">, unfit: string): CellWriter {
  return (cells, start, end, out) => {
    const { bytes } = cells;
    const negative = bytes[start] === MINUS;
    let first = negative ? start + 1 : start;
    if (bytes[first] === ZERO) first++;
    let point = first;
    while (point < end && bytes[point] !== POINT) point++;
    const last = endAtScale(cells, point, end, scale);
    return last < 0 || point - first > precision - scale || (negative && unsigned)
      ? unfit
      : copy(cells, start, last, out);
  };
}

/** Whether a `FLOAT` that is rounded to the number's own digits gives the number again. */
function fitsSingle(value: number): boolean {
  const digits = Math.abs(value).toExponential().split("e")[0]!.replace(".", "").length;
  return Number(Math.fround(value).toPrecision(digits)) === value;
}

/** Writes a stored time on another clock, which is `shiftAt` seconds ahead. */
function timeWriter(scale: number, shiftAt: (stored: number) => number, unfit: string): CellWriter {
  /** Whether the two clocks agree all day, as they mostly do. */
  const agreeing = new Map<number, boolean>();
  return (cells, start, end, out) => {
    const last = endAtScale(cells, start + TIME_LENGTH, end, scale);
    if (last < 0) return unfit;
    const { view, length } = out;
    copyDigits(cells.view, start, out);
    // The low four bits of the date's eight digits fit into one integer.
    const day = (view.getInt32(length, true) & 0x0f0f0f0f) | ((view.getInt32(length + 4, true) & 0x0f0f0f0f) << 4);
    let agrees = agreeing.get(day);
    if (agrees === undefined) {
      const midnight = secondsOfSqlTime(cells.bytes.toString("latin1", start, start + 10));
      agrees = shiftAt(midnight) === 0 && shiftAt(midnight + DAY_SECONDS) === 0;
      agreeing.set(day, agrees);
    }
    if (!agrees) {
      out.length = length;
      const stored = secondsOfSqlTime(cells.bytes.toString("latin1", start, start + TIME_LENGTH));
      copyDigits(viewOf(Buffer.from(sqlTime(stored + shiftAt(stored)))), 0, out);
    }
    return copy(cells, start + TIME_LENGTH, last, out);
  };
}

function timestampWriter({ scale, offsetSeconds }: LimitOf<"timestamp">, clock: Clock, unfit: string): CellWriter {
  const write = timeWriter(scale, () => offsetSeconds - clock.offset, unfit);
  const [first, last] = [sqlTime(1 + clock.offset), sqlTime(MAX_TIMESTAMP + clock.offset)];
  return (cells, start, end, out) => {
    const time = cells.bytes.toString("latin1", start, start + TIME_LENGTH);
    return time < first || time > last ? unfit : write(cells, start, end, out);
  };
}

function epochWriter({ scale, max }: LimitOf<"epoch">, clock: Clock, unfit: string): CellWriter {
  return (cells, start, end, out) => {
    if (endAtScale(cells, start + TIME_LENGTH, end, scale) < 0) return unfit;
    const text = cells.bytes.toString("latin1", start, end);
    const fraction = Math.round(Number(`0${text.slice(TIME_LENGTH)}`) * 10 ** scale);
    const count = (secondsOfSqlTime(text) - clock.offset) * 10 ** scale + fraction;
    return count < 0 || count > Number(max) ? unfit : written(String(count), out);
  };
}

/** Bytes travel as a hexadecimal literal, since a line is UTF-8. */
export const hexCell = (hex: string): string => `X'${hex.length % 2 ? "0" : ""}${hex}'`;

export function cellWriterFor({ limit, sqlType }: TableColumn, clock: Clock): CellWriter {
  const unfit = withDetail("does not fit the column", sqlType);
  const ifText =
    (fits: (text: string) => boolean): CellWriter =>
    (cells, start, end, out) =>
      fits(textOf(cells, start, end)) ? copy(cells, start, end, out) : unfit;
  switch (limit.kind) {
    case "text":
      return textWriter(limit, sqlType);
    case "choice":
      return ifText(choiceTest(limit));
    case "json":
      return ifText(isJson);
    case "duration":
      return ifText((text) => isDuration(text, limit.scale));
    case "bytes":
      return (cells, start, end, out) => {
        const text = textOf(cells, start, end);
        const value = HEX.test(text) ? Buffer.from(text.slice(2), "hex") : Buffer.from(text);
        const fits = value.length >= limit.minBytes && value.length <= limit.maxBytes;
        return fits ? written(hexCell(value.toString("hex")), out) : unfit;
      };
    case "bits":
      return (cells, start, end, out) => {
        const value = BigInt(cells.bytes.toString("latin1", start, end));
        return value === BigInt.asUintN(limit.bits, value) ? written(hexCell(value.toString(16)), out) : unfit;
      };
    case "integer":
      return integerWriter(limit, unfit);
    case "decimal":
      return decimalWriter(limit, unfit);
    case "float":
      if (!limit.single && !limit.unsigned) return copy;
      return (cells, start, end, out) => {
        const value = Number(cells.bytes.toString("latin1", start, end));
        return (limit.unsigned && value < 0) || (limit.single && !fitsSingle(value))
          ? unfit
          : copy(cells, start, end, out);
      };
    case "date":
      return copy;
    case "datetime":
      return timeWriter(limit.scale, (stored) => wallOf(clock, stored) - stored, unfit);
    case "timestamp":
      return timestampWriter(limit, clock, unfit);
    case "epoch":
      return epochWriter(limit, clock, unfit);
  }
}
