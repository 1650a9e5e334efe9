import type { ImportProgress, Stage } from "@/lib/features/imports/schemas";
import type { JobEvent } from "@/lib/runtime/jobs/history";

export interface TimelineStep {
  name: Stage | JobEvent["event"];
  at: number;
}

/** An import's stages with its stops between them. The stages of tries that got no further are left out. */
export function timeline(stages: ImportProgress["stages"], events: JobEvent[]): TimelineStep[] {
  const isStopped = (at: number): boolean => events.findLast((event) => event.at <= at)?.event === "paused";
  return [
    ...events.map(({ event, at }) => ({ name: event, at })),
    ...stages.filter(({ at }) => !isStopped(at)).map(({ stage, at }) => ({ name: stage, at })),
  ].sort((a, b) => a.at - b.at);
}

/** The samples on a clock that stands still between runs. */
export function withoutIdleTime(samples: ImportProgress["samples"], events: JobEvent[]): ImportProgress["samples"] {
  let idleMs = 0;
  return samples.map(([at, rows], index) => {
    const [previousAt] = samples[index - 1] ?? [at];
    if (events.some((event) => event.at > previousAt && event.at <= at)) idleMs += at - previousAt;
    return [at - idleMs, rows];
  });
}
