import { IANAZone } from "luxon";
import { getOrCreate } from "../get-or-create";
import { DAY_SECONDS } from "./calendar";

const MAX_CACHED_DAYS = 100_000;

/** A zone's offset on one UTC day: `before` until the second `changesAt`, then `after`. */
interface DayOffsets {
  before: number;
  after: number;
  changesAt: number;
}

/** A zone's rules, in seconds. Asking `Intl` takes microseconds, so each day is asked about once. */
class ZoneRules {
  private readonly days = new Map<number, DayOffsets>();

  constructor(readonly name: string) {}

  offsetAt(utc: number): number {
    if (this.name === "UTC") return 0;
    const day = Math.floor(utc / DAY_SECONDS);
    const offsets = this.days.get(day) ?? this.findOffsets(day);
    return utc < offsets.changesAt ? offsets.before : offsets.after;
  }

  /** The instant at which clocks show `wall`. A skipped time moves forward; a repeated one is the earlier. */
  toUtc(wall: number): number {
    const earlier = this.offsetAt(wall - DAY_SECONDS);
    if (this.offsetAt(wall - earlier) === earlier) return wall - earlier;
    const later = this.offsetAt(wall + DAY_SECONDS);
    return this.offsetAt(wall - later) === later ? wall - later : wall - earlier;
  }

  private findOffsets(day: number): DayOffsets {
    const zone = IANAZone.create(this.name);
    const ask = (utc: number): number => Math.round(zone.offset(utc * 1000) * 60);
    let [low, high] = [day * DAY_SECONDS, (day + 1) * DAY_SECONDS];
    const [before, after] = [ask(low), ask(high)];
    while (before !== after && high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (ask(middle) === before) low = middle;
      else high = middle;
    }
    if (this.days.size >= MAX_CACHED_DAYS) this.days.clear();
    const offsets = { before, after, changesAt: high };
    this.days.set(day, offsets);
    return offsets;
  }
}

const rulesByName = new Map<string, ZoneRules>();

export function zoneRules(name: string): ZoneRules {
  return getOrCreate(rulesByName, name, () => new ZoneRules(name));
}

export function isZone(name: string): boolean {
  return name === "UTC" || IANAZone.create(name).isValid;
}
