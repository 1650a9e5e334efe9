import { COLON, COMMA, isDigit, isLetter, MINUS, PLUS, POINT, SLASH, SPACE, ZERO } from "./ascii";
import { isStorable } from "./calendar";
import { type DigitTimes, scanDigits, scanDotNetDate, setDate } from "./digit-times";
import { FILLERS, fullYear, MONTHS, type TimeCursor, WEEKDAYS } from "./time-cursor";
import { isZone, zoneRules } from "./zones";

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
  cursor.fixedWidth = scanFixedWidth(cursor, bytes, start, end);
  if (cursor.fixedWidth) return cursor.at === end || scanClockEnd(cursor);
  if (bytes[start] === OPEN && bytes[end - 1] === CLOSE && isDigit(bytes[start + 1]!))
    return scanTime(cursor, bytes, start + 1, end - 1);
  if (digits !== undefined && scanDigits(cursor, digits)) return true;
  cursor.reset(bytes, start, end);
  if (bytes[start] === SLASH) return scanDotNetDate(cursor);
  if (cursor.word(WEEKDAYS) !== undefined) skipSeparator(cursor);
  if (!(isDigit(cursor.peek()) ? scanNumberFirst(cursor) : scanMonthFirst(cursor))) return false;
  return cursor.at === end || (!cursor.hasTime && scanClock(cursor));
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
  if (cursor.at < cursor.end && !ZONE_NAME.test(cursor.rest())) return false;
  cursor.at = cursor.end;
  return true;
}

/** `Asia/Shanghai`, as Oracle and Trino print a zone. Its offset depends on the date, so that must be settled. */
function scanRegion(cursor: TimeCursor): boolean {
  const name = cursor.rest();
  const wall = cursor.wall(undefined);
  if (!REGION.test(name) || !isStorable(wall) || !isZone(name)) return false;
  cursor.offset = wall - zoneRules(name).toUtc(wall);
  cursor.at = cursor.end;
  return (cursor.zoned = true);
}

function setClock(cursor: TimeCursor, hhmmss: number): void {
  cursor.hour = (hhmmss / 10_000) | 0;
  cursor.minute = ((hhmmss / 100) | 0) % 100;
  cursor.second = hhmmss % 100;
}
