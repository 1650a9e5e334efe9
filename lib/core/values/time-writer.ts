import { COLON, MINUS, POINT, SPACE } from "./ascii";
import { dateOf, DAY_SECONDS, isStorable } from "./calendar";
import { type Clock, storedOfWall } from "./clock";
import { FOUR_DIGITS, type Output } from "./output";
import { type DateOrder, TimeCursor } from "./time-cursor";
import { timeScanner, type TimeScanner, type TimeSpelling } from "./time-format";

const CACHED_DAYS = 1024;
/** Cached for a day on which the zone's offset changes, since no one shift from wall to stored time fits all of it. */
const OFFSET_CHANGES = 2 ** 30;

function twoDigits(value: number): number {
  return FOUR_DIGITS[value]! >> 16;
}

/** Turns written dates or times into stored ones. */
export class TimeWriter {
  /** The last value written, in stored time. */
  seconds = NaN;
  readonly cursor: TimeCursor;
  readonly scan: TimeScanner;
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
  }

  write(source: Buffer, start: number, end: number, out: Output): boolean {
    const { cursor } = this;
    if (!this.scan(cursor, source, start, end)) return false;
    const wall = cursor.wall(this.order);
    if (!isStorable(wall)) return false;
    if (this.dateOnly && (wall % DAY_SECONDS !== 0 || cursor.micros !== 0)) return false;
    const seconds = this.dateOnly ? wall : cursor.zoned ? wall - cursor.offset + this.clock.offset : this.stored(wall);
    if (!isStorable(seconds)) return false;
    this.seconds = seconds;

    this.print(seconds, cursor.micros, out);
    return true;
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
    view.setInt32(at + 14, twoDigits(((ofDay / 60) | 0) % 60) | (COLON << 16), true);
    view.setInt32(at + 17, twoDigits(ofDay % 60) | (POINT << 16), true);
    view.setInt32(at + 20, FOUR_DIGITS[(micros / 100) | 0]!, true);
    view.setInt16(at + 24, twoDigits(micros % 100), true);
    out.length = at + (micros === 0 ? 19 : micros % 1000 === 0 ? 23 : 26);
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
