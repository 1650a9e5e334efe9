import { Cron } from "croner";

export interface Timetable {
  /** A cron expression of five fields, or six with seconds first. */
  cron: string;
  zone: string;
}

export function nextRuns({ cron, zone }: Timetable, count: number, from: Date = new Date()): Date[] {
  return new Cron(cron, { timezone: zone }).nextRuns(count, from);
}

/** Only the syntax that croner and BullMQ's parser read alike, so that a schedule means the same on both set-ups. */
const PORTABLE =
  /^(?:[\d*,/\s-]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun|L(?=\s))+$/i;

export function isCron(cron: string): boolean {
  const fields = cron.trim().split(/\s+/).length;
  if (!PORTABLE.test(cron) || fields < 5 || fields > 6) return false;
  try {
    return nextRuns({ cron, zone: "UTC" }, 1).length === 1;
  } catch {
    return false;
  }
}
