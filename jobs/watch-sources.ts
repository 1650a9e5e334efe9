import type { CronSchedule } from "@/lib/core/cron";
import { alertIfLate } from "@/lib/features/sources/health";
import { pollJob } from "@/lib/features/sources/jobs";
import { requestPoll } from "@/lib/features/sources/request-poll";
import { definitionOf, type Source, sourceLane } from "@/lib/features/sources/sources";
import { SCHEDULE } from "@/lib/features/sources/states";
import { openScheduler } from "@/lib/runtime/coordination/schedule";
import { repeat } from "@/lib/runtime/jobs/repeat";
import type { Services } from "@/lib/runtime/services";

const WATCH_MS = 1000;
const POLLS_KEPT = 1000;

async function pollOnSchedule(services: Services<"catalog" | "coordination">, name: string): Promise<void> {
  const source = await services.catalog.source.findUnique({ where: { name } });
  if (!source || source.paused || (source.backOffUntil && source.backOffUntil > new Date())) return;
  await requestPoll(services, name, SCHEDULE);
}

async function lookAgainIfDue(services: Services<"catalog" | "coordination">, source: Source): Promise<void> {
  const { id, name, lookAgainAt } = source;
  if (!lookAgainAt || lookAgainAt > new Date()) return;
  // Of several workers, the one that clears the time polls.
  const { count } = await services.catalog.source.updateMany({
    where: { id, lookAgainAt },
    data: { lookAgainAt: null },
  });
  if (count > 0) await pollOnSchedule(services, name);
}

/** Keeps the schedules in step with the catalog, where any process may have changed a source. */
export async function watchSources(services: Services<"catalog" | "coordination" | "log" | "onClose">): Promise<void> {
  const { coordination, catalog, log } = services;
  const onDue = (name: string): Promise<void> =>
    pollOnSchedule(services, name).catch((err: unknown) => log.warn({ err, source: name }, "a poll was not queued"));
  const scheduler = await openScheduler(coordination, onDue, log);
  services.onClose(() => scheduler.close());
  repeat(services, WATCH_MS, async () => {
    const timetables = new Map<string, CronSchedule>();
    for (const source of await catalog.source.findMany({ where: { paused: false } })) {
      try {
        const { schedule: cron, zone } = definitionOf(source);
        if (cron) timetables.set(source.name, { cron, zone });
        await alertIfLate(services.catalog, source);
        if (cron) await lookAgainIfDue(services, source);
      } catch (err) {
        // One source's trouble must not cost the others their schedules.
        log.warn({ err, source: source.name }, "a source could not be watched");
      }
    }
    await scheduler.keep(timetables);
  });
}

export async function forgetOldPolls({ catalog }: Services<"catalog">): Promise<void> {
  for (const { name } of await catalog.source.findMany({ select: { name: true } })) {
    const where = { kind: pollJob.kind, lane: sourceLane(name), finishedAt: { not: null } };
    const last = await catalog.job.findFirst({ where, orderBy: { id: "desc" }, skip: POLLS_KEPT });
    if (last) await catalog.job.deleteMany({ where: { ...where, id: { lte: last.id } } });
  }
}
