import { COLON, MINUS, POINT, SPACE } from "./ascii";
import { dateOf, DAY_SECONDS, isStorable } from "./calendar";
import { type Clock, storedOfWall } from "./clock";
import { LastMinute, SECONDS_AT } from "./last-minute";
import { FOUR_DIGITS, type Output } from "./output";
import { type DateOrder, TimeCursor } from "./time-cursor";
import { timeScanner, type TimeScanner, type TimeSpelling } from "./time-format";

const CACHED_DAYS = 1024;
/** Cached for a day on which the zone's offset changes, since no one shift from wall to stored time fits all of it. */
const OFFSET_CHANGES = 2 ** 30;
/** After this year, no zone's offset has had seconds, or has changed within a minute. */
const LAST_YEAR_OF_ODD_OFFSETS = 1972;

function twoDigits(value: number): number {
  return FOUR_DIGITS[value]! >> 16;
}

/** Ends a time that starts at `at`, and is written up to its seconds. */
function printSeconds(second: number, micros: number, at: number, out: Output): void {
  const { view } = out;
  view.setInt32(at + SECONDS_AT - 1, COLON | (twoDigits(second) << 8) | (POINT << 24), true);
  out.length = at + (micros === 0 ? 19 : micros % 1000 === 0 ? 23 : 26);
  if (micros === 0) return;
  view.setInt32(at + 20, FOUR_DIGITS[(micros / 100) | 0]!, true);
  view.setInt16(at + 24, twoDigits(micros % 100), true);
}

/** Turns written dates or times into stored ones. */
export class TimeWriter {
  /** The last value written, in stored time. */
  seconds = NaN;
  micros = 0;
  private readonly cursor: TimeCursor;
  private readonly scan: TimeScanner;
  private readonly hasFormat: boolean;
  private readonly minute = new LastMinute();
  /** The start of that minute in stored time, and the first sixteen bytes that it was written as. */
  private minuteStart = NaN;
  private minuteDate = NaN;
  private minuteClock = NaN;
  private readonly cachedDays = new Int32Array(CACHED_DAYS).fill(OFFSET_CHANGES);
  private readonly cachedShifts = new Int32Array(CACHED_DAYS);
  private lastDay = 0;
  private lastDate = dateOf(0);

  constructor(
    private readonly dateOnly: boolean,
    private readonly clock: Clock,
    spelling: TimeSpelling,
    private readonly order: DateOrder | undefined,
  ) {
    this.cursor = new TimeCursor(clock.zone, spelling.shortYear);
    this.scan = timeScanner(spelling);
    this.hasFormat = spelling.format !== undefined;
  }

  write(source: Buffer, start: number, end: number, out: Output): boolean {
    const { minute } = this;
    if (!minute.recognises(source, start, end)) return this.scanAndWrite(source, start, end, out);
    const { view, length: at } = out;
    this.seconds = this.minuteStart + minute.second;
    this.micros = minute.micros;
    view.setFloat64(at, this.minuteDate, true);
    view.setFloat64(at + 8, this.minuteClock, true);
    printSeconds(minute.second, minute.micros, at, out);
    return true;
  }

  private scanAndWrite(source: Buffer, start: number, end: number, out: Output): boolean {
    const { cursor } = this;
    if (!this.scan(cursor, source, start, end)) return false;
    const wall = cursor.wall(this.order);
    if (!isStorable(wall)) return false;
    if (this.dateOnly && (wall % DAY_SECONDS !== 0 || cursor.micros !== 0)) return false;
    const seconds = this.dateOnly ? wall : cursor.zoned ? wall - cursor.offset + this.clock.offset : this.stored(wall);
    if (!isStorable(seconds)) return false;
    const minuteStart = seconds - cursor.second;
    // Times in no order would only pay for being remembered, so this waits until a time lies near the one before.
    const isNear = Math.abs(seconds - this.seconds) < 60;
    const at = out.length;
    this.print((this.seconds = seconds), (this.micros = cursor.micros), out);
    if (isNear && this.standsForMinute(source, start, minuteStart)) {
      this.minute.keep(source, start, end);
      this.minuteStart = minuteStart;
      this.minuteDate = out.view.getFloat64(at, true);
      this.minuteClock = out.view.getFloat64(at + 8, true);
    }
    return true;
  }

  /** Whether the time that was just scanned would be written alike, but for its seconds, with any other seconds. */
  private standsForMinute(source: Buffer, start: number, minuteStart: number): boolean {
    const { fixedWidth, year, hour } = this.cursor;
    // The colon stands elsewhere if the time is in brackets.
    if (!fixedWidth || source[start + SECONDS_AT - 1] !== COLON || this.hasFormat || this.dateOnly) return false;
    return year > LAST_YEAR_OF_ODD_OFFSETS && hour < 24 && minuteStart % 60 === 0;
  }

  /** Writes a time as the databases read it. */
  print(seconds: number, micros: number, out: Output): void {
    const day = Math.floor(seconds / DAY_SECONDS) | 0;
    if (day !== this.lastDay) this.lastDate = dateOf((this.lastDay = day));
    const { view, length: at } = out;
    const date = this.lastDate;
    view.setInt32(at, FOUR_DIGITS[(date / 10_000) | 0]!, true);
    view.setInt32(at + 4, MINUS | (twoDigits(((date / 100) | 0) % 100) << 8) | (MINUS << 24), true);
    view.setInt32(at + 8, twoDigits(date % 100) | (SPACE << 16), true);
    out.length = at + 10;
    if (this.dateOnly) return;

    const ofDay = (seconds - day * DAY_SECONDS) | 0;
    view.setInt32(at + 11, twoDigits((ofDay / 3600) | 0) | (COLON << 16), true);
    view.setInt16(at + 14, twoDigits(((ofDay / 60) | 0) % 60), true);
    printSeconds(ofDay % 60, micros, at, out);
  }

  private shiftAt(wall: number): number {
    return storedOfWall(this.clock, wall) - wall;
  }

  private stored(wall: number): number {
    const day = Math.floor(wall / DAY_SECONDS) | 0;
    const slot = day & (CACHED_DAYS - 1);
    if (this.cachedDays[slot] !== day) {
      const shift = this.shiftAt(day * DAY_SECONDS);
      this.cachedDays[slot] = day;
      this.cachedShifts[slot] = shift === this.shiftAt((day + 1) * DAY_SECONDS) ? shift : OFFSET_CHANGES;
    }
    const shift = this.cachedShifts[slot]!;
    return shift === OFFSET_CHANGES ? storedOfWall(this.clock, wall) : wall + shift;
  }
}
