import { COLON, COMMA, isDigit, isLetter, MINUS, PLUS, POINT, SLASH, SPACE, ZERO } from "./ascii";
import { dateOf, DAY_SECONDS, isStorable, SERIAL_OF_1970 } from "./calendar";
import { FILLERS, fullYear, MONTHS, type TimeCursor, WEEKDAYS } from "./time-cursor";
import { isZone, zoneRules } from "./zones";

/** What a cell of digits alone means: `20260301090500`, a count from 1970, or a spreadsheet's count of days. */
export type DigitTimes = "compact" | "epoch" | "serial";

const YEAR_SIGN = Buffer.from("年");
const MONTH_SIGN = Buffer.from("月");
const DAY_SIGN = Buffer.from("日");
const HOUR_SIGN = Buffer.from("时");
const MINUTE_SIGN = Buffer.from("分");
const SECOND_SIGN = Buffer.from("秒");
const WEEKDAY = Buffer.from("星期");
const AT = 64;
const T = 84;
const Z = 90;
const OPEN = 91;
const CLOSE = 93;
const UNDERSCORE = 95;
const REGION = /^[A-Za-z]{2,10}\/[\w/-]{2,40}$/;
const DOT_NET_DATE = /^\/Date\((-?\d{1,15})(?:[+-]\d{4})?\)\/$/;
const ZONE_NAME = /^ ?(\([^()]{1,60}\)|\[[\w/+-]{1,40}\]|[A-Z]{3,5})$/;

/** Reads any spelling that needs no format. Whether such a day exists is for `cursor.wall` to say. */
export function scanTime(
  cursor: TimeCursor,
  bytes: Uint8Array,
  start: number,
  end: number,
  digits?: DigitTimes,
): boolean {
  cursor.reset(bytes, start, end);
  if (scanFixedWidth(cursor, bytes, start, end)) return cursor.at === end || scanClockEnd(cursor);
  if (bytes[start] === OPEN && bytes[end - 1] === CLOSE && isDigit(bytes[start + 1]!))
    return scanTime(cursor, bytes, start + 1, end - 1);
  if (digits !== undefined && scanDigits(cursor, digits)) return true;
  cursor.reset(bytes, start, end);
  if (bytes[start] === SLASH) return scanDotNetDate(cursor);
  if (cursor.word(WEEKDAYS) !== undefined) skipSeparator(cursor);
  if (!(isDigit(cursor.peek()) ? scanNumberFirst(cursor) : scanMonthFirst(cursor))) return false;
  return cursor.at === end || (!cursor.hasTime && scanClock(cursor));
}

function restOf({ bytes, at, end }: TimeCursor): string {
  return Buffer.from(bytes.subarray(at, end)).toString();
}

/** `/Date(1774000000123+0800)/` counts milliseconds in UTC. Its offset says only where it was written. */
function scanDotNetDate(cursor: TimeCursor): boolean {
  const millis = Number(DOT_NET_DATE.exec(restOf(cursor))?.[1]);
  if (Number.isNaN(millis)) return false;
  const seconds = Math.floor(millis / 1000);
  setSeconds(cursor, seconds);
  cursor.micros = (millis - seconds * 1000) * 1000;
  return (cursor.hasTime = cursor.zoned = true);
}

function twoDigits(bytes: Uint8Array, at: number): number {
  const tens = bytes[at]! - ZERO;
  const ones = bytes[at + 1]! - ZERO;
  return tens >>> 0 < 10 && ones >>> 0 < 10 ? tens * 10 + ones : -10_000;
}

/** `2026-03-01 09:05:00`, which most large files have. */
function scanFixedWidth(cursor: TimeCursor, bytes: Uint8Array, at: number, end: number): boolean {
  if (end - at < 19 || bytes[at + 13] !== COLON || bytes[at + 16] !== COLON) return false;
  const separator = bytes[at + 4]!;
  if (separator < MINUS || separator > SLASH || bytes[at + 7] !== separator) return false;
  if (bytes[at + 10] !== SPACE && (bytes[at + 10]! & ~32) !== T) return false;
  cursor.year = twoDigits(bytes, at) * 100 + twoDigits(bytes, at + 2);
  cursor.month = twoDigits(bytes, at + 5);
  cursor.day = twoDigits(bytes, at + 8);
  cursor.hour = twoDigits(bytes, at + 11);
  cursor.minute = twoDigits(bytes, at + 14);
  cursor.second = twoDigits(bytes, at + 17);
  cursor.hasTime = true;
  cursor.at = at + 19;
  return (cursor.year | cursor.month | cursor.day | cursor.hour | cursor.minute | cursor.second) >= 0;
}

function skipSeparator(cursor: TimeCursor): void {
  cursor.take(POINT);
  if (!cursor.take(MINUS) && !cursor.take(SLASH)) cursor.take(COMMA);
  cursor.spaces();
}

function scanYear(cursor: TimeCursor): boolean {
  cursor.year = cursor.number(5);
  return cursor.width === 4;
}

/** A year that ends a date, where it may have two digits. */
function scanLastYear(cursor: TimeCursor): boolean {
  if (scanYear(cursor)) return true;
  cursor.year = fullYear(cursor.year);
  return cursor.width === 2 && cursor.shortYear === "last";
}

function scanDay(cursor: TimeCursor): boolean {
  cursor.day = cursor.number(3);
  return cursor.width === 1 || cursor.width === 2;
}

function scanNumberFirst(cursor: TimeCursor): boolean {
  const first = cursor.number(8);
  const { width } = cursor;
  if (width === 8) {
    setDate(cursor, first);
    return cursor.peek() === T || cursor.peek() === SPACE;
  }
  if (width === 4) return scanAfterYear(cursor, first);
  if (width > 2) return false;
  // Before a month's name, two digits are a day.
  if (width === 2 && cursor.shortYear === "first" && !isLetter(cursor.bytes[cursor.at + 1]!)) {
    const afterFirst = cursor.at;
    if (scanAfterYear(cursor, fullYear(first))) return true;
    cursor.at = afterFirst;
  }
  cursor.day = first;
  cursor.word(FILLERS);
  const separator = cursor.peek();
  skipSeparator(cursor);
  const named = cursor.word(MONTHS);
  cursor.month = named ?? cursor.number(2);
  // Oracle names the months 1月 to 12月 in Chinese, and pads them with a space.
  cursor.unordered = named === undefined && !cursor.takeAll(MONTH_SIGN);
  if (named === undefined && !cursor.unordered) cursor.take(SPACE);
  if (cursor.unordered && (separator < MINUS || separator > SLASH || cursor.peek() !== separator)) return false;
  skipSeparator(cursor);
  return scanLastYear(cursor);
}

function scanAfterYear(cursor: TimeCursor, year: number): boolean {
  cursor.year = year;
  if (cursor.takeAll(YEAR_SIGN)) {
    cursor.month = cursor.number(2);
    if (!(cursor.takeAll(MONTH_SIGN) && scanDay(cursor) && cursor.takeAll(DAY_SIGN))) return false;
    if (cursor.takeAll(WEEKDAY) || (cursor.take(SPACE) && cursor.takeAll(WEEKDAY))) cursor.at += DAY_SIGN.length;
    return cursor.at <= cursor.end;
  }
  const separator = cursor.peek();
  if (separator < MINUS || separator > SLASH) return false;
  cursor.at++;
  cursor.month = cursor.word(MONTHS) ?? cursor.number(2);
  return cursor.take(separator) && scanDay(cursor);
}

/** `March 1, 2026`, or `Mar  1 09:05:00 UTC 2026` as C and Java print it. */
function scanMonthFirst(cursor: TimeCursor): boolean {
  cursor.month = cursor.word(MONTHS) ?? 0;
  skipSeparator(cursor);
  if (cursor.month === 0 || !scanDay(cursor)) return false;
  cursor.word(FILLERS);
  const afterDay = cursor.at;
  skipSeparator(cursor);
  if (scanYear(cursor)) return true;
  const { end } = cursor;
  cursor.at = afterDay;
  // The year comes after the zone, so a zone whose offset depends on it cannot be read.
  cursor.year = 0;
  cursor.end = end - 5;
  const hasClock = cursor.end > afterDay && scanClock(cursor);
  cursor.end = end;
  return hasClock && cursor.take(SPACE) && scanYear(cursor);
}

function scanClock(cursor: TimeCursor): boolean {
  const separator = cursor.peek();
  if (separator === T || separator === COLON || separator === COMMA || separator === MINUS || separator === UNDERSCORE)
    cursor.at++;
  cursor.spaces();
  if (!isDigit(cursor.peek())) {
    if (!cursor.take(AT) && cursor.word(FILLERS) === undefined) cursor.halfOfDay();
    cursor.spaces();
  }
  cursor.hasTime = true;
  const first = cursor.number(6);
  if (cursor.width === 6 || (cursor.width === 4 && separator === T)) {
    setClock(cursor, cursor.width === 6 ? first : first * 100);
    return (separator === T || separator === SPACE) && scanClockEnd(cursor);
  }
  if (cursor.width === 0 || cursor.width > 2) return false;
  cursor.hour = first;
  const clockSeparator = cursor.peek();
  if (clockSeparator !== COLON && clockSeparator !== POINT)
    return cursor.takeAll(HOUR_SIGN) ? scanChineseClock(cursor) : scanHourAlone(cursor);
  cursor.at++;
  cursor.minute = cursor.number(2);
  if (cursor.width === 0) return false;
  // 10:00-12:00 is a span of time, not an offset.
  if (!cursor.take(clockSeparator))
    return clockSeparator === COLON && (separator === T || cursor.peek() !== MINUS) && scanHalfAndZone(cursor);
  cursor.second = cursor.number(2);
  return cursor.width > 0 && scanClockEnd(cursor);
}

function scanHourAlone(cursor: TimeCursor): boolean {
  cursor.spaces();
  return cursor.halfOfDay() && cursor.at === cursor.end;
}

function scanChineseClock(cursor: TimeCursor): boolean {
  cursor.minute = cursor.number(2);
  if (cursor.width > 0 && !cursor.takeAll(MINUTE_SIGN)) return false;
  cursor.second = cursor.number(2);
  return (cursor.width === 0 || cursor.takeAll(SECOND_SIGN)) && cursor.at === cursor.end;
}

/** What may follow the seconds. */
function scanClockEnd(cursor: TimeCursor): boolean {
  if ((cursor.take(POINT) || cursor.take(COMMA)) && !cursor.fraction()) return false;
  // SQL Server puts milliseconds after a third colon.
  if (cursor.take(COLON) && !(cursor.fraction() && cursor.width === 3)) return false;
  return cursor.at === cursor.end || scanFixedOffset(cursor) || scanHalfAndZone(cursor);
}

/** A last `+0800` or `+08:00`, which every line of an access log has. */
function scanFixedOffset(cursor: TimeCursor): boolean {
  const { bytes, end } = cursor;
  const at = bytes[cursor.at] === SPACE ? cursor.at + 1 : cursor.at;
  if (end - at !== 5 && (end - at !== 6 || bytes[at + 3] !== COLON)) return false;
  const sign = bytes[at];
  const hours = twoDigits(bytes, at + 1);
  const minutes = twoDigits(bytes, end - 2);
  if ((sign !== PLUS && sign !== MINUS) || (hours | minutes) < 0 || hours > 15 || minutes > 59) return false;
  const seconds = hours * 3600 + minutes * 60;
  cursor.offset = sign === MINUS ? 0 - seconds : seconds;
  cursor.at = end;
  return (cursor.zoned = true);
}

function scanHalfAndZone(cursor: TimeCursor): boolean {
  if (cursor.at + 1 === cursor.end && cursor.take(Z)) return (cursor.zoned = true);
  cursor.spaces();
  if (cursor.peek() > COLON && cursor.halfOfDay()) cursor.spaces();
  if (cursor.at === cursor.end) return true;
  if (!cursor.zone()) return scanRegion(cursor);
  // Go, Java and JavaScript add the zone's name after its offset.
  if (cursor.at < cursor.end && !ZONE_NAME.test(restOf(cursor))) return false;
  cursor.at = cursor.end;
  return true;
}

/** `Asia/Shanghai`, as Oracle and Trino print a zone. Its offset depends on the date, so that must be settled. */
function scanRegion(cursor: TimeCursor): boolean {
  const name = restOf(cursor);
  const wall = cursor.wall(undefined);
  if (!REGION.test(name) || !isStorable(wall) || !isZone(name)) return false;
  cursor.offset = wall - zoneRules(name).toUtc(wall);
  cursor.at = cursor.end;
  return (cursor.zoned = true);
}

function setDate(cursor: TimeCursor, yyyymmdd: number): void {
  cursor.year = (yyyymmdd / 10_000) | 0;
  cursor.month = ((yyyymmdd / 100) | 0) % 100;
  cursor.day = yyyymmdd % 100;
}

function setClock(cursor: TimeCursor, hhmmss: number): void {
  cursor.hour = (hhmmss / 10_000) | 0;
  cursor.minute = ((hhmmss / 100) | 0) % 100;
  cursor.second = hhmmss % 100;
}

function scanDigits(cursor: TimeCursor, meaning: DigitTimes): boolean {
  const { bytes, at: start, end } = cursor;
  let length = 0;
  while (start + length < end && isDigit(bytes[start + length]!)) length++;
  if (meaning === "serial") return length === 5 && scanSerial(cursor);
  return meaning === "compact" ? scanCompact(cursor, length) : scanEpoch(cursor, length);
}

function scanCompact(cursor: TimeCursor, length: number): boolean {
  if (length < 8 || (length < 14 && length % 2 === 1) || (length > 14 && length !== 17 && length !== 20)) return false;
  setDate(cursor, cursor.number(8));
  cursor.hasTime = length > 8;
  cursor.hour = cursor.number(2);
  cursor.minute = cursor.number(2);
  cursor.second = cursor.number(2);
  if (length > 14 || (length === 14 && cursor.take(POINT))) cursor.fraction();
  return cursor.at === cursor.end;
}

/** The length tells seconds from milli-, micro- and nanoseconds, for the years 1973 to 2286. */
function scanEpoch(cursor: TimeCursor, length: number): boolean {
  if (length < 9 || length > 19 || length % 3 === 2 || cursor.peek() === ZERO) return false;
  const seconds = (length % 3 === 1 ? cursor.number(1) * 1e9 : 0) + cursor.number(9);
  if (length > 10 || cursor.take(POINT)) cursor.fraction();
  // A spreadsheet or a data frame adds ".0" to a whole number.
  if (length > 10 && cursor.take(POINT)) while (cursor.take(ZERO));
  setSeconds(cursor, seconds);
  cursor.hasTime = cursor.zoned = true;
  return cursor.at === cursor.end;
}

function scanSerial(cursor: TimeCursor): boolean {
  const days = cursor.number(5) - SERIAL_OF_1970;
  cursor.hasTime = cursor.take(POINT) || cursor.take(COMMA);
  // Nine decimals of a day are finer than the millisecond that a spreadsheet keeps.
  const millis = cursor.hasTime ? Math.round((cursor.number(9) / 10 ** cursor.width) * DAY_SECONDS * 1000) : 0;
  while (isDigit(cursor.peek())) cursor.at++;
  setSeconds(cursor, days * DAY_SECONDS + Math.floor(millis / 1000));
  cursor.micros = (millis % 1000) * 1000;
  return cursor.at === cursor.end;
}

function setSeconds(cursor: TimeCursor, seconds: number): void {
  const days = Math.floor(seconds / DAY_SECONDS);
  const rest = seconds - days * DAY_SECONDS;
  setDate(cursor, dateOf(days));
  cursor.hour = (rest / 3600) | 0;
  cursor.minute = ((rest / 60) | 0) % 60;
  cursor.second = rest % 60;
}
