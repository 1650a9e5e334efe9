import { COLON, hasAt, hashStep, isDigit, isLetter, MINUS, PLUS, SPACE, ZERO } from "./ascii";
import { DAY_SECONDS, daysOf } from "./calendar";
import { zoneHours } from "./zone-names";

export type DateOrder = "dmy" | "mdy";
/** Where a year of two digits stands in a date. */
export type ShortYear = "first" | "last";

/** As in POSIX: 68 is 2068 and 69 is 1969. */
const CENTURY_PIVOT = 69;

export const fullYear = (year: number): number => year + (year < CENTURY_PIVOT ? 2000 : 1900);

const MONTH_NAMES = [
  "jan january januar janv janvier ene enero",
  "feb february februar févr février febrero",
  "mar march mär märz mrz mars marzo",
  "apr april avr avril abr abril",
  "may mai mayo",
  "jun june juni juin junio",
  "jul july juli juil juillet julio",
  "aug august août ago agosto",
  "sep sept september septembre septiembre",
  "oct october okt oktober octobre octubre",
  "nov november novembre noviembre",
  "dec december dez dezember déc décembre dic diciembre",
];
const WEEKDAY_NAMES =
  "mon monday tue tues tuesday wed wednesday thu thur thurs thursday fri friday sat saturday sun sunday";

/** Maps the hash of each word to its value. A key lists the words that share a value, with spaces between. */
function vocabulary(values: Record<string, number>): Map<number, number> {
  return new Map(
    Object.entries(values).flatMap(([words, value]) =>
      words.split(" ").map((word) => [Buffer.from(word).reduce(hashStep, 0), value]),
    ),
  );
}

export const MONTHS = vocabulary(Object.fromEntries(MONTH_NAMES.map((names, i) => [names, i + 1])));
export const WEEKDAYS = vocabulary({ [WEEKDAY_NAMES]: 0 });
export const FILLERS = vocabulary({ "st nd rd th at": 0 });
const zoneWordsByZone = new Map<string, Map<number, number>>();
const HALVES = vocabulary({ am: 0, pm: 12 });
const SPELLED_HALVES = Object.entries({ 上午: 0, 下午: 12, "a.m.": 0, "p.m.": 12 }).map(([word, hours]) => ({
  word: Buffer.from(word),
  hours,
}));
/** The first byte of the accented Latin letters in UTF-8, as in `févr` and `März`. */
const LATIN_LEAD = 0xc3;

/** The fields of a written time, and the steps that read them. One object serves for many cells. */
export class TimeCursor {
  year = 0;
  month = 0;
  day = 0;
  hour = 0;
  minute = 0;
  second = 0;
  micros = 0;
  /** Seconds ahead of UTC, if `zoned`. */
  offset = 0;
  zoned = false;
  hasTime = false;
  /** Day and month were bare numbers before the year. `day` holds the first of them. */
  unordered = false;
  /** It begins as `2026-03-01 09:05:00` does. */
  fixedWidth = false;
  /** 0 or 12 on a 12-hour clock, otherwise -1. */
  half = -1;

  bytes: Uint8Array = Buffer.alloc(0);
  at = 0;
  end = 0;
  /** How many digits the last `number` had. */
  width = 0;

  private readonly zoneWords: Map<number, number>;

  /** `zone` is the dataset's, which says what a name such as CST means. Without `shortYear`, a year has four digits. */
  constructor(
    zone = "UTC",
    readonly shortYear?: ShortYear,
  ) {
    this.zoneWords = zoneWordsByZone.get(zone) ?? vocabulary(zoneHours(zone));
    zoneWordsByZone.set(zone, this.zoneWords);
  }

  reset(bytes: Uint8Array, start: number, end: number): void {
    this.bytes = bytes;
    this.at = start;
    this.end = end;
    this.hour = this.minute = this.second = this.micros = this.offset = 0;
    this.zoned = this.hasTime = this.unordered = this.fixedWidth = false;
    this.half = -1;
  }

  /** Seconds from 1970 on the writer's clock, or NaN if there is no such time or the order is needed and unknown. */
  wall(order: DateOrder | undefined): number {
    const { day, month, minute, second } = this;
    if (this.unordered && order === undefined && day !== month) return NaN;
    const days = this.unordered && order === "mdy" ? daysOf(this.year, day, month) : daysOf(this.year, month, day);
    let { hour } = this;
    if (this.half >= 0 && hour <= 12) hour = (hour % 12) + this.half;
    else if (this.half === 0) return NaN;
    const endOfDay = hour === 24 && minute + second + this.micros === 0;
    if ((hour > 23 && !endOfDay) || minute > 59 || second > 59) return NaN;
    return days * DAY_SECONDS + hour * 3600 + minute * 60 + second;
  }

  rest(): string {
    return Buffer.from(this.bytes.subarray(this.at, this.end)).toString();
  }

  peek(): number {
    return this.at < this.end ? this.bytes[this.at]! : 0;
  }

  take(byte: number): boolean {
    if (this.peek() !== byte) return false;
    this.at++;
    return true;
  }

  takeAll(word: Uint8Array): boolean {
    if (this.at + word.length > this.end || !hasAt(this.bytes, this.at, word)) return false;
    this.at += word.length;
    return true;
  }

  spaces(): void {
    while (this.take(SPACE));
    // Recent versions of ICU put a narrow no-break space before AM and PM.
    if (this.peek() === 0xe2 && this.bytes[this.at + 1] === 0x80 && this.bytes[this.at + 2] === 0xaf) this.at += 3;
  }

  /** Up to `maxWidth` digits, which is at most 9. `width` is 0 if there are none. */
  number(maxWidth: number): number {
    const { bytes, at: start } = this;
    const end = Math.min(this.end, start + maxWidth);
    let value = 0;
    let at = start;
    for (; at < end && isDigit(bytes[at]!); at++) value = value * 10 + bytes[at]! - ZERO;
    this.width = at - start;
    this.at = at;
    return value;
  }

  /** The digits after the seconds' decimal separator. Those below a microsecond are cut. */
  fraction(): boolean {
    let micros = this.number(6);
    for (let width = this.width; width < 6; width++) micros *= 10;
    this.micros = micros;
    while (isDigit(this.peek())) this.at++;
    return this.width > 0;
  }

  /** The value of the word that stands here. Without one, nothing is consumed. */
  word(words: Map<number, number>): number | undefined {
    const { bytes, end } = this;
    let hash = 0;
    let at = this.at;
    for (; at < end; at++) {
      const byte = bytes[at]!;
      if (!isLetter(byte) && byte !== LATIN_LEAD && !(at > this.at && bytes[at - 1] === LATIN_LEAD)) break;
      hash = hashStep(hash, byte);
    }
    const value = at === this.at ? undefined : words.get(hash);
    if (value !== undefined) this.at = at;
    return value;
  }

  halfOfDay(): boolean {
    const half = this.word(HALVES) ?? SPELLED_HALVES.find(({ word }) => this.takeAll(word))?.hours;
    if (half !== undefined) this.half = half;
    return half !== undefined;
  }

  /** `Z`, `UTC`, `+08`, `-0500`, `+05:30` or `GMT+8`. */
  zone(): boolean {
    const hours = this.word(this.zoneWords);
    this.offset = (hours ?? 0) * 3600;
    const sign = this.peek();
    if (hours || (sign !== PLUS && sign !== MINUS)) return (this.zoned = hours !== undefined);
    this.at++;
    let seconds = this.number(2) * 3600;
    if (this.width === 0) return false;
    for (let unit = 60; unit >= 1 && (this.take(COLON) || isDigit(this.peek())); unit /= 60) {
      const part = this.number(2);
      // Only offsets from before standard time have seconds, so 10:00:00-12:00:00 is a span.
      if (this.width !== 2 || part > 59 || (unit === 1 && (part === 0 || this.year > 1972))) return false;
      seconds += part * unit;
    }
    this.offset = sign === MINUS ? 0 - seconds : seconds;
    return (this.zoned = seconds <= 16 * 3600);
  }
}
