import { DAY_SECONDS, isStorable } from "@/lib/core/values/calendar";
import { type DateOrder, TimeCursor } from "@/lib/core/values/time-cursor";
import { timeScanner, type TimeScanner, type TimeSpelling } from "@/lib/core/values/time-format";
import type { DigitTimes } from "@/lib/core/values/digit-times";
import type { Example } from "./number-profile";

const COMPACT = /^(\d{8}|\d{14}|\d{17}|\d{20}|(19|20)\d\d(0[1-9]|1[0-2])([0-2]\d|3[01])([01]\d|2[0-3])([0-5]\d)?)$/;

/** What a cell of digits alone must mean, if it is a time. */
export function meaningOfDigits(text: string): DigitTimes | undefined {
  // From 1995 to 2064, so that few other numbers pass.
  if (/^(3[5-9]|[45]\d)\d{3}([.,]\d+)?$/.test(text)) return "serial";
  const digits = /^(\d{8,20})(\.\d+)?$/.exec(text)?.[1];
  return digits === undefined ? undefined : COMPACT.test(digits) ? "compact" : "epoch";
}

/** What a column's values are as dates or times. */
export class TimeProfile {
  fits = 0;
  hasTime = false;
  /** Spreadsheets print a date with 00:00:00. */
  midnightsOnly = true;
  earliest = Infinity;
  latest = -Infinity;
  /** The first value that is a date in that order alone. */
  readonly only: Partial<Record<DateOrder, Example>> = {};
  /** The first value that is another date in each order. */
  ambiguous?: Example;
  digits?: DigitTimes;
  /** The last value that fitted, in seconds from 1970. */
  last = NaN;
  private readonly cursor: TimeCursor;
  private scan: TimeScanner;

  /** With `takesDigits`, the column is known to hold times, so digits alone are read as one. */
  constructor(
    readonly spelling: TimeSpelling,
    private readonly takesDigits: boolean,
    zone?: string,
  ) {
    this.cursor = new TimeCursor(zone, spelling.shortYear);
    this.scan = timeScanner(spelling);
  }

  add(bytes: Buffer, start: number, end: number, row: number): boolean {
    const { cursor } = this;
    const example = (): Example => ({ row, text: bytes.toString("utf8", start, end) });
    if (!this.scan(cursor, bytes, start, end)) {
      if (
        !this.takesDigits ||
        this.digits !== undefined ||
        (this.digits = meaningOfDigits(example().text)) === undefined
      )
        return false;
      this.scan = timeScanner({ ...this.spelling, digits: this.digits });
      return this.add(bytes, start, end, row);
    }
    let wall = cursor.wall("dmy");
    if (cursor.unordered && cursor.day !== cursor.month) {
      const swapped = cursor.wall("mdy");
      if (isStorable(wall) && isStorable(swapped)) this.ambiguous ??= example();
      else if (isStorable(wall)) this.only.dmy ??= example();
      else if (isStorable((wall = swapped))) this.only.mdy ??= example();
    }
    if (!isStorable(wall)) return false;
    this.fits++;
    this.last = wall;
    this.midnightsOnly &&= wall % DAY_SECONDS === 0;
    this.hasTime ||= cursor.hasTime;
    this.earliest = Math.min(this.earliest, wall);
    this.latest = Math.max(this.latest, wall);
    return true;
  }
}
