export type Instant = Date | string | number;

export interface Formats {
  /** 1,234,567 */
  count(value: number): string;
  /** 1.2M, or 123万 */
  compact(value: number): string;
  /** From a share between 0 and 1. */
  percent(share: number): string;
  bytes(bytes: number): string;
  duration(ms: number): string;
  /** 2026-03-01 09:05:00 */
  time(instant: Instant): string;
  /** 5 minutes ago, or in 2 hours */
  relative(instant: Instant, nowMs: number): string;
}

const byteUnits = ["B", "kB", "MB", "GB", "TB"];
const timeUnits = [
  { unit: "day", seconds: 86_400 },
  { unit: "hour", seconds: 3600 },
  { unit: "minute", seconds: 60 },
  { unit: "second", seconds: 1 },
] as const;

export function createFormats(locale: string, timeZone: string): Formats {
  const whole = new Intl.NumberFormat(locale, { maximumFractionDigits: 0 });
  const tenths = new Intl.NumberFormat(locale, { maximumFractionDigits: 1 });
  const compact = new Intl.NumberFormat(locale, { notation: "compact" });
  const percent = new Intl.NumberFormat(locale, { style: "percent", maximumFractionDigits: 1 });
  const relative = new Intl.RelativeTimeFormat(locale, { numeric: "auto" });
  // Swedish writes times as ISO 8601 does, which reads the same to everyone and matches the data.
  const time = new Intl.DateTimeFormat("sv-SE", { dateStyle: "short", timeStyle: "medium", timeZone });
  const inUnit = (value: number, unit: string): string =>
    value.toLocaleString(locale, { style: "unit", unit, unitDisplay: "narrow", maximumFractionDigits: 1 });

  return {
    count: (value) => whole.format(value),
    compact: (value) => compact.format(value),
    percent: (share) => percent.format(share),
    bytes(bytes) {
      const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), byteUnits.length - 1);
      return `${tenths.format(bytes / 1000 ** power)} ${byteUnits[power]}`;
    },
    duration(ms) {
      if (ms < 100) return inUnit(Math.round(Math.max(ms, 0)), "millisecond");
      if (ms < 10_000) return inUnit(ms / 1000, "second");
      const total = Math.round(ms / 1000);
      const first = timeUnits.findIndex(({ seconds }) => total >= seconds);
      const [large = timeUnits[3], small] = timeUnits.slice(first);
      const rest = small ? Math.floor((total % large.seconds) / small.seconds) : 0;
      const head = inUnit(Math.floor(total / large.seconds), large.unit);
      return small && rest > 0 ? `${head} ${inUnit(rest, small.unit)}` : head;
    },
    time: (instant) => time.format(new Date(instant)),
    relative(instant, nowMs) {
      const ahead = (new Date(instant).getTime() - nowMs) / 1000;
      if (Math.abs(ahead) < 10) return relative.format(0, "second");
      const { unit, seconds } = timeUnits.find((each) => Math.abs(ahead) >= each.seconds) ?? timeUnits[3];
      return relative.format(Math.trunc(ahead / seconds), unit);
    },
  };
}
