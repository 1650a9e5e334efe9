import { COLON, COMMA, hasAt, isDigit, isLetter, MINUS, PLUS, POINT, SPACE, ZERO } from "@/lib/core/values/ascii";
import { FOUR_DIGITS, type Output } from "@/lib/core/values/output";
import { MONTHS, TimeCursor, WEEKDAYS } from "@/lib/core/values/time-cursor";
import { scanTime } from "@/lib/core/values/times";
import { badPattern } from "./errors";
import { LastText } from "./last-text";
import { vocabulary, wordEnd } from "./words";

export const NO_MATCH = -1;
export const EPOCH = "epoch";
/** With a space before the time of day, as Logback and Log4j 1 write it, or with a `T`, as Log4j 2 does. */
export const ISO_8601 = "iso8601";

// A step below zero reads a part of the time. Any other is a byte that must stand there.
const [YEAR, SHORT_YEAR, MONTH, MONTH_NAME, DAY, HOUR, MINUTE, SECOND, MILLIS, WEEKDAY] = [
  -1, -2, -3, -4, -5, -6, -7, -8, -9, -10,
] as const;
const SPACE_OR_T = -11;
const TOKENS: Array<[RegExp, number]> = [
  [/^(yy|YY|uu)$/, SHORT_YEAR],
  [/^[yYu]/, YEAR],
  [/^MMM/, MONTH_NAME],
  [/^M/, MONTH],
  [/^d/, DAY],
  [/^[Hh]/, HOUR],
  [/^m/, MINUTE],
  [/^s/, SECOND],
  [/^S/, MILLIS],
  [/^E/, WEEKDAY],
];
/** A fraction, AM or PM and a zone are read after any seconds, whether or not the format names them. */
const AFTER_SECONDS = /(?<=s)(?:[.,][Sn]+)?(?: ?a)?(?: ?(?:[XxZz]+|'Z'))?/g;
const isSuffixWord = vocabulary("am pm utc gmt cet cest hkt sgt jst edt est mdt mst pdt pst cst cdt");
const T = 84;
const Z = 90;
/** Java names the months like this in Chinese: in words up to version 8, and then in digits. */
const CHINESE_MONTHS = "一 二 三 四 五 六 七 八 九 十 十一 十二"
  .split(" ")
  .flatMap((word, index) => [word, index + 1].map((name) => ({ name: Buffer.from(`${name}月`), month: index + 1 })));
const CHINESE_HALVES = [" 上午", " 下午"].map((half) => Buffer.from(half));

function stepsOf(format: string): number[] {
  if (format === ISO_8601) return stepsOf("yyyy-MM-dd HH:mm:ss").map((step) => (step === SPACE ? SPACE_OR_T : step));
  const tokens = format.replace(AFTER_SECONDS, "").match(/'[^']*'|([a-zA-Z ])\1*|[^]/gu) ?? [];
  return tokens.flatMap((token) => {
    const step = TOKENS.find(([pattern]) => pattern.test(token))?.[1];
    if (step === undefined && /^[a-zA-SU-Z]/.test(token))
      throw badPattern({ en: `has a time with the unknown part "${token}"`, zh: `的时间中含有无法识别的“${token}”` });
    return step ?? [...Buffer.from(token.replace(/^'(.*)'$/, "$1").replace(/ +/g, " "))];
  });
}

function monthOf(cursor: TimeCursor): number | undefined {
  const first = cursor.peek();
  if (first < 128 && !isDigit(first)) return cursor.word(MONTHS);
  return CHINESE_MONTHS.find(({ name }) => cursor.takeAll(name))?.month;
}

function afterChineseHalf(bytes: Buffer, at: number, end: number): number {
  const after = at + (CHINESE_HALVES.find((half) => hasAt(bytes, at, half))?.length ?? 0);
  return after === end || bytes[after] === SPACE || bytes[after] === 93 ? after : at;
}

function digitsEnd(bytes: Buffer, from: number, end: number): number {
  let at = from;
  while (at < end && isDigit(bytes[at]!)) at++;
  return at;
}

/** Finds where a time of one format ends in a line, and rewrites it so that a time column can read it. */
export class LogTimeScanner {
  private readonly steps: Int16Array;
  /** By step. */
  private readonly values = new Int32Array(11);
  private readonly cursor = new TimeCursor();
  /** The step that reads the seconds, if a sign before it shows where the rest ends. Otherwise 0. */
  private readonly secondsStep: number;
  /** The last time up to that step. Most lines repeat it, and `values` still holds its parts. */
  private readonly lastMinute = new LastText();
  private suffixStart = 0;
  private suffixEnd = 0;
  private zoned = false;
  private readonly isEpoch: boolean;
  readonly lacksYear: boolean;
  /** The text is left as it is: it has no date, is ISO 8601 already, or leaves the order of day and month open. */
  readonly verbatim: boolean;

  constructor(
    format: string,
    private readonly offset: string = "",
  ) {
    this.isEpoch = format === EPOCH;
    const steps = this.isEpoch ? [] : stepsOf(format);
    const hasMonth = steps.includes(MONTH) || steps.includes(MONTH_NAME);
    this.steps = Int16Array.from(steps);
    const seconds = steps.indexOf(SECOND);
    this.secondsStep = steps[seconds - 1] === COLON ? seconds : 0;
    this.lacksYear = hasMonth && !steps.includes(YEAR) && !steps.includes(SHORT_YEAR);
    this.verbatim =
      !this.isEpoch && (!hasMonth || (!offset && /^(iso8601|yyyy-MM-dd( |'T')HH:mm:ss$|d.M.yy)/.test(format)));
  }

  get month(): number {
    return this.values[-MONTH]!;
  }

  /** The last time without its year, as the number MMddHH. */
  get hourOfYear(): number {
    return this.month * 10_000 + this.values[-DAY]! * 100 + this.values[-HOUR]!;
  }

  /** The place after the time that starts at `start`, or NO_MATCH. */
  scan(bytes: Buffer, start: number, end: number): number {
    const { steps, secondsStep, lastMinute } = this;
    if (start >= end) return NO_MATCH;
    if (steps.length === 0) return this.scanEpoch(bytes, start, end);
    let at = start + lastMinute.length;
    if (!lastMinute.isAt(bytes, start, end)) {
      at = this.scanSteps(0, secondsStep, bytes, start, end);
      if (at === NO_MATCH) return NO_MATCH;
      lastMinute.keep(bytes, start, at);
    }
    let step = secondsStep;
    if (steps[step] === SECOND && at + 1 < end && isDigit(bytes[at]!) && isDigit(bytes[at + 1]!)) {
      this.values[-SECOND] = (bytes[at]! - ZERO) * 10 + bytes[at + 1]! - ZERO;
      at = this.scanSuffix(bytes, at + 2, end);
      step++;
    }
    if (step < steps.length) at = this.scanSteps(step, steps.length, bytes, at, end);
    return at === NO_MATCH || (at < end && isDigit(bytes[at]!)) ? NO_MATCH : at;
  }

  /** Whether the last time could exist. Digits that only look like one fail this. */
  isPlausible(): boolean {
    const { values, month } = this;
    if (this.isEpoch) return values[-YEAR]! <= new Date().getFullYear() + 1;
    return (
      values[-HOUR]! < 24 && values[-MINUTE]! < 60 && (this.verbatim || (month > 0 && month < 13 && values[-DAY]! < 32))
    );
  }

  /** Writes the last time as ISO 8601. `year` serves if it has none. */
  write(bytes: Buffer, year: number, out: Output): void {
    const { values, suffixStart, suffixEnd } = this;
    out.reserve(48 + suffixEnd - suffixStart);
    const { view, length: at } = out;
    view.setInt32(at, FOUR_DIGITS[this.lacksYear ? year : values[-YEAR]!] ?? 0x30303030, true);
    view.setInt32(at + 4, MINUS | this.digitsOf(MONTH), true);
    view.setInt32(at + 7, MINUS | this.digitsOf(DAY), true);
    view.setInt32(at + 10, SPACE | this.digitsOf(HOUR), true);
    view.setInt32(at + 13, COLON | this.digitsOf(MINUTE), true);
    view.setInt32(at + 16, COLON | this.digitsOf(SECOND), true);
    out.length = at + 19;
    if (values[-MILLIS]! > 0) {
      out.view.setInt32(out.length, (FOUR_DIGITS[values[-MILLIS]!]! & ~255) | POINT, true);
      out.length += 4;
    }
    out.copy(bytes, suffixStart, suffixEnd);
    if (this.isEpoch) out.byte(Z);
    else if (this.offset.length > 0 && !this.zoned) out.text(this.offset);
  }

  private scanSteps(first: number, last: number, bytes: Buffer, start: number, end: number): number {
    const { steps, values } = this;
    let at = start;
    for (let index = first; index < last; index++) {
      const step = steps[index]!;
      if (at >= end) return NO_MATCH;
      if (step >= 0) {
        if (bytes[at++] !== step) return NO_MATCH;
        if (step === SPACE) while (at < end && bytes[at] === SPACE) at++;
        continue;
      }
      if (step === SPACE_OR_T) {
        if (bytes[at] !== SPACE && bytes[at] !== T) return NO_MATCH;
        at++;
      } else if (step === MONTH_NAME || step === WEEKDAY) {
        this.cursor.reset(bytes, at, end);
        const value = step === WEEKDAY ? this.cursor.word(WEEKDAYS) : monthOf(this.cursor);
        if (value === undefined) return NO_MATCH;
        if (step === MONTH_NAME) values[-MONTH] = value;
        at = this.cursor.at;
      } else {
        const from = at;
        const limit = Math.min(end, at + (step === YEAR ? 4 : step === MILLIS ? 3 : 2));
        let value = 0;
        for (; at < limit && isDigit(bytes[at]!); at++) value = value * 10 + bytes[at]! - ZERO;
        if (at - from < (step === YEAR ? 4 : step === SHORT_YEAR ? 2 : 1)) return NO_MATCH;
        if (step === SHORT_YEAR) values[-YEAR] = value + (value < 69 ? 2000 : 1900);
        else values[-step] = value;
        if (step === SECOND) at = this.scanSuffix(bytes, at, end);
      }
      if (index < this.secondsStep) this.lastMinute.forget();
    }
    return at;
  }

  /** A part's two digits, as the second and third bytes of a word. */
  private digitsOf(step: number): number {
    return (FOUR_DIGITS[this.values[-step]!]! >> 16) << 8;
  }

  private scanSuffix(bytes: Buffer, start: number, end: number): number {
    let at = start;
    if (bytes[at] === POINT || bytes[at] === COMMA) {
      const digits = digitsEnd(bytes, at + 1, end) - at - 1;
      if (bytes[at] === POINT ? digits > 0 : digits > 0 && digits % 3 === 0) at += digits + 1;
    }
    const afterFraction = at;
    if (at + 2 < end && bytes[at] === SPACE && bytes[at + 1]! > COLON && bytes[at + 1]! <= Z) {
      const after = wordEnd(bytes, at + 1, Math.min(end, at + 6));
      if (isSuffixWord(bytes, at + 1, after) && (after === end || bytes[after] === SPACE || bytes[after] === 93))
        at = after;
    } else if (at + 2 < end && bytes[at + 1]! > 127) at = afterChineseHalf(bytes, at, end);
    const sign = bytes[at] === SPACE ? at + 1 : at;
    if (at < end && bytes[at] === Z && !isLetter(bytes[at + 1] ?? 0)) at++;
    else if (bytes[sign] === PLUS || bytes[sign] === MINUS) {
      const digits = digitsEnd(bytes, sign + 1, end) - sign - 1;
      const hasColon = digits === 2 && bytes[sign + 3] === COLON && digitsEnd(bytes, sign + 4, end) === sign + 6;
      if (hasColon) at = sign + 6;
      else if (digits === 4 || (digits === 2 && (sign === at || bytes[sign] === PLUS))) at = sign + 1 + digits;
    }
    this.zoned = at > afterFraction;
    this.suffixStart = start;
    return (this.suffixEnd = at);
  }

  /** Seconds or milliseconds from 1970, for the years 2001 to 2033. */
  private scanEpoch(bytes: Buffer, start: number, end: number): number {
    const { cursor, values } = this;
    const whole = digitsEnd(bytes, start, end);
    if (bytes[start] !== ZERO + 1 || (whole - start !== 10 && whole - start !== 13)) return NO_MATCH;
    const hasFraction = whole - start === 10 && bytes[whole] === POINT && isDigit(bytes[whole + 1] ?? 0);
    this.suffixStart = whole;
    this.suffixEnd = hasFraction ? digitsEnd(bytes, whole + 1, end) : whole;
    if (isLetter(bytes[this.suffixEnd] ?? 0) || !scanTime(cursor, bytes, start, whole, "epoch")) return NO_MATCH;
    values[-YEAR] = cursor.year;
    values[-MONTH] = cursor.month;
    values[-DAY] = cursor.day;
    values[-HOUR] = cursor.hour;
    values[-MINUTE] = cursor.minute;
    values[-SECOND] = cursor.second;
    values[-MILLIS] = cursor.micros / 1000;
    return this.suffixEnd;
  }
}
