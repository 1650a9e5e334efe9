import { type Clock, sqlTime, wallOf } from "@/lib/columns/clock";
import { printValue } from "@/lib/columns/print";
import { FIRST_TIME, LAST_TIME, type Micros, type Period, readPeriod, sqlMicros, wholeSeconds } from "./period";

/** The lengths of a day, a minute and a second as `sqlTime` spells them. */
const PRECISIONS = [10, 16, 19];

/** The shortest `from` and `to` that read back as exactly this period. */
export function spellRange({ start, end }: Period, clock: Clock): { from: string; to: string } {
  function spell(time: Micros, fits: (period: Period) => boolean): string {
    const wall = sqlTime(wallOf(clock, wholeSeconds(time)));
    // Only its offset tells the second pass of a repeated hour from the first.
    const exact = String(printValue({ type: "timestamp" }, clock, sqlMicros(time)));
    const spellings = [...PRECISIONS.map((length) => wall.slice(0, length)), exact.replace(/\.\d+/, "")];
    return spellings.find((text) => fits(readPeriod(text, clock) ?? { start: end, end: start })) ?? exact;
  }
  return { from: spell(start, (read) => read.start === start), to: spell(end - 1n, (read) => read.end === end) };
}

/** Three times as long, around the same middle. */
export function widerRange(range: { from?: string; to?: string }, clock: Clock): { from: string; to: string } | null {
  const [start, end] = [readPeriod(range.from ?? "", clock)?.start, readPeriod(range.to ?? "", clock)?.end];
  if (start === undefined || end === undefined || start >= end) return null;
  const wider = { start: 2n * start - end, end: 2n * end - start };
  return wider.start < FIRST_TIME || wider.end > LAST_TIME ? null : spellRange(wider, clock);
}
