import { COMMA, isDigit, POINT, ZERO } from "./ascii";
import { dateOf, DAY_SECONDS, SERIAL_OF_1970 } from "./calendar";
import type { TimeCursor } from "./time-cursor";

/** What a cell of digits alone means: `20260301090500`, a count from 1970, or a spreadsheet's count of days. */
export type DigitTimes = "compact" | "epoch" | "serial";

const DOT_NET_DATE = /^\/Date\((-?\d{1,15})(?:[+-]\d{4})?\)\/$/;

/** `/Date(1774000000123+0800)/` counts milliseconds in UTC. Its offset says only where it was written. */
export function scanDotNetDate(cursor: TimeCursor): boolean {
  const millis = Number(DOT_NET_DATE.exec(cursor.rest())?.[1]);
  if (Number.isNaN(millis)) return false;
  const seconds = Math.floor(millis / 1000);
  setSeconds(cursor, seconds);
  cursor.micros = (millis - seconds * 1000) * 1000;
  return (cursor.hasTime = cursor.zoned = true);
}

export function setDate(cursor: TimeCursor, yyyymmdd: number): void {
  cursor.year = (yyyymmdd / 10_000) | 0;
  cursor.month = ((yyyymmdd / 100) | 0) % 100;
  cursor.day = yyyymmdd % 100;
}

export function scanDigits(cursor: TimeCursor, meaning: DigitTimes): boolean {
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
