import { COLON, COMMA, isDigit, POINT, ZERO } from "./ascii";
import { LastView } from "./last-view";

/** Places in `2026-03-01 09:05:00`. */
export const SECONDS_AT = 17;
const FRACTION_AT = 19;
/** What may follow the digits, such as ` +08:00`. */
const MAX_ENDING_BYTES = 8;
/** By the number of a fraction's digits, what makes microseconds of them. */
const TO_MICROS = Int32Array.of(0, 100_000, 10_000, 1000, 100, 10, 1);

/** Selects up to four of a word's last bytes. */
const maskOfLast = (bytes: number): number => (bytes <= 0 ? 0 : bytes >= 4 ? -1 : -1 << (32 - 8 * bytes));

/**
 * Remembers a time written as `2026-03-01 09:05:00.123 +0800`, and recognises one that differs only in its seconds and
 * their fraction. In a file that is in order of time most do, and they are then read in a third of the time.
 */
export class LastMinute {
  /** Of the time that was last recognised. */
  second = 0;
  micros = 0;
  /** 0 while it holds none. */
  private length = 0;
  /** The first sixteen bytes. A float holds eight of them, and no valid UTF-8 has the bytes of a NaN. */
  private date = 0.5;
  private clock = 0.5;
  private decimalMark = 0;
  private fractionDigits = 0;
  /** The last two words, and which of their bytes follow the digits. */
  private nextToLast = 0;
  private nextToLastMask = 0;
  private last = 0;
  private lastMask = 0;
  private readonly lastView = new LastView();

  keep(bytes: Buffer, start: number, end: number): void {
    const view = this.lastView.of(bytes);
    const fraction = start + FRACTION_AT;
    let ending = fraction;
    this.decimalMark = fraction < end ? bytes[fraction]! : 0;
    if (this.decimalMark === POINT || this.decimalMark === COMMA) ending++;
    while (ending < end && isDigit(bytes[ending]!)) ending++;
    this.fractionDigits = Math.max(ending - fraction - 1, 0);
    // After a third colon come milliseconds.
    const isUsual = end - ending <= MAX_ENDING_BYTES && (ending === end || bytes[ending] !== COLON);
    this.length = isUsual && this.fractionDigits < TO_MICROS.length ? end - start : 0;
    this.date = view.getFloat64(start, true);
    this.clock = view.getFloat64(start + 8, true);
    this.nextToLast = view.getInt32(end - 8, true);
    this.nextToLastMask = maskOfLast(end - ending - 4);
    this.last = view.getInt32(end - 4, true);
    this.lastMask = maskOfLast(end - ending);
  }

  recognises(bytes: Buffer, start: number, end: number): boolean {
    if (end - start !== this.length) return false;
    const view = this.lastView.of(bytes);
    if (view.getFloat64(start + 8, true) !== this.clock || view.getFloat64(start, true) !== this.date) return false;
    if (this.lastMask !== 0) {
      if (((view.getInt32(end - 4, true) ^ this.last) & this.lastMask) !== 0) return false;
      if (((view.getInt32(end - 8, true) ^ this.nextToLast) & this.nextToLastMask) !== 0) return false;
    }
    const tens = bytes[start + SECONDS_AT]! - ZERO;
    const ones = bytes[start + SECONDS_AT + 1]! - ZERO;
    if (bytes[start + SECONDS_AT - 1] !== COLON || tens >>> 0 > 5 || ones >>> 0 > 9) return false;
    this.second = tens * 10 + ones;
    this.micros = 0;
    return this.fractionDigits === 0 || this.readFraction(bytes, start + FRACTION_AT);
  }

  private readFraction(bytes: Buffer, mark: number): boolean {
    const { fractionDigits } = this;
    let value = 0;
    for (let place = 1; place <= fractionDigits; place++) {
      const digit = bytes[mark + place]! - ZERO;
      if (digit >>> 0 > 9) return false;
      value = value * 10 + digit;
    }
    this.micros = value * TO_MICROS[fractionDigits]!;
    return bytes[mark] === this.decimalMark;
  }
}
