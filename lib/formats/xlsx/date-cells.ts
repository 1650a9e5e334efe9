import { isDigit, POINT, QUOTE, ZERO } from "@/lib/core/values/ascii";
import { DAY_MS, DAY_SECONDS } from "@/lib/core/values/calendar";
import { utcClock } from "@/lib/core/values/clock";
import type { Output } from "@/lib/core/values/output";
import { TimeWriter } from "@/lib/core/values/time-writer";
import { DAYS_TO_1970 } from "./numbers";

/** From March 1900, where Excel's calendar becomes right, to well before the year 9999 ends. */
const [FIRST_DAY, LAST_DAY] = [61, 2_900_000];
/** A fraction is read only roughly, so a time that lies further than this from a whole millisecond could round otherwise. */
const MAX_OFF_MS = 0.3;
const MAX_CELL_BYTES = 32;

/** Writes usual dates as `numberText` gives them, in quotes, at a tenth of the cost, since it makes no strings. */
export class DateCells {
  private readonly dates = new TimeWriter(true, utcClock, {}, undefined);
  private readonly times = new TimeWriter(false, utcClock, {}, undefined);
  private readonly daysTo1970: number;

  constructor(from1904: boolean) {
    this.daysTo1970 = from1904 ? DAYS_TO_1970.from1904 : DAYS_TO_1970.from1900;
  }

  /** `stored` counts days. False if it is not a usual date, and then nothing is written. */
  write(stored: Output, showsDateOnly: boolean, out: Output): boolean {
    const { bytes, length } = stored;
    let at = 0;
    let day = 0;
    for (; at < length && isDigit(bytes[at]!); at++) day = day * 10 + bytes[at]! - ZERO;
    if (at < length && bytes[at] === POINT) at++;
    let roughMs = 0;
    for (let unit = DAY_MS / 10; at < length && isDigit(bytes[at]!); at++, unit *= 0.1)
      roughMs += (bytes[at]! - ZERO) * unit;
    const ms = Math.round(roughMs) | 0;
    if (at < length || day < FIRST_DAY || day > LAST_DAY || Math.abs(ms - roughMs) > MAX_OFF_MS) return false;
    const seconds = (day - this.daysTo1970) * DAY_SECONDS + ((ms / 1000) | 0);
    out.reserve(MAX_CELL_BYTES);
    out.byte(QUOTE);
    (showsDateOnly && ms % DAY_MS === 0 ? this.dates : this.times).print(seconds, (ms % 1000) * 1000, out);
    out.byte(QUOTE);
    return true;
  }
}
