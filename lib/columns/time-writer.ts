import { COLON, MINUS, POINT, SPACE, ZERO } from "./ascii";
import { DAY, dateOf, isStorable } from "./calendar";
import { type Clock, storedOfWall } from "./clock";
import type { Output } from "./output";
import { type DateOrder, TimeCursor } from "./time-cursor";
import { type TimeScanner, timeScanner, type TimeSpelling } from "./time-format";

const CACHED_DAYS = 1024;
/** Stands for the shift of a day on which the zone's offset changes. */
const UNEVEN = 2 ** 30;

function writePair(bytes: Buffer, at: number, value: number): void {
  const tens = (value / 10) | 0;
  bytes[at] = ZERO + tens;
  bytes[at + 1] = ZERO + value - tens * 10;
}

/** Turns written dates or times into stored ones. */
export class TimeWriter {
  /** The last value written, in stored time. */
  seconds = NaN;
  readonly cursor = new TimeCursor();
  readonly scan: TimeScanner;
  private readonly cachedDays = new Int32Array(CACHED_DAYS).fill(UNEVEN);
  private readonly cachedShifts = new Int32Array(CACHED_DAYS);
  private lastDay = 0;
  private lastDate = dateOf(0);

  constructor(
    private readonly dateOnly: boolean,
    private readonly clock: Clock,
    spelling: TimeSpelling,
    private readonly order: DateOrder | undefined,
  ) {
    this.scan = timeScanner(spelling);
  }

  write(source: Buffer, start: number, end: number, out: Output): boolean {
    const { cursor } = this;
    if (!this.scan(cursor, source, start, end)) return false;
    const wall = cursor.wall(this.order);
    if (!isStorable(wall)) return false;
    if (this.dateOnly && (wall % DAY !== 0 || cursor.micros !== 0)) return false;
    const seconds = this.dateOnly ? wall : cursor.zoned ? wall - cursor.offset + this.clock.offset : this.stored(wall);
    if (!isStorable(seconds)) return false;
    this.seconds = seconds;

    const day = Math.floor(seconds / DAY) | 0;
    if (day !== this.lastDay) this.lastDate = dateOf((this.lastDay = day));
    const { bytes, length: at } = out;
    const date = this.lastDate;
    writePair(bytes, at, (date / 1_000_000) | 0);
    writePair(bytes, at + 2, ((date / 10_000) | 0) % 100);
    bytes[at + 4] = bytes[at + 7] = MINUS;
    writePair(bytes, at + 5, ((date / 100) | 0) % 100);
    writePair(bytes, at + 8, date % 100);
    out.length += 10;
    if (this.dateOnly) return true;

    const ofDay = (seconds - day * DAY) | 0;
    bytes[at + 10] = SPACE;
    bytes[at + 13] = bytes[at + 16] = COLON;
    writePair(bytes, at + 11, (ofDay / 3600) | 0);
    writePair(bytes, at + 14, ((ofDay / 60) | 0) % 60);
    writePair(bytes, at + 17, ofDay % 60);
    out.length += 9;
    const { micros } = cursor;
    if (micros === 0) return true;
    out.byte(POINT);
    if (micros % 1000 === 0) out.digits(micros / 1000, 3);
    else out.digits(micros, 6);
    return true;
  }

  private stored(wall: number): number {
    const day = Math.floor(wall / DAY) | 0;
    const slot = day & (CACHED_DAYS - 1);
    if (this.cachedDays[slot] !== day) {
      const shiftAt = (second: number): number => storedOfWall(this.clock, second) - second;
      const shift = shiftAt(day * DAY);
      this.cachedDays[slot] = day;
      this.cachedShifts[slot] = shift === shiftAt((day + 1) * DAY) ? shift : UNEVEN;
    }
    const shift = this.cachedShifts[slot]!;
    return shift === UNEVEN ? storedOfWall(this.clock, wall) : wall + shift;
  }
}
