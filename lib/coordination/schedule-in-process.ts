import { Cron } from "croner";
import type { OnDue, Scheduler } from "./schedule";

export function scheduleInProcess(onDue: OnDue): Scheduler {
  const timers = new Map<string, Cron>();
  const keep: Scheduler["keep"] = async (timetables) => {
    for (const [name, timer] of timers) {
      const wanted = timetables.get(name);
      if (wanted && wanted.cron === timer.getPattern() && wanted.zone === timer.options.timezone) continue;
      timer.stop();
      timers.delete(name);
    }
    for (const [name, { cron, zone }] of timetables) {
      if (!timers.has(name)) timers.set(name, new Cron(cron, { timezone: zone }, () => onDue(name)));
    }
  };
  return { keep, close: () => keep(new Map()) };
}
